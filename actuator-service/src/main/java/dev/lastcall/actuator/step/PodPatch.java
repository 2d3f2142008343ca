package dev.lastcall.actuator.step;

import dev.lastcall.actuator.gate.LivePod;
import dev.lastcall.core.pod.Condition;
import dev.lastcall.core.pod.Names;
import dev.lastcall.core.pod.Phase;
import dev.lastcall.core.text.Json;
import dev.lastcall.kube.api.JsonFields;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A strategic merge patch that applies only to the version of the pod that the gate saw. A null
 * value removes its key. It is a JSON tree, since the first use of fabric8's model of a pod is
 * slow, and a conclude has only a second.
 */
final class PodPatch {
  private final ObjectNode pod = Json.object();
  private final ObjectNode metadata = pod.putObject("metadata");
  private final String uid;

  PodPatch(LivePod live) {
    uid = live.pod().uid();
    metadata
        .put("uid", uid)
        .put("resourceVersion", JsonFields.metadata(live.json(), "resourceVersion"));
  }

  /** It then applies to any version of this pod, and still to no other pod of its name. */
  PodPatch anyVersion() {
    metadata.remove("resourceVersion");
    return this;
  }

  PodPatch label(String key, @Nullable String value) {
    metadata.withObjectProperty("labels").put(key, value);
    return this;
  }

  /** Sets the labels that bring the pod under the latch, or else removes them. */
  PodPatch resultLabel(boolean succeeded) {
    return label(Names.RESULT, succeeded ? Phase.SUCCEEDED.toString() : null)
        .label(Names.RESULT_UID, succeeded ? uid : null);
  }

  PodPatch condition(Condition condition) {
    pod.withObjectProperty("status")
        .withArrayProperty("conditions")
        .addObject()
        .put("type", condition.type())
        .put("status", condition.holds() ? "True" : "False")
        .put("reason", condition.reason())
        .put("message", condition.message())
        .put("lastTransitionTime", condition.since().truncatedTo(ChronoUnit.SECONDS).toString());
    return this;
  }

  void annotation(String key, @Nullable String value) {
    metadata.withObjectProperty("annotations").put(key, value);
  }

  void image(String container, String image, @Nullable String original) {
    annotation(Names.ORIGINAL_IMAGE + container, original);
    pod.withObjectProperty("spec")
        .withArrayProperty("containers")
        .addObject()
        .put("name", container)
        .put("image", image);
  }

  PodPatch status(String field, String value) {
    pod.withObjectProperty("status").put(field, value);
    return this;
  }

  JsonNode body() {
    return pod;
  }
}
