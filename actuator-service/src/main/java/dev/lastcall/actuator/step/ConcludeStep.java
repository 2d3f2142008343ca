package dev.lastcall.actuator.step;

import dev.lastcall.actuator.gate.LivePod;
import dev.lastcall.core.pod.Condition;
import dev.lastcall.core.pod.Container;
import dev.lastcall.core.pod.Names;
import dev.lastcall.core.pod.Phase;
import dev.lastcall.core.pod.Pod;
import dev.lastcall.kube.api.ApiResource;
import dev.lastcall.kube.api.JsonFields;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Writes the work's result as the pod's final phase. */
final class ConcludeStep implements PodStep {
  @Override
  public StepResult run(StepContext context) {
    LivePod live = context.live();
    String reason =
        statusIsStale(context) ? Condition.STATUS_STALE : live.plan().reason().toString();
    return writePhase(context, new PodPatch(live), live.verdict().roles().result(), reason);
  }

  /** The label makes the kubelet look at the pod again, and brings it under the latch. */
  static StepResult writePhase(StepContext context, PodPatch patch, Phase phase, String reason) {
    patch
        .label(Names.CONCLUDED, "true")
        .resultLabel(phase != Phase.FAILED)
        .condition(context.condition(Condition.CONCLUDED, reason, context.live().plan().finding()))
        .status("phase", phase.toString());
    return StepResult.of(context.patchStatus(patch), "write the pod's final phase");
  }

  /**
   * A kubelet that restarts reports a sidecar's exit together with the phase Failed, and the latch
   * refuses both. A node that ignores a swap looks the same, and its pod is deleted later. A
   * kubelet is known by its name in the managed fields or, where it has another, by the Event
   * Killing, which is lost if it restarts before posting it.
   */
  private static boolean statusIsStale(StepContext context) {
    Pod pod = context.live().pod();
    List<String> running = context.live().plan().containers();
    if (running.isEmpty() || !pod.resultLatched()) {
      return false;
    }
    boolean kubelet =
        !JsonFields.item(context.live().json().at("/metadata/managedFields"), "manager", "kubelet")
            .isMissingNode();
    List<String> swapped =
        pod.containers().stream().filter(Container::swapped).map(Container::name).toList();
    List<String> inDoubt =
        running.stream()
            .filter(name -> !pod.agreedToExit(name) && !(kubelet && swapped.contains(name)))
            .map(name -> "spec.containers{" + name + "}")
            .toList();
    return inDoubt.isEmpty() || killed(context, pod).containsAll(inDoubt);
  }

  /** The field paths of the containers that have the Event Killing. */
  private static Set<String> killed(StepContext context, Pod pod) {
    Set<String> killed = new HashSet<>();
    context
        .api()
        .list(
            ApiResource.EVENTS.where("reason=Killing,involvedObject.uid=" + pod.uid()),
            pod.namespace(),
            event -> killed.add(JsonFields.text(event.path("involvedObject"), "fieldPath")));
    return killed;
  }
}
