package dev.lastcall.kube.installation;

import dev.lastcall.core.pod.Names;
import dev.lastcall.kube.api.ApiClient;
import dev.lastcall.kube.api.ApiResource;
import dev.lastcall.kube.api.JsonFields;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** How many pods of one of a release's components are ready. */
public record ServicePods(String name, int ready, int pods) {
  private static final List<String> REQUIRED = List.of("watcher", "policy", "actuator");
  private static final List<String> ALL =
      List.of("watcher", "policy", "actuator", "admission", "kafka");

  /** The label of the broker's pod, when the three services run in it too. */
  private static final String STANDALONE = Names.PREFIX + "standalone";

  public static ApiResource ofRelease(String release) {
    return ApiResource.PODS.labelled(
        "app.kubernetes.io/name=lastcall,app.kubernetes.io/instance=" + release);
  }

  public static List<ServicePods> read(ApiClient api, String namespace, String release) {
    Map<String, ServicePods> found = new HashMap<>();
    REQUIRED.forEach(name -> found.put(name, new ServicePods(name, 0, 0)));
    api.list(
        ofRelease(release),
        namespace,
        pod -> {
          Map<String, String> labels = JsonFields.labels(pod);
          boolean ready =
              JsonFields.ready(pod).isPresent()
                  && JsonFields.metadata(pod, "deletionTimestamp").isEmpty();
          Stream.concat(
                  Stream.of(labels.getOrDefault("app.kubernetes.io/component", "")),
                  REQUIRED.stream().filter(_ -> labels.containsKey(STANDALONE)))
              .forEach(name ->
                  found.merge(name, new ServicePods(name, ready ? 1 : 0, 1), ServicePods::plus));
        });
    return ALL.stream().flatMap(name -> Stream.ofNullable(found.get(name))).toList();
  }

  private ServicePods plus(ServicePods other) {
    return new ServicePods(name, ready + other.ready, pods + other.pods);
  }

  /** Without the webhook, pods are still ended. */
  public boolean stopsLastcall() {
    return ready == 0 && !name.equals("admission");
  }
}
