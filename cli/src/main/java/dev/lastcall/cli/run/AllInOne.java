package dev.lastcall.cli.run;

import dev.lastcall.actuator.ActuatorApplication;
import dev.lastcall.actuator.PodsInFlight;
import dev.lastcall.actuator.gate.ClusterState;
import dev.lastcall.bus.KafkaClients;
import dev.lastcall.cli.options.DataFolder;
import dev.lastcall.core.rules.Settings;
import dev.lastcall.kube.api.ApiClient;
import dev.lastcall.policy.PolicyApplication;
import dev.lastcall.service.Service;
import dev.lastcall.service.config.ActuatorProperties;
import dev.lastcall.service.config.KafkaProperties;
import dev.lastcall.service.config.LastcallProperties;
import dev.lastcall.service.config.SettingsBinder;
import dev.lastcall.service.health.ServiceHealth;
import dev.lastcall.watcher.WatcherApplication;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.context.ConfigurableApplicationContext;

/** The three services in one Spring context. They still talk only through Kafka. */
public final class AllInOne implements AutoCloseable {
  private static final Duration REMINDER = Duration.ofSeconds(30);

  private final ConfigurableApplicationContext context;
  private final Optional<DataFolder.Running> broker;
  private final String summary;
  private boolean closing;

  private AllInOne(
      ConfigurableApplicationContext context, Optional<DataFolder.Running> broker, String summary) {
    this.context = context;
    this.broker = broker;
    this.summary = summary;
  }

  public static AllInOne start(
      KubernetesClient client,
      Map<String, String> options,
      Optional<String> outside,
      DataFolder folder) {
    Map<String, String> given = new HashMap<>(options);
    given.put("watcher.leader-election", "false");
    outside.ifPresent(address -> given.put("kafka.bootstrap-servers", address));
    SettingsBinder binder = SettingsBinder.of(given, System.getenv());
    Settings settings = binder.bind(LastcallProperties.class).rules().settings();
    Preflight.cluster(
        new ApiClient(client), settings, binder.bind(ActuatorProperties.class).holdNamespace());
    if (outside.isPresent()) {
      Preflight.kafka(new KafkaClients(binder.bind(KafkaProperties.class)));
    }
    Optional<DataFolder.Running> broker =
        outside.isPresent() ? Optional.empty() : Optional.of(folder.start(0));
    broker.ifPresent(running -> {
      given.putAll(DataFolder.settings(running.broker().address()));
      // With a fixed instance name, a restart after a crash does not wait for the old
      // consumer's session to expire. No other process uses this broker.
      given.put("kafka.instance", "run");
    });
    try {
      ConfigurableApplicationContext context =
          Service.start(
              List.of(WatcherApplication.class, PolicyApplication.class, ActuatorApplication.class),
              "run",
              0,
              fresh -> fresh.getBeanFactory().registerSingleton("kubernetesClient", client),
              arguments(given));
      String scope =
          settings.namespaces().isEmpty()
              ? "all namespaces"
              : String.join(", ", settings.namespaces());
      String summary =
          "%s %s of %s. Kafka is at %s, and metrics at http://127.0.0.1:%s/actuator/prometheus"
              .formatted(
                  settings.dryRun() ? "Dry run in" : "Watching",
                  scope,
                  client.getMasterUrl().getAuthority(),
                  given.get("kafka.bootstrap-servers"),
                  context.getEnvironment().getProperty("local.server.port"));
      return new AllInOne(context, broker, summary);
    } catch (RuntimeException e) {
      broker.ifPresent(DataFolder.Running::close);
      throw e;
    }
  }

  private static String[] arguments(Map<String, String> given) {
    return Stream.concat(
            given.entrySet().stream()
                .map(setting ->
                    "--" + SettingsBinder.PREFIX + setting.getKey() + "=" + setting.getValue()),
            Stream.of(
                "--server.address=127.0.0.1",
                "--spring.main.register-shutdown-hook=false",
                // An application.properties in the working directory belongs to some other program.
                "--spring.config.location=optional:classpath:/",
                "--logging.pattern.console=%d{HH:mm:ss}  %msg%n"))
        .toArray(String[]::new);
  }

  /** Returns false if another thread closes this first. */
  public synchronized boolean awaitReady() throws InterruptedException {
    for (Instant remind = Instant.now().plus(REMINDER); !closing; wait(20)) {
      List<String> unready = context.getBean(ServiceHealth.class).unready();
      if (unready.isEmpty()) {
        return true;
      }
      if (Instant.now().isAfter(remind)) {
        System.err.println("Still waiting for: " + String.join(", ", unready));
        remind = remind.plus(REMINDER);
      }
    }
    return false;
  }

  public String summary() {
    return summary;
  }

  @Override
  public synchronized void close() {
    closing = true;
    context.getBean(ClusterState.class).beginShutdown();
    Shutdown.await(context.getBean(PodsInFlight.class));
    context.close();
    Logs.silence();
    broker.ifPresent(DataFolder.Running::close);
  }
}
