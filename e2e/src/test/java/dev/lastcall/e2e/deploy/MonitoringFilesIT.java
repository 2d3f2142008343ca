package dev.lastcall.e2e.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lastcall.e2e.cluster.Checkout;
import dev.lastcall.e2e.cluster.Command;
import dev.lastcall.e2e.cluster.NeedsCluster;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The alerts and the Compose file. These need Debian's programs, like the cluster. */
@NeedsCluster
class MonitoringFilesIT {
  @Test
  void theAlertsPassTheirTests() {
    assertThat(Command.of("promtool", "test", "rules", "helm/alerts-test.yaml").succeed())
        .contains("SUCCESS");
  }

  @Test
  void eachAlertHasATestAndARunbookEntry() {
    assertThat(Monitoring.alerts())
        .isNotEmpty()
        .allSatisfy(alert -> {
          assertThat(Checkout.ROOT.resolve("helm/alerts-test.yaml"))
              .content()
              .contains("alertname: " + alert + "\n");
          assertThat(Checkout.ROOT.resolve("docs/monitoring.md"))
              .content()
              .contains("### " + alert + "\n");
        });
  }

  @Test
  void theComposeFileIsValidAndPublishesOnLoopbackOnly() {
    Command compose =
        Command.of("sh", "-c", "docker compose version").run().status() == 0
            ? Command.of("docker", "compose")
            : Command.of("docker-compose");
    String config =
        compose
            .with("config")
            .env(Map.of("LASTCALL_REGISTRY", "r.example", "LASTCALL_KAFKA_PASSWORD", "unused"))
            .succeed();

    // Compose 1 prints a port on one line, and later versions on several.
    assertThat(config.lines().filter(line -> line.matches(".*(published: .*|:\\d+/tcp)")))
        .hasSize(3);
    assertThat(config.lines().filter(line -> line.contains("127.0.0.1"))).hasSize(3);
  }
}
