package dev.lastcall.policy;

import dev.lastcall.bus.FailedWrites;
import dev.lastcall.bus.Flusher;
import dev.lastcall.bus.KafkaClients;
import dev.lastcall.bus.KafkaConfiguration;
import dev.lastcall.bus.KafkaSupervisor;
import dev.lastcall.bus.Topics;
import dev.lastcall.service.Service;
import dev.lastcall.service.config.LiveRules;
import dev.lastcall.service.health.FailureLog;
import dev.lastcall.service.health.ReadinessCheck;
import dev.lastcall.service.health.ServiceHealth;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.kafka.config.KafkaStreamsConfiguration;
import org.springframework.kafka.config.StreamsBuilderFactoryBean;
import org.springframework.kafka.core.CleanupConfig;
import org.springframework.kafka.streams.KafkaStreamsMicrometerListener;

/** Turns the latest snapshot of each pod into a decision. It holds no Kubernetes credentials. */
@SpringBootConfiguration(proxyBeanMethods = false)
@EnableAutoConfiguration
@Import(KafkaConfiguration.class)
public class PolicyApplication {
  public static void main(String[] args) {
    Service.main(PolicyApplication.class, "policy", 8082, args);
  }

  @Bean
  PolicyMetrics policyMetrics(MeterRegistry meters) {
    return new PolicyMetrics(meters, InstantSource.system());
  }

  @Bean
  StreamsBuilderFactoryBean streams(
      KafkaClients kafka,
      FailedWrites failed,
      Topics topics,
      KafkaSupervisor supervisor,
      LiveRules rules,
      PolicyMetrics metrics,
      MeterRegistry meters) {
    var streams =
        new StreamsBuilderFactoryBean(configuration(kafka, failed), new CleanupConfig(false, true));
    StreamsClients clients = new StreamsClients();
    Flusher flusher = new Flusher(clients::flush, InstantSource.system());
    streams.setClientSupplier(clients);
    streams.setInfrastructureCustomizer(
        new DecisionTopology(
            kafka::topic,
            () -> new DecisionProcessor(rules, InstantSource.system(), metrics, flusher)));
    streams.setAutoStartup(false);
    streams.setCloseTimeout(5);
    streams.setLeaveGroupOnClose(true);
    streams.addListener(new KafkaStreamsMicrometerListener(meters));
    streams.setStreamsUncaughtExceptionHandler(failure -> {
      FailureLog.warn("The topology failed, and will be restarted.", failure);
      return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
    });
    streams.setStateListener((state, _) -> {
      metrics.tick();
      if (state == KafkaStreams.State.ERROR) {
        Thread.startVirtualThread(streams::stop);
      }
    });
    String changelog = kafka.name("policy-" + DecisionTopology.VERDICTS + "-changelog");
    return supervisor.supervise(streams, () -> topics.ensureChangelog(changelog));
  }

  private static KafkaStreamsConfiguration configuration(KafkaClients kafka, FailedWrites failed) {
    Map<String, Object> defaults = kafka.groupDefaults();
    failed
        .producerDefaults()
        .forEach((key, value) -> defaults.put(StreamsConfig.producerPrefix(key), value));
    defaults.put(StreamsConfig.COMMIT_INTERVAL_MS_CONFIG, 1000);
    defaults.put(StreamsConfig.STATESTORE_CACHE_MAX_BYTES_CONFIG, 0);
    // Restoring a store takes seconds, so partitions move at once and need no warm-up.
    defaults.put(StreamsConfig.ACCEPTABLE_RECOVERY_LAG_CONFIG, Long.MAX_VALUE);
    defaults.put(
        StreamsConfig.STATE_DIR_CONFIG,
        System.getProperty("java.io.tmpdir") + "/lastcall-policy-" + UUID.randomUUID());
    Optional.ofNullable(kafka.settings().replicationFactor())
        .ifPresent(factor -> defaults.put(StreamsConfig.REPLICATION_FACTOR_CONFIG, (int) factor));
    Map<String, Object> configuration = kafka.configuration(defaults);
    configuration.put(StreamsConfig.APPLICATION_ID_CONFIG, kafka.name("policy"));
    configuration.put(
        StreamsConfig.TOPOLOGY_OPTIMIZATION_CONFIG, StreamsConfig.REUSE_KTABLE_SOURCE_TOPICS);
    return new KafkaStreamsConfiguration(configuration);
  }

  @Bean
  ReadinessCheck policyReady(StreamsBuilderFactoryBean streams) {
    return new ReadinessCheck("policy", () -> running(streams));
  }

  /** Fails liveness when Streams says that it runs, and its timers have stopped. */
  @Bean
  HealthIndicator topology(StreamsBuilderFactoryBean streams, PolicyMetrics metrics) {
    return () ->
        (running(streams) && !metrics.tickedWithin(ServiceHealth.STUCK_AFTER)
                ? Health.down()
                : Health.up())
            .build();
  }

  private static boolean running(StreamsBuilderFactoryBean streams) {
    KafkaStreams current = streams.getKafkaStreams();
    return current != null && current.state() == KafkaStreams.State.RUNNING;
  }
}
