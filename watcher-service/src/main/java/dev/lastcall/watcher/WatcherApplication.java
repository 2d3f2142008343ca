package dev.lastcall.watcher;

import dev.lastcall.bus.Flusher;
import dev.lastcall.bus.KafkaClients;
import dev.lastcall.bus.KafkaConfiguration;
import dev.lastcall.bus.KafkaSupervisor;
import dev.lastcall.bus.RecordPublisher;
import dev.lastcall.core.stuck.OutageDetector;
import dev.lastcall.kube.api.ApiClient;
import dev.lastcall.kube.api.Clients;
import dev.lastcall.service.Service;
import dev.lastcall.service.config.LiveRules;
import dev.lastcall.service.config.WatcherProperties;
import dev.lastcall.service.health.Meters;
import dev.lastcall.service.health.ReadinessCheck;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Optional;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.kafka.core.KafkaTemplate;

/** Publishes one snapshot per pod. It changes nothing in the cluster but its own Lease. */
@SpringBootConfiguration(proxyBeanMethods = false)
@EnableAutoConfiguration
@Import(KafkaConfiguration.class)
public class WatcherApplication {
  private final KubernetesClient client;
  private final DriftDetector drift = new DriftDetector(ApiClient.MONOTONIC);

  WatcherApplication(Optional<KubernetesClient> given) {
    client = given.orElseGet(() -> Clients.connect(null, null));
  }

  public static void main(String[] args) {
    Service.main(WatcherApplication.class, "watcher", 8081, args);
  }

  @Bean
  LeaderElection leaderElection(WatcherProperties properties, MeterRegistry meters) {
    LeaderElection election = new LeaderElection(client, properties, ApiClient.MONOTONIC);
    Meters.flag(meters, "lastcall.leader", election::leading);
    return election;
  }

  @Bean
  TopicTailer topicTailer(KafkaClients kafka, KafkaSupervisor supervisor) {
    return supervisor.supervise(new TopicTailer(kafka, drift));
  }

  @Bean
  SnapshotPublisher snapshotPublisher(
      RecordPublisher publisher,
      KafkaTemplate<String, byte[]> template,
      LiveRules rules,
      LeaderElection election,
      KafkaSupervisor kafka,
      WatcherProperties properties,
      MeterRegistry meters) {
    return new SnapshotPublisher(
        new ApiClient(client),
        publisher,
        new Flusher(template::flush, ApiClient.MONOTONIC),
        rules,
        drift,
        () -> kafka.up() && election.leading(),
        new OutageDetector(properties.outageOwners()),
        meters);
  }

  @Bean
  ReadinessCheck watcherReady(SnapshotPublisher publisher) {
    return new ReadinessCheck("pods", publisher::ready);
  }
}
