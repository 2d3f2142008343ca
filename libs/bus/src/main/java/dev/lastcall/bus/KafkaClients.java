package dev.lastcall.bus;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.lastcall.core.text.Text;
import dev.lastcall.core.text.UserException;
import dev.lastcall.service.config.KafkaProperties;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.SaslConfigs;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.springframework.kafka.core.DefaultKafkaConsumerFactory;
import org.springframework.kafka.core.KafkaAdmin;

/** The names of Lastcall's topics and groups, and the configuration of its Kafka clients. */
public final class KafkaClients {
  private final KafkaProperties settings;
  private final Map<Topic, String> topics;
  private final Map<String, Object> connection = new HashMap<>();

  public KafkaClients(KafkaProperties settings) {
    this.settings = settings;
    topics = Maps.toMap(List.of(Topic.values()), topic -> name(Text.word(topic)));
    connection.put(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, settings.bootstrapServers());
    connection.put(CommonClientConfigs.METRIC_REPORTER_CLASSES_CONFIG, "");
    connection.put(CommonClientConfigs.ENABLE_METRICS_PUSH_CONFIG, false);
    if (!settings.configFile().isEmpty()) {
      load(settings.configFile());
    }
    if (!settings.username().isEmpty()) {
      logIn();
    }
  }

  private void load(String file) {
    Properties properties = new Properties();
    try (Reader reader = Files.newBufferedReader(Path.of(file))) {
      properties.load(reader);
    } catch (IOException e) {
      throw UserException.reading(file, e);
    }
    properties.forEach((key, value) -> connection.put(key.toString(), value));
  }

  private void logIn() {
    String mechanism =
        connection.computeIfAbsent(SaslConfigs.SASL_MECHANISM, _ -> "PLAIN").toString();
    connection.putIfAbsent(CommonClientConfigs.SECURITY_PROTOCOL_CONFIG, "SASL_SSL");
    connection.put(
        SaslConfigs.SASL_JAAS_CONFIG,
        "org.apache.kafka.common.security.%s required username=%s password=%s;"
            .formatted(
                mechanism.startsWith("SCRAM") ? "scram.ScramLoginModule" : "plain.PlainLoginModule",
                quoted(settings.username()),
                quoted(settings.password())));
  }

  private static String quoted(String text) {
    return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }

  /** For the chart's own broker, which a port-forward reaches over the API server's TLS. */
  public KafkaClients withoutTls() {
    connection.put(CommonClientConfigs.SECURITY_PROTOCOL_CONFIG, "SASL_PLAINTEXT");
    return this;
  }

  public KafkaProperties settings() {
    return settings;
  }

  public String topic(Topic topic) {
    return requireNonNull(topics.get(topic));
  }

  /** A topic's or a group's name, with the prefix. */
  public String name(String bare) {
    return settings.topicPrefix() + bare;
  }

  /** A client's configuration: these defaults, under whatever the user has set. */
  public Map<String, Object> configuration(Map<String, Object> defaults) {
    Map<String, Object> configuration = new HashMap<>(defaults);
    configuration.putAll(connection);
    return configuration;
  }

  /**
   * The defaults for a member of a consumer group. Brokers allow no session under 6 s by default.
   */
  public Map<String, Object> groupDefaults() {
    Map<String, Object> defaults =
        new HashMap<>(
            Map.of(
                ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG,
                7000,
                ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG,
                1000));
    if (!settings.instance().isBlank()) {
      defaults.put(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG, settings.instance());
    }
    return defaults;
  }

  public DefaultKafkaConsumerFactory<String, byte[]> consumers(Map<String, Object> defaults) {
    Map<String, Object> configuration = configuration(defaults);
    configuration.putIfAbsent(ConsumerConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, 10_000);
    configuration.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
    configuration.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
    configuration.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
    return new DefaultKafkaConsumerFactory<>(
        configuration, new StringDeserializer(), new ByteArrayDeserializer());
  }

  KafkaAdmin admin() {
    Map<String, Object> configuration =
        configuration(Map.of(CommonClientConfigs.REQUEST_TIMEOUT_MS_CONFIG, 5000));
    // Kafka refuses one that is shorter than the request timeout, which the user may have raised.
    configuration.putIfAbsent(
        CommonClientConfigs.DEFAULT_API_TIMEOUT_MS_CONFIG,
        configuration.getOrDefault(CommonClientConfigs.REQUEST_TIMEOUT_MS_CONFIG, 5000));
    return new KafkaAdmin(configuration);
  }

  /** The partitions of a topic; a {@link UserException} if there is no such topic. */
  public List<TopicPartition> partitions(Consumer<?, ?> consumer, Topic topic) {
    List<TopicPartition> partitions =
        consumer.partitionsFor(topic(topic)).stream()
            .map(each -> new TopicPartition(each.topic(), each.partition()))
            .toList();
    if (partitions.isEmpty()) {
      throw new UserException(
          "Kafka at "
              + settings.bootstrapServers()
              + " has no topic "
              + topic(topic)
              + ". Check the topic prefix.");
    }
    return partitions;
  }

  /** A failed call, in words that say what to do. */
  public UserException unreachable(Throwable failure) {
    return failure instanceof UserException problem
        ? problem
        : new UserException(
            "Kafka at %s cannot be used (%s). Check the address, the credentials, and that the broker is up."
                .formatted(
                    settings.bootstrapServers(),
                    UserException.describe(failure).replaceFirst("^[\\w.]+\\.(\\w+)", "$1")));
  }
}
