package dev.lastcall.actuator;

import dev.lastcall.actuator.gate.Budget;
import dev.lastcall.actuator.gate.ClusterState;
import dev.lastcall.actuator.gate.Gate;
import dev.lastcall.actuator.hold.Holds;
import dev.lastcall.actuator.hold.Placeholders;
import dev.lastcall.actuator.step.RoutineEvents;
import dev.lastcall.actuator.step.Steps;
import dev.lastcall.bus.Flusher;
import dev.lastcall.bus.KafkaClients;
import dev.lastcall.bus.KafkaConfiguration;
import dev.lastcall.bus.KafkaSupervisor;
import dev.lastcall.bus.Topic;
import dev.lastcall.kube.api.ApiClient;
import dev.lastcall.kube.api.Clients;
import dev.lastcall.service.Service;
import dev.lastcall.service.config.ActuatorProperties;
import dev.lastcall.service.config.LiveRules;
import dev.lastcall.service.health.Meters;
import dev.lastcall.service.health.ReadinessCheck;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.core.MicrometerConsumerListener;
import org.springframework.kafka.core.ProducerFactory;

/**
 * The only writer: checks each decision against the live pod, carries it out, and records how it
 * went.
 */
@SpringBootConfiguration(proxyBeanMethods = false)
@EnableAutoConfiguration
@Import({
  KafkaConfiguration.class,
  ActionRecorder.class,
  ClusterState.class,
  Budget.class,
  Gate.class,
  Placeholders.class,
  RoutineEvents.class,
  Steps.class,
  PodsInFlight.class,
  PodReconciler.class,
  StatusPublisher.class
})
public class ActuatorApplication {
  public static void main(String[] args) {
    Service.main(ActuatorApplication.class, "actuator", 8083, args);
  }

  @Bean
  InstantSource clock() {
    return InstantSource.system();
  }

  @Bean
  Flusher flusher(KafkaTemplate<String, byte[]> template) {
    return new Flusher(template::flush, ApiClient.MONOTONIC);
  }

  @Bean
  ApiClient apiClient(
      Optional<KubernetesClient> given, ActuatorProperties properties, MeterRegistry meters) {
    return new ApiClient(
        given.orElseGet(() -> Clients.connect(null, null)),
        ApiClient.MONOTONIC,
        properties.apiRate(),
        properties.concurrency(),
        (method, response) -> {
          Tags tags = Tags.of("method", method, "code", String.valueOf(response.code()));
          meters.counter("lastcall.api.requests", tags).increment();
        });
  }

  @Bean(initMethod = "start")
  Holds holds(
      ApiClient api,
      Placeholders placeholders,
      LiveRules rules,
      ActuatorProperties properties,
      ActionRecorder recorder,
      InstantSource clock,
      MeterRegistry meters) {
    return new Holds(
        api, placeholders, rules, properties.requireHold(), recorder::released, clock, meters);
  }

  /** Half of the requests in flight are left for namespaces and holds. */
  @Bean
  WorkQueue<PodReconciler.Request> workQueue(
      PodReconciler reconciler,
      Flusher flusher,
      ActuatorProperties properties,
      InstantSource clock,
      MeterRegistry meters) {
    var queue =
        new WorkQueue<>(
            Math.ceilDiv(properties.concurrency(), 2),
            PodReconciler.Request::priority,
            flusher::inBurst,
            flusher::fellBehind,
            reconciler,
            Thread::startVirtualThread,
            clock);
    Meters.gauge(meters, "lastcall.deferred.pods", queue::delayedCount);
    return queue;
  }

  @Bean
  DecisionListener decisionListener(
      KafkaClients kafka,
      WorkQueue<PodReconciler.Request> queue,
      ActionRecorder recorder,
      Budget budget,
      MeterRegistry meters) {
    Map<String, Object> defaults = kafka.groupDefaults();
    defaults.put(ConsumerConfig.GROUP_ID_CONFIG, kafka.name("actuator"));
    var consumers = kafka.consumers(defaults);
    consumers.addListener(new MicrometerConsumerListener<>(meters));
    return new DecisionListener(
        consumers, kafka.topic(Topic.DECISIONS), queue, recorder, budget::share);
  }

  @Bean
  SmartLifecycle decisions(
      DecisionListener listener,
      KafkaSupervisor supervisor,
      KafkaClients kafka,
      ProducerFactory<String, byte[]> producers) {
    return supervisor.supervise(
        listener.container(),
        () -> {
          listener.reset();
          // Connects the producer now, so that the first step does not wait for that.
          producers.createProducer().partitionsFor(kafka.topic(Topic.ACTIONS));
        });
  }

  @Bean
  ReadinessCheck actuatorReady(DecisionListener listener, ClusterState cluster) {
    return new ReadinessCheck("decisions", () -> listener.joined() && cluster.synced());
  }
}
