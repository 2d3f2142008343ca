package dev.lastcall.e2e.deploy;

import static dev.lastcall.e2e.cluster.Cluster.kubectl;

import dev.lastcall.e2e.cluster.Checkout;
import dev.lastcall.e2e.cluster.Cluster;
import dev.lastcall.e2e.cluster.Command;
import dev.lastcall.e2e.cluster.Io;
import io.fabric8.kubernetes.api.model.Pod;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** The release lastcall in the namespace lastcall. Closing it leaves nothing for the next test. */
final class Release implements AutoCloseable {
  static final String NAME = "lastcall";
  private static final String OURS = "--selector=app.kubernetes.io/instance=lastcall";
  private static final String KINDS =
      "serviceaccounts,roles,rolebindings,clusterroles,clusterrolebindings,mutatingwebhookconfigurations";

  /**
   * Kubernetes 1.30 leaves out the items of an empty list of these, which kubectl takes for an
   * object with no name.
   */
  private static final String POLICIES =
      "validatingadmissionpolicies,validatingadmissionpolicybindings";

  Release() {
    kubectl("apply", "-f-")
        .input("apiVersion: v1\nkind: Namespace\nmetadata: {name: lastcall}")
        .succeed();
  }

  /** Lets the next release own the latch, whichever test installed it last. */
  static void removeLatch() {
    kubectl(
            "delete",
            "--ignore-not-found",
            "-f",
            Chart.FOLDER.resolve("files/latch.yaml").toString())
        .succeed();
  }

  /** Installs or upgrades through {@code dev/deploy}, with values in YAML. */
  void deploy(Path chart, String values) {
    Command.of(Checkout.path("dev/deploy"), "--values=-", "--timeout=150s")
        .env(Map.of("CHART", chart.toString()))
        .input(values)
        .timeout(Duration.ofMinutes(4))
        .succeed();
  }

  Command helm(String... words) {
    return Command.of("helm", "--namespace", NAME).with(words);
  }

  Command kube(String... words) {
    return kubectl("--namespace", NAME).with(words);
  }

  List<Pod> pods() {
    return Cluster.client().pods().inNamespace(NAME).list().getItems();
  }

  List<Pod> pods(String component) {
    return pods().stream()
        .filter(pod ->
            component.equals(pod.getMetadata().getLabels().get("app.kubernetes.io/component")))
        .toList();
  }

  /** Its rights, policies and webhooks, as {@code kind/name}. */
  List<String> remains() {
    return kube("get", KINDS + "," + POLICIES, OURS, "--all-namespaces", "--output=name")
        .succeed()
        .lines()
        .filter(name -> !name.endsWith("/<unknown>"))
        .toList();
  }

  /** What the manual's commands print of the decisions topic. */
  String decisions() {
    String script =
        Io.get(() -> Files.readString(Checkout.ROOT.resolve("docs/kafka.md")))
            .split("```(sh)?\n", -1)[1];
    return Command.of("bash", "-ec", "trap 'kill $!' EXIT\n" + script).succeed();
  }

  void saveLogs() {
    Path folder = Io.get(() -> Files.createDirectories(Checkout.LOGS.resolve("chart")));
    for (Pod pod : pods()) {
      String name = pod.getMetadata().getName();
      Io.run(() ->
          Files.writeString(
              folder.resolve(name + ".log"), kube("logs", name, "--all-containers").run().out()));
    }
  }

  @Override
  public void close() {
    saveLogs();
    helm("uninstall", NAME, "--no-hooks", "--ignore-not-found").succeed();
    kube("delete", "pods", OURS, "--field-selector=status.phase=Failed").succeed();
    kube("wait", "pods", "--all", "--for=delete", "--timeout=150s").run();
    kube("delete", KINDS + ",secrets,jobs", OURS).succeed();
    remains().stream()
        .filter(name -> name.startsWith("validatingadmission"))
        .forEach(name -> kube("delete", name).succeed());
  }
}
