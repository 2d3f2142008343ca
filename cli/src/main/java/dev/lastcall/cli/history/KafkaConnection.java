package dev.lastcall.cli.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lastcall.bus.KafkaClients;
import dev.lastcall.core.pod.Names;
import dev.lastcall.core.pod.Phase;
import dev.lastcall.core.text.Text;
import dev.lastcall.core.text.UserException;
import dev.lastcall.kube.api.ApiClient;
import dev.lastcall.kube.api.ApiResource;
import dev.lastcall.kube.api.ApiResponse;
import dev.lastcall.kube.api.JsonFields;
import dev.lastcall.kube.installation.Installation;
import dev.lastcall.kube.installation.ServicePods;
import dev.lastcall.service.config.KafkaProperties;
import dev.lastcall.service.config.SettingsBinder;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.apache.kafka.common.KafkaException;
import tools.jackson.databind.JsonNode;

/**
 * The Kafka that a command reads.
 *
 * @param running whether the Lastcall that writes to it is still running
 * @param explain says what a failed call means, and what to do
 */
public record KafkaConnection(
    KafkaClients clients,
    BooleanSupplier running,
    Function<KafkaException, UserException> explain,
    Runnable closer)
    implements AutoCloseable {
  static KafkaClients clients(Map<String, String> settings) {
    return new KafkaClients(
        SettingsBinder.of(settings, System.getenv()).bind(KafkaProperties.class));
  }

  /**
   * The Secret is the one that the broker's pod names, so no password goes to a pod that does not
   * have it already.
   */
  public static KafkaConnection toChartsBroker(ApiClient api, Installation installation) {
    String namespace = installation.namespace();
    List<JsonNode> brokers = new ArrayList<>();
    api.list(
        ServicePods.ofRelease(installation.release() + ",app.kubernetes.io/component=kafka"),
        namespace,
        brokers::add);
    if (brokers.isEmpty()) {
      throw new UserException(
          Text.capitalized(installation.describe())
              + " has no broker's pod. If it uses an outside Kafka, give that with --kafka.");
    }
    JsonNode pod = brokers.getFirst();
    String path = ApiResource.PODS.path(namespace, JsonFields.metadata(pod, "name"));
    if (!JsonFields.text(pod.path("status"), "phase").equals(Phase.RUNNING.toString())) {
      throw new UserException(
          "The broker's pod, "
              + namespace
              + "/"
              + JsonFields.metadata(pod, "name")
              + ", is not running.");
    }
    JsonNode reference =
        JsonFields.item(pod.at("/spec/containers/0/env"), "name", "KAFKA_PASSWORD")
            .at("/valueFrom/secretKeyRef");
    JsonNode secret =
        api.get(ApiResource.of("v1", "secrets").path(namespace, JsonFields.text(reference, "name")))
            .orThrow("read the broker's password");
    String password =
        new String(
            Base64.getDecoder()
                .decode(JsonFields.text(secret.path("data"), JsonFields.text(reference, "key"))),
            UTF_8);
    // A request that is no WebSocket gets 400 if it is allowed.
    ApiResponse allowed = api.get(path + "/portforward", 1);
    if (allowed.code() == 403) {
      allowed.orThrow("forward the broker's port");
    }
    // The heartbeat was read just now, and would look stale after a long read.
    boolean running = installation.outage(Instant.now()).isEmpty();
    try {
      BrokerTunnel tunnel = new BrokerTunnel(api, path);
      String prefix =
          JsonFields.text(
              pod.at("/metadata/annotations"), "kafka." + Names.PREFIX + "topic-prefix");
      KafkaClients clients =
          clients(
              Map.of(
                  "kafka.bootstrap-servers",
                  tunnel.address(),
                  "kafka.username",
                  "lastcall",
                  "kafka.password",
                  password,
                  "kafka.config-file",
                  "",
                  "kafka.topic-prefix",
                  prefix));
      return new KafkaConnection(
          clients.withoutTls(),
          () -> running,
          failure ->
              new UserException(
                  "Cannot read the broker of "
                      + installation.describe()
                      + " through a port-forward ("
                      + UserException.describe(failure)
                      + "). See: lastcall status"),
          tunnel::close);
    } catch (IOException e) {
      throw new UserException("Cannot listen on loopback: " + e.getMessage());
    }
  }

  @Override
  public void close() {
    closer.run();
  }
}
