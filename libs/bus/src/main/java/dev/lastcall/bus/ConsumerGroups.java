package dev.lastcall.bus;

import static dev.lastcall.bus.Topics.await;

import com.google.common.collect.Maps;
import dev.lastcall.service.health.FailureLog;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.GroupAuthorizationException;

/**
 * Reads the state of the policy's and the actuator's consumer groups. Each call has its own
 * connection.
 */
public record ConsumerGroups(KafkaClients kafka) {
  private static final Map<String, Topic> INPUTS =
      Map.of("policy", Topic.PODS, "actuator", Topic.DECISIONS);

  /** The records past each group's committed offsets. A group that cannot be read is left out. */
  public Map<String, Long> lag() {
    Map<String, Long> lag = new TreeMap<>();
    try (Admin admin = Admin.create(kafka.admin().getConfigurationProperties())) {
      INPUTS.forEach((group, topic) -> {
        try {
          lag.put(group, lag(admin, kafka.name(group), kafka.topic(topic)));
        } catch (CompletionException e) {
          // The ACL for another service's group is optional.
          if (!(e.getCause() instanceof GroupAuthorizationException)) {
            FailureLog.warn("Cannot read the lag of the " + group + ".", e);
          }
        }
      });
    }
    return lag;
  }

  private static long lag(Admin admin, String group, String topic) {
    var committed = await(admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata());
    List<TopicPartition> partitions =
        await(admin.describeTopics(List.of(topic)).allTopicNames()).values().stream()
            .flatMap(description -> description.partitions().stream())
            .map(each -> new TopicPartition(topic, each.partition()))
            .toList();
    Map<TopicPartition, Long> next = offsets(admin, partitions, OffsetSpec.earliest());
    committed.forEach((partition, offset) ->
        next.computeIfPresent(partition, (_, first) -> Math.max(first, offset.offset())));
    return offsets(admin, partitions, OffsetSpec.latest()).entrySet().stream()
        .mapToLong(end -> Math.max(0, end.getValue() - next.getOrDefault(end.getKey(), 0L)))
        .sum();
  }

  private static Map<TopicPartition, Long> offsets(
      Admin admin, List<TopicPartition> partitions, OffsetSpec which) {
    Map<TopicPartition, Long> offsets = new HashMap<>();
    await(admin.listOffsets(Maps.toMap(partitions, _ -> which)).all())
        .forEach((partition, found) -> offsets.put(partition, found.offset()));
    return offsets;
  }
}
