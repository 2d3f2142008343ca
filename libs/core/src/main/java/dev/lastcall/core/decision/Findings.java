package dev.lastcall.core.decision;

import static java.util.Objects.requireNonNullElse;

import dev.lastcall.core.pod.Condition;
import dev.lastcall.core.pod.Container;
import dev.lastcall.core.pod.Names;
import dev.lastcall.core.pod.Phase;
import dev.lastcall.core.pod.Pod;
import dev.lastcall.core.pod.Snapshot;
import dev.lastcall.core.rules.Cause;
import dev.lastcall.core.sidecar.ContainerRoles;
import dev.lastcall.core.stuck.StartFailure;
import dev.lastcall.core.stuck.Subject;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Lists the causes that apply to a pod. */
final class Findings {
  private Findings() {}

  /** The most important comes first. */
  static List<Finding> of(
      Snapshot snapshot, ContainerRoles roles, EndedOwner owner, @Nullable StartFailure failure) {
    Pod pod = snapshot.pod();
    if (pod.deleteBy() != null) {
      return List.of(terminating(pod, pod.deleteBy()));
    } else if (pod.phase().isFinal()) {
      Cause cause = pod.phase() == Phase.SUCCEEDED ? Cause.SUCCEEDED : Cause.FAILED;
      Finding finished =
          new Finding(cause, "the pod has finished", pod.phase().toString(), end(pod));
      return pod.stopped() || pod.condition(Condition.CONCLUDED).isEmpty()
          ? List.of(finished)
          : List.of(finished, notStopped(pod));
    } else if (!roles.hasWork()) {
      return List.of();
    } else if (roles.workEnded()) {
      return List.of(
          new Finding(
              Cause.WORK_ENDED,
              "the work has ended",
              ContainerFindings.exits(roles.needed()),
              pod.lastExit(roles.needed())));
    }
    ContainerFindings containers = new ContainerFindings(snapshot, roles, owner);
    List<Finding> findings = new ArrayList<>();
    owner.finding().ifPresent(findings::add);
    if (failure != null) {
      findings.add(cannotStart(failure, pod));
    } else if (!roles.workStarted()) {
      findings.add(starting(pod));
    }
    Optional<String> onlyHelpersLeft = containers.onlyHelpersLeft();
    findings.addAll(containers.all(onlyHelpersLeft));
    findings.add(
        new Finding(
            Cause.UNFINISHED,
            "the pod has not finished",
            onlyHelpersLeft.orElseGet(() -> "created " + pod.created()),
            pod.created()));
    return List.copyOf(findings);
  }

  /**
   * A Job's finalizer stays for as long as the node has not stopped the pod, so the node is named
   * first.
   */
  private static Finding terminating(Pod pod, Instant graceEnds) {
    String summary = "the pod is being deleted, with a grace period until " + graceEnds;
    String finalizers = "it has the finalizers " + pod.finalizers();
    if (!pod.finalizers().isEmpty() && (pod.node().isEmpty() || pod.stopped())) {
      return new Finding(Cause.TERMINATING, summary, finalizers, graceEnds)
          .withFix("Check the controllers that are to remove them.");
    }
    String node =
        "its node " + pod.node() + " has not confirmed its end, as when a node is not ready";
    return new Finding(
            Cause.TERMINATING,
            summary,
            pod.finalizers().isEmpty() ? node : node + "; " + finalizers + " too",
            graceEnds)
        .withFix(
            "Check the node. If it is lost, delete it, or taint it with"
                + " node.kubernetes.io/out-of-service.");
  }

  /**
   * Returns when the pod ended, or null if its status does not say. That is common after an
   * eviction or an exceeded deadline.
   */
  private static @Nullable Instant end(Pod pod) {
    Optional<Instant> concluded =
        pod.condition(Condition.CONCLUDED)
            .or(() -> pod.condition(Names.STUCK))
            .map(Condition::since);
    if (concluded.isPresent()) {
      return Collections.max(List.of(concluded.get(), pod.lastExit()));
    }
    return pod.containers(Container.Kind.ORDINARY).stream()
            .allMatch(each -> each.state().finished() != null)
        ? pod.lastExit()
        : null;
  }

  /**
   * Virtual nodes and virtual clusters keep a pod running after its phase is set to a final one.
   */
  private static Finding notStopped(Pod pod) {
    Instant due =
        pod.condition(Condition.CONCLUDED).orElseThrow().since().plusSeconds(pod.graceSeconds());
    return new Finding(
        Cause.NOT_STOPPED,
        "the node has not stopped the pod",
        "it is " + pod.phase() + ", and its grace period ends at " + due,
        due);
  }

  private static Finding cannotStart(StartFailure failure, Pod pod) {
    Cause cause = failure.cause();
    Subject subject = failure.subject();
    return new Finding(
        cause,
        subject,
        subject.describe() + (cause.stuck() ? " cannot start" : " waits to be scheduled"),
        failure.detail(),
        cause.fix().replace("CONTAINER", subject.container()),
        cause.stuck() ? null : pod.condition(Condition.SCHEDULED).orElseThrow().since());
  }

  private static Finding starting(Pod pod) {
    String summary = "the work has not started";
    Instant since = requireNonNullElse(pod.started(), pod.created());
    if (pod.node().isEmpty()) {
      return new Finding(Cause.STARTING, summary, "no scheduler has reported on the pod", since)
          .withFix("Check its schedulerName, and that scheduler's queue.");
    }
    String detail =
        pod.containers().stream()
            .filter(each ->
                each.kind() == Container.Kind.INIT
                    ? each.state().running()
                    : each.state().probing())
            .findFirst()
            .map(each ->
                each.name()
                    + (each.state().probing()
                        ? " has not passed its startup probe"
                        : ", an init container, is still running"))
            .orElse("its containers are being created");
    return new Finding(Cause.STARTING, summary, detail, since);
  }
}
