package dev.lastcall.actuator.hold;

import static java.util.Objects.requireNonNullElse;

import dev.lastcall.core.pod.Names;
import dev.lastcall.core.pod.Pod;
import dev.lastcall.core.pod.UnstartableImage;
import dev.lastcall.core.text.Resources;
import dev.lastcall.kube.api.ApiClient;
import dev.lastcall.kube.api.ApiResource;
import dev.lastcall.kube.api.ApiResponse;
import dev.lastcall.kube.api.JsonFields;
import dev.lastcall.kube.read.PodRequests;
import io.fabric8.kubernetes.api.model.DeleteOptionsBuilder;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/**
 * A pod that keeps a concluded pod's room on its node. Its node selector matches no node, so the
 * kubelet rejects it and does not count it. The latch keeps it Pending, so schedulers do count it.
 *
 * @param drain how long the concluded pod may take to stop, for when it is deleted first
 */
public record Placeholder(
    String name,
    String node,
    Instant created,
    String podNamespace,
    String pod,
    String podUid,
    Duration drain) {
  private static final String LABEL = Names.PREFIX + "hold";
  private static final String NO_SUCH_NODE = Names.PREFIX + "no-such-node";
  private static final String POD = "hold.lastcall.dev/pod";
  private static final String UID = "hold.lastcall.dev/uid";
  private static final String DRAIN = "hold.lastcall.dev/drain-seconds";

  public static final ApiResource ALL = ApiResource.PODS.labelled(LABEL + "=true");

  /** A tenant chooses the grace period, and nothing shows when a deleted pod has stopped. */
  private static final long MAX_DRAIN_SECONDS = 300;

  /** Every other resource cannot be overcommitted, so its limit must equal its request. */
  private static final Set<String> OVERCOMMITTED = Set.of("cpu", "memory", "ephemeral-storage");

  private static final ObjectNode TEMPLATE =
      new YAMLMapper().readTree(Resources.text(Placeholder.class, "placeholder.yaml")).asObject();

  /** Null for a pod that has the label and is no placeholder. */
  public static @Nullable Placeholder read(JsonNode json) {
    JsonNode annotations = json.path("metadata").path("annotations");
    List<String> pod = List.of(JsonFields.text(annotations, POD).split("/", -1));
    return pod.size() != 2 || !json.at("/spec/nodeSelector").has(NO_SUCH_NODE)
        ? null
        : new Placeholder(
            JsonFields.metadata(json, "name"),
            JsonFields.text(json.path("spec"), "nodeName"),
            requireNonNullElse(
                JsonFields.time(json.path("metadata"), "creationTimestamp"), Instant.EPOCH),
            pod.getFirst(),
            pod.getLast(),
            JsonFields.text(annotations, UID),
            Duration.ofSeconds(annotations.path(DRAIN).asLong(0)));
  }

  /** The placeholder for a pod, which is given both whole and trimmed. */
  static ObjectNode manifest(JsonNode json, Pod pod) {
    ObjectNode manifest = TEMPLATE.deepCopy();
    manifest
        .withObject("/metadata/annotations")
        .put(POD, pod.namespace() + "/" + pod.name())
        .put(UID, pod.uid())
        .put(
            DRAIN,
            Long.toString(pod.anyRunning() ? Math.min(pod.graceSeconds(), MAX_DRAIN_SECONDS) : 0));
    ObjectNode spec = manifest.withObject("spec").put("nodeName", pod.node());
    // The kubelet evicts other pods to make room for one with a system priority.
    String priority = JsonFields.text(json.path("spec"), "priorityClassName");
    if (!priority.isEmpty() && !priority.startsWith("system-")) {
      spec.put("priorityClassName", priority);
    }
    ObjectNode container = spec.withObject("/containers/0");
    // The pod's own repository passes the same allow-lists of registries as the pod did.
    container.put(
        "image",
        UnstartableImage.ZERO_DIGEST.of(JsonFields.text(json.at("/spec/containers/0/image"))));
    PodRequests.effective(json)
        .forEach((resource, amount) -> {
          String quantity = amount.stripTrailingZeros().toPlainString();
          container.withObject("/resources/requests").put(resource, quantity);
          if (!OVERCOMMITTED.contains(resource)) {
            container.withObject("/resources/limits").put(resource, quantity);
          }
        });
    return manifest;
  }

  /** Deletes it with no grace period, so that no kubelet has to confirm. */
  public ApiResponse delete(ApiClient api, String namespace) {
    return api.write(
        "DELETE",
        ApiResource.PODS.path(namespace, name),
        ApiClient.JSON,
        new DeleteOptionsBuilder().withGracePeriodSeconds(0L).build());
  }
}
