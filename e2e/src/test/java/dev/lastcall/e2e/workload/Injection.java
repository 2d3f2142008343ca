package dev.lastcall.e2e.workload;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** What the {@link Injector} adds to a pod; {@code first} puts the containers in front. */
public record Injection(
    List<Container> containers,
    Map<String, String> annotations,
    Map<String, String> labels,
    boolean first) {
  public Injection {
    containers = requireNonNullElse(containers, List.of());
    annotations = requireNonNullElse(annotations, Map.of());
    labels = requireNonNullElse(labels, Map.of());
  }

  public static Injection of(Container... containers) {
    return new Injection(List.of(containers), Map.of(), Map.of(), false);
  }

  /** An Istio proxy whose quit endpoint works. */
  public static Injection istio() {
    return new Injection(
        List.of(Containers.istio("port=15020")),
        Map.of("sidecar.istio.io/status", "{\"containers\":[\"istio-proxy\"]}"),
        Map.of(),
        false);
  }

  /** An operation of a JSON patch. */
  record Operation(String op, String path, Object value) {}

  List<Operation> patch(ObjectMeta pod) {
    List<Operation> patch = new ArrayList<>();
    containers.forEach(container ->
        patch.add(new Operation("add", "/spec/containers/" + (first ? "0" : "-"), container)));
    ObjectMeta merged = pod.edit().addToAnnotations(annotations).addToLabels(labels).build();
    patch.add(new Operation("add", "/metadata/annotations", merged.getAnnotations()));
    patch.add(new Operation("add", "/metadata/labels", merged.getLabels()));
    return patch;
  }
}
