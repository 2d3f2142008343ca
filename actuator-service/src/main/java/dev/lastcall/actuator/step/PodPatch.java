package dev.lastcall.actuator.step;

import static java.util.Objects.requireNonNullElse;

import dev.lastcall.actuator.gate.LivePod;
import dev.lastcall.core.pod.Condition;
import dev.lastcall.core.pod.Names;
import dev.lastcall.core.pod.Phase;
import dev.lastcall.kube.api.JsonFields;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodStatus;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/**
 * A strategic merge patch that applies only to the version of the pod that the gate saw. A null
 * value removes its key.
 */
final class PodPatch {
  private final Pod pod = new Pod();

  PodPatch(LivePod live) {
    pod.setMetadata(new ObjectMeta());
    pod.getMetadata().setUid(live.pod().uid());
    pod.getMetadata().setResourceVersion(JsonFields.metadata(live.json(), "resourceVersion"));
  }

  /** It then applies to any version of this pod, and still to no other pod of its name. */
  PodPatch anyVersion() {
    pod.getMetadata().setResourceVersion(null);
    return this;
  }

  PodPatch label(String key, @Nullable String value) {
    pod.getMetadata().getLabels().put(key, value);
    return this;
  }

  /** Sets the labels that bring the pod under the latch, or else removes them. */
  PodPatch resultLabel(boolean succeeded) {
    return label(Names.RESULT, succeeded ? Phase.SUCCEEDED.toString() : null)
        .label(Names.RESULT_UID, succeeded ? pod.getMetadata().getUid() : null);
  }

  PodPatch condition(Condition condition) {
    PodCondition stamp = new PodCondition();
    stamp.setType(condition.type());
    stamp.setStatus(condition.holds() ? "True" : "False");
    stamp.setReason(condition.reason());
    stamp.setMessage(condition.message());
    stamp.setLastTransitionTime(condition.since().truncatedTo(ChronoUnit.SECONDS).toString());
    status().getConditions().add(stamp);
    return this;
  }

  void annotation(String key, @Nullable String value) {
    pod.getMetadata().getAnnotations().put(key, value);
  }

  void image(String container, String image, @Nullable String original) {
    annotation(Names.ORIGINAL_IMAGE + container, original);
    pod.setSpec(requireNonNullElse(pod.getSpec(), new PodSpec()));
    Container changed = new Container();
    changed.setName(container);
    changed.setImage(image);
    pod.getSpec().getContainers().add(changed);
  }

  PodStatus status() {
    pod.setStatus(requireNonNullElse(pod.getStatus(), new PodStatus()));
    return pod.getStatus();
  }

  Pod body() {
    return pod;
  }
}
