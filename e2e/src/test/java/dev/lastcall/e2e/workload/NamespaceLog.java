package dev.lastcall.e2e.workload;

import dev.lastcall.e2e.cluster.Checkout;
import dev.lastcall.e2e.cluster.Cluster;
import dev.lastcall.e2e.cluster.Io;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.Pod;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;

/** Keeps what happened in a namespace, since a throwaway cluster is gone when a failure is read. */
final class NamespaceLog {
  private NamespaceLog() {}

  static void write(String namespace, List<PodLife> pods) {
    List<String> lines = new ArrayList<>();
    for (PodLife pod : pods) {
      pod.versions().forEach(seen -> lines.add(seen.at() + " " + describe(seen.pod())));
    }
    lines.add("");
    Cluster.client()
        .v1()
        .events()
        .inNamespace(namespace)
        .list()
        .getItems()
        .forEach(event -> lines.add(describe(event)));
    pods.forEach(
        pod -> lines.add(Cluster.client().getKubernetesSerialization().asYaml(pod.latest())));
    Io.run(() ->
        Files.write(
            Files.createDirectories(Checkout.LOGS.resolve("namespaces"))
                .resolve(namespace + ".log"),
            lines));
  }

  private static String describe(Pod pod) {
    List<String> states =
        PodLife.statuses(pod).map(status -> status.getName() + "=" + state(status)).toList();
    return "%s %s %s".formatted(pod.getMetadata().getName(), pod.getStatus().getPhase(), states);
  }

  private static String describe(Event event) {
    return "%s %s %s %s: %s"
        .formatted(
            event.getMetadata().getCreationTimestamp(),
            event.getInvolvedObject().getName(),
            event.getType(),
            event.getReason(),
            event.getMessage());
  }

  private static String state(ContainerStatus status) {
    if (status.getState().getTerminated() != null) {
      return "exit " + status.getState().getTerminated().getExitCode();
    }
    return status.getState().getWaiting() == null
        ? "running"
        : status.getState().getWaiting().getReason();
  }
}
