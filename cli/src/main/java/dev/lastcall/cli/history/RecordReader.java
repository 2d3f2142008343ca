package dev.lastcall.cli.history;

import com.google.common.collect.Maps;
import dev.lastcall.bus.KafkaClients;
import dev.lastcall.bus.Topic;
import dev.lastcall.cli.options.Output;
import dev.lastcall.core.record.Records;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.OffsetAndTimestamp;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/** Reads topics from a time on, with no consumer group. */
final class RecordReader implements AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(200);
  private static final Duration TIMEOUT = Duration.ofSeconds(15);
  private static final int PROGRESS_EVERY = 50_000;

  /** Given each record's topic and value. */
  interface Handler {
    void accept(Topic topic, byte[] value) throws Records.Unreadable;
  }

  private final KafkaConnection kafka;
  private final KafkaClients clients;
  private final List<Topic> topics;
  private final Handler handler;
  private final Output output;
  private final Consumer<String, byte[]> consumer;
  private int unreadable;

  RecordReader(KafkaConnection kafka, List<Topic> topics, Handler handler, Output output) {
    this.kafka = kafka;
    clients = kafka.clients();
    this.topics = topics;
    this.handler = handler;
    this.output = output;
    try {
      consumer =
          clients
              .consumers(
                  Map.of(
                      ConsumerConfig.MAX_POLL_RECORDS_CONFIG,
                      5000,
                      ConsumerConfig.RECEIVE_BUFFER_CONFIG,
                      -1))
              .createConsumer();
    } catch (KafkaException e) {
      throw kafka.explain().apply(e);
    }
  }

  /** Reads what the topics hold now. */
  void readFrom(Instant from) {
    try {
      consumer.assign(
          topics.stream().flatMap(topic -> clients.partitions(consumer, topic).stream()).toList());
      Map<TopicPartition, Long> ends = consumer.endOffsets(consumer.assignment());
      Map<TopicPartition, OffsetAndTimestamp> starts =
          consumer.offsetsForTimes(
              Maps.toMap(ends.keySet(), _ -> Math.max(0, from.toEpochMilli())));
      ends.forEach((partition, end) -> {
        OffsetAndTimestamp start = starts.get(partition);
        consumer.seek(partition, start == null ? end : start.offset());
      });
      readTo(ends);
    } catch (KafkaException e) {
      throw kafka.explain().apply(e);
    }
  }

  private void readTo(Map<TopicPartition, Long> ends) {
    long total = left(ends);
    long shown = 0;
    Instant giveUp = Instant.now().plus(TIMEOUT);
    for (long left = total; left > 0; left = left(ends)) {
      if (total - left >= shown + PROGRESS_EVERY) {
        shown = total - left;
        output.progress("Read " + shown + " of " + total + " records...", false);
      }
      if (poll()) {
        giveUp = Instant.now().plus(TIMEOUT);
      } else if (Instant.now().isAfter(giveUp)) {
        throw new KafkaException("it stopped sending records");
      }
    }
    if (shown > 0) {
      output.progress("Read all of the " + total + " records.      ", true);
    }
    reportUnreadable();
  }

  private long left(Map<TopicPartition, Long> ends) {
    return ends.entrySet().stream()
        .mapToLong(end -> Math.max(0, end.getValue() - consumer.position(end.getKey())))
        .sum();
  }

  /** Reads what has arrived since, and returns whether there was any. */
  boolean readMore() {
    try {
      boolean any = poll();
      reportUnreadable();
      return any;
    } catch (KafkaException e) {
      throw kafka.explain().apply(e);
    }
  }

  private boolean poll() {
    var records = consumer.poll(POLL);
    for (Topic topic : topics) {
      for (var record : records.records(clients.topic(topic))) {
        try {
          if (record.value() != null) {
            handler.accept(topic, record.value());
          }
        } catch (Records.Unreadable e) {
          unreadable++;
        }
      }
    }
    return !records.isEmpty();
  }

  private void reportUnreadable() {
    if (unreadable > 0) {
      output.progress(
          "Left out " + unreadable + " records that are malformed or from a newer release.", true);
      unreadable = 0;
    }
  }

  @Override
  public void close() {
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }
}
