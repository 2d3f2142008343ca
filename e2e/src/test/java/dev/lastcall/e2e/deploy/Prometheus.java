package dev.lastcall.e2e.deploy;

import static dev.lastcall.e2e.cluster.Wait.within;
import static java.time.Duration.ofSeconds;

import dev.lastcall.e2e.cluster.Cluster;
import dev.lastcall.e2e.cluster.Command;
import dev.lastcall.e2e.cluster.Io;
import dev.lastcall.e2e.product.Ports;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Service;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A real Prometheus that scrapes the release, with the labels that the ServiceMonitor gives. */
final class Prometheus implements AutoCloseable {
  private static final String JOB = "lastcall.dev/job";

  private final String address = "127.0.0.1:" + Ports.free();
  private final Process process;

  Prometheus() {
    Path folder = Cluster.newFolder("prometheus");
    String token =
        Cluster.kubectl("config", "view", "--raw", "--output=jsonpath={.users[0].user.token}")
            .succeed();
    String config =
        """
        global: {scrape_interval: 5s, evaluation_interval: 2s}
        rule_files: ["%1$s"]
        scrape_configs:
          - job_name: services
            metrics_path: /actuator/prometheus
            honor_labels: true
            static_configs: %2$s
          - job_name: apiserver
            scheme: https
            tls_config: {insecure_skip_verify: true}
            authorization: {credentials: "%3$s"}
            static_configs: [{targets: ["127.0.0.1:6443"]}]
            metric_relabel_configs: [{source_labels: [__name__], regex: apiserver_admission_webhook_.+, action: keep}]
        """
            .formatted(Chart.FOLDER.resolve("files/alerts.yaml"), targets(), token);
    Io.run(() -> Files.writeString(folder.resolve("config.yml"), config));
    process =
        Io.get(() ->
            new ProcessBuilder(
                    "prometheus",
                    "--config.file=config.yml",
                    "--storage.tsdb.path=data",
                    "--web.listen-address=" + address)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile())
                .start());
    within(ofSeconds(30), "Prometheus").ignoreExceptions().until(() -> !query("1").isEmpty());
  }

  /** Debian's build cannot discover them itself. */
  private static List<String> targets() {
    List<String> targets = new ArrayList<>();
    for (Service service :
        Cluster.client().services().inNamespace(Release.NAME).withLabel(JOB).list().getItems()) {
      for (Pod pod :
          Cluster.client()
              .pods()
              .inNamespace(Release.NAME)
              .withLabels(service.getSpec().getSelector())
              .list()
              .getItems()) {
        targets.add(
            "{targets: ['%s:8080'], labels: {namespace: lastcall, job: %s}}"
                .formatted(pod.getStatus().getPodIP(), service.getMetadata().getLabels().get(JOB)));
      }
    }
    return targets;
  }

  /** One line for each series. Throws if the query does not parse. */
  List<String> query(String query) {
    return Command.of("promtool", "query", "instant", "http://" + address, query)
        .succeed()
        .lines()
        .filter(line -> !line.isBlank())
        .toList();
  }

  @Override
  public void close() {
    process.destroyForcibly();
  }
}
