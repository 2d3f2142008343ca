package dev.lastcall.bus;

import static java.util.Objects.requireNonNull;

import dev.lastcall.core.text.UserException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Creates the topics, and checks them over one connection that stays open. */
public final class Topics implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Topics.class);
  private static final Set<GroupState> IDLE = Set.of(GroupState.EMPTY, GroupState.DEAD);

  private final KafkaClients kafka;
  private @Nullable Admin admin;

  public Topics(KafkaClients kafka) {
    this.kafka = kafka;
  }

  /**
   * Creates the topics that are missing, and returns the IDs of all, which change when Kafka has
   * lost its data. Empty just after creating any; a {@link UserException} if Kafka cannot be used.
   */
  public List<Uuid> ensure() {
    try {
      var described =
          admin()
              .describeTopics(Stream.of(Topic.values()).map(kafka::topic).toList())
              .topicNameValues();
      List<Uuid> ids = new ArrayList<>();
      List<Topic> missing = new ArrayList<>();
      for (Topic topic : Topic.values()) {
        try {
          ids.add(await(requireNonNull(described.get(kafka.topic(topic)))).topicId());
        } catch (CompletionException e) {
          if (!(e.getCause() instanceof UnknownTopicOrPartitionException)) {
            throw e;
          } else if (!kafka.settings().createTopics()) {
            throw new UserException(
                "The topic "
                    + kafka.topic(topic)
                    + " does not exist. Create it, or set lastcall.kafka.create-topics.");
          }
          missing.add(topic);
        }
      }
      if (missing.isEmpty()) {
        return List.copyOf(ids);
      }
      for (Topic topic : missing) {
        settings(topic).create(kafka.settings().partitions(), kafka.settings().replicationFactor());
      }
      return List.of();
    } catch (RuntimeException e) {
      // The next broker at this address may belong to another cluster.
      close();
      throw kafka.unreachable(e);
    }
  }

  private TopicSettings settings(Topic topic) {
    return new TopicSettings(admin(), kafka.topic(topic), topic.configuration());
  }

  /**
   * Creates a Kafka Streams changelog for the pods topic. Streams would give up if the broker
   * refused any of its settings.
   */
  public void ensureChangelog(String name) {
    if (!kafka.settings().createTopics()) {
      return;
    }
    try {
      TopicSettings changelog =
          new TopicSettings(
              admin(),
              name,
              Map.of(
                  TopicConfig.CLEANUP_POLICY_CONFIG,
                  TopicConfig.CLEANUP_POLICY_COMPACT,
                  TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG,
                  "CreateTime"));
      if (await(admin().listTopics().names()).contains(name)) {
        repair(changelog, List.of(changelog));
      } else {
        String pods = kafka.topic(Topic.PODS);
        var source = await(admin().describeTopics(List.of(pods)).allTopicNames()).get(pods);
        changelog.create(
            requireNonNull(source).partitions().size(), kafka.settings().replicationFactor());
      }
    } catch (RuntimeException e) {
      throw kafka.unreachable(e);
    }
  }

  /**
   * A broker that creates topics on first use can be first when it has lost its data, and gives
   * them its own settings. That shows in a pods topic which is not compacted.
   */
  void repairConfiguration() {
    repair(settings(Topic.PODS), Stream.of(Topic.values()).map(this::settings).toList());
  }

  private void repair(TopicSettings toBeCompacted, List<TopicSettings> all) {
    try {
      if (!toBeCompacted.compacted()) {
        log.warn("The topic {} was created without compaction", toBeCompacted.topic());
        if (kafka.settings().createTopics()) {
          all.forEach(TopicSettings::apply);
        }
      }
    } catch (RuntimeException e) {
      log.info("The topics' settings were not checked. {}", UserException.describe(e));
    }
  }

  /** The names of these consumer groups, with the prefix, that have members now. */
  public List<String> groupsInUse(String... groups) {
    try {
      return await(admin().listGroups().all()).stream()
          .filter(group -> !IDLE.contains(group.groupState().orElse(GroupState.DEAD)))
          .map(GroupListing::groupId)
          .filter(Stream.of(groups).map(kafka::name).toList()::contains)
          .sorted()
          .toList();
    } catch (CompletionException e) {
      throw kafka.unreachable(e);
    }
  }

  static <T> T await(KafkaFuture<T> future) {
    return future.toCompletionStage().toCompletableFuture().join();
  }

  private synchronized Admin admin() {
    if (admin == null) {
      admin = Admin.create(kafka.admin().getConfigurationProperties());
    }
    return admin;
  }

  @Override
  public synchronized void close() {
    if (admin != null) {
      admin.close(Duration.ZERO);
      admin = null;
    }
  }
}
