package dev.lastcall.broker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Damage itself is tested with its messages, in the command line's DamagedFolderTest. */
class StorageCheckTest {
  @TempDir Path folder;

  private long count(String partition, String suffix) throws IOException {
    Path files = folder.resolve("logs").resolve(partition);
    try (Stream<Path> all = Files.list(files)) {
      return all.filter(file -> file.toString().endsWith(suffix)).count();
    }
  }

  private static NewTopic topic(String name, String key, String value) {
    return new NewTopic(name, 1, (short) 1).configs(Map.of("segment.ms", "1", key, value));
  }

  @Test
  void compactionRetentionAndSnapshotsAreNoDamage() throws Exception {
    Map<String, String> hurried =
        Map.of(
            "log.cleaner.backoff.ms", "50",
            "log.initial.task.delay.ms", "0",
            "log.retention.check.interval.ms", "50",
            "metadata.log.max.record.bytes.between.snapshots", "256");
    try (Broker broker = Broker.start(folder, 0, hurried, Map.of())) {
      Map<String, Object> settings = Map.of("bootstrap.servers", broker.address());
      try (Admin admin = Admin.create(settings);
          var producer =
              new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
        admin
            .createTopics(
                List.of(
                    topic("compacted", "cleanup.policy", "compact"),
                    topic("expired", "retention.ms", "1")))
            .all()
            .get();
        await()
            .atMost(Duration.ofMinutes(1))
            .until(() -> {
              producer.send(new ProducerRecord<>("compacted", "key", "value")).get();
              producer.send(new ProducerRecord<>("expired", "key", "value")).get();
              return count("compacted-0", ".log.deleted") > 2
                  && count("expired-0", ".log.deleted") > 2
                  && count("__cluster_metadata-0", ".checkpoint") > 1;
            });
      }
    }

    assertThat(StorageCheck.run(folder)).isEmpty();
  }
}
