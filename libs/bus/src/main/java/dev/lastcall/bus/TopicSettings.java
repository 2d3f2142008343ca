package dev.lastcall.bus;

import static dev.lastcall.bus.Topics.await;
import static java.util.Objects.requireNonNull;
import static org.apache.kafka.common.config.TopicConfig.CLEANUP_POLICY_COMPACT;
import static org.apache.kafka.common.config.TopicConfig.CLEANUP_POLICY_CONFIG;

import dev.lastcall.core.text.UserException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.InvalidReplicationFactorException;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives a topic as many of its settings as the broker allows. Only {@code cleanup.policy} is
 * required.
 */
record TopicSettings(Admin admin, String topic, Map<String, String> wanted) {
  private static final Logger log = LoggerFactory.getLogger(TopicSettings.class);

  /**
   * Brokers word their refusals differently, so this tries each subset of the optional settings,
   * every set before its subsets.
   */
  void create(int partitions, @Nullable Short replicas) {
    List<String> optional =
        wanted.keySet().stream()
            .filter(key -> !key.equals(CLEANUP_POLICY_CONFIG))
            .sorted()
            .toList();
    for (int omitted = 0; ; omitted++) {
      List<String> without = new ArrayList<>();
      for (int i = 0; i < optional.size(); i++) {
        if ((omitted >> i & 1) == 1) {
          without.add(optional.get(i));
        }
      }
      Map<String, String> settings = new HashMap<>(wanted);
      without.forEach(settings::remove);
      var definition = new NewTopic(topic, Optional.of(partitions), Optional.ofNullable(replicas));
      try {
        await(admin.createTopics(List.of(definition.configs(settings))).all());
        if (!without.isEmpty()) {
          log.info("Kafka refused {} for the topic {}, and uses its own defaults", without, topic);
        }
        return;
      } catch (CompletionException e) {
        if (e.getCause() instanceof TopicExistsException) {
          return;
        } else if (!refusal(e)) {
          throw e;
        } else if (without.size() == optional.size()) {
          throw new UserException(
              ("Kafka refuses to create the topic %s with %d partitions%s (%s). Change"
                      + " lastcall.kafka.partitions or lastcall.kafka.replication-factor, or have"
                      + " the topics created for you.")
                  .formatted(
                      topic, partitions, settings.isEmpty() ? "" : " and compaction", why(e)));
        }
      }
    }
  }

  boolean compacted() {
    return requireNonNull(await(admin.describeConfigs(List.of(resource())).all()).get(resource()))
        .get(CLEANUP_POLICY_CONFIG)
        .value()
        .contains(CLEANUP_POLICY_COMPACT);
  }

  /** Sets one at a time, since a broker refuses a whole request for one setting. */
  void apply() {
    wanted.forEach((key, value) -> {
      var change = new AlterConfigOp(new ConfigEntry(key, value), AlterConfigOp.OpType.SET);
      try {
        await(admin.incrementalAlterConfigs(Map.of(resource(), List.of(change))).all());
      } catch (CompletionException e) {
        if (key.equals(CLEANUP_POLICY_CONFIG)) {
          log.warn(
              "Kafka refuses to compact the topic {} ({}). Delete the topic, which holds no"
                  + " history, and Lastcall creates it again.",
              topic,
              why(e));
        } else if (refusal(e)) {
          log.info("Kafka refused {} for the topic {}, and keeps its own value", key, topic);
        } else {
          throw e;
        }
      }
    });
  }

  private ConfigResource resource() {
    return new ConfigResource(ConfigResource.Type.TOPIC, topic);
  }

  private static boolean refusal(CompletionException failure) {
    Throwable cause = failure.getCause();
    // By exact class, since a failed login or ACL is an InvalidConfigurationException too.
    return cause != null
        && List.of(
                PolicyViolationException.class,
                InvalidConfigurationException.class,
                InvalidReplicationFactorException.class,
                InvalidRequestException.class)
            .contains(cause.getClass());
  }

  private static String why(CompletionException failure) {
    return String.valueOf(UserException.rootOf(failure).getMessage());
  }
}
