package dev.lastcall.core.sidecar;

import dev.lastcall.core.pod.Condition;
import dev.lastcall.core.pod.Phase;
import dev.lastcall.core.record.DecisionReason;
import dev.lastcall.core.record.Step;
import dev.lastcall.core.rules.Settings;
import dev.lastcall.core.rules.Sidecar;
import dev.lastcall.core.rules.StopMethod;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Picks the least disruptive stop method that is still available for one sidecar. */
record StopMethodSelector(
    ContainerRoles roles, Settings settings, ClassifiedContainer sidecar, Instant now) {
  /** Added to every timeout, so that a slow node does not cause escalation to the next method. */
  private static final Duration TIMEOUT_MARGIN = Duration.ofSeconds(20);

  /** Returns the next step or wait, or empty if conclude is the only method left. */
  Optional<StopStep> next() {
    if (sidecar.container().swapped() || !sidecar.state().running()) {
      return swap();
    }
    return awaitOwnExit().or(this::quit).or(this::exec).or(this::swap);
  }

  /**
   * Waits for a sidecar such as gcsfuse. Its CSI driver tells it to exit once the pod's status
   * shows that all other containers have finished.
   */
  private Optional<StopStep> awaitOwnExit() {
    boolean expected =
        sidecar.stage() == Sidecar.Kind.LEAVES_LAST
            && roles.all().stream()
                .allMatch(other ->
                    other.stage() == Sidecar.Kind.LEAVES_LAST
                        || other.container().done(roles.pod().restartPolicy()));
    return expected
        ? waitFor("to leave by itself", roles.pod().lastExit().plus(exitTimeout()))
        : Optional.empty();
  }

  private Optional<StopStep> quit() {
    Sidecar.Quit quit = sidecar.entry() == null ? null : sidecar.entry().quit();
    // With hostNetwork, the port may belong to another process on the node.
    boolean available =
        quit != null && quit.switchedOn(sidecar.container()) && !roles.pod().hostNetwork();
    return available && mayExitWithoutKubelet(StopMethod.QUIT)
        ? stepOrWait(Step.QUIT)
        : Optional.empty();
  }

  private Optional<StopStep> exec() {
    boolean available = sidecar.entry() != null && !sidecar.entry().exec().isEmpty();
    return available && mayExitWithoutKubelet(StopMethod.EXEC)
        ? stepOrWait(Step.EXEC)
        : Optional.empty();
  }

  /**
   * The kubelet runs a preStop hook only when it stops the container itself. And it restarts a
   * container that exits non-zero under OnFailure, which an owner counts against its retries.
   */
  private boolean mayExitWithoutKubelet(StopMethod method) {
    boolean restartCounts =
        roles.pod().owner() != null && roles.pod().restartPolicy().equals("OnFailure");
    return settings.ways().contains(method)
        && !sidecar.container().preStop()
        && !sidecar.container().hasOwnRestartRules()
        && !restartCounts;
  }

  /**
   * Many programs exit 143 after SIGTERM. If the work succeeded, only conclude can then make the
   * pod Succeeded, so the swap requires it.
   */
  private Optional<StopStep> swap() {
    boolean resultIsSafe =
        settings.ways().contains(StopMethod.CONCLUDE) || roles.result() == Phase.FAILED;
    return settings.ways().contains(StopMethod.SWAP) && resultIsSafe
        ? stepOrWait(Step.SWAP)
        : Optional.empty();
  }

  /** Takes the step once, then waits for the container's status to show it, up to a timeout. */
  private Optional<StopStep> stepOrWait(Step step) {
    Optional<Condition> stamp = roles.pod().stamp(step, sidecar.name());
    if (stamp.isEmpty()) {
      return Optional.of(StopStep.step(step, List.of(sidecar.name()), ""));
    }
    return stamp.get().reason().equals(Condition.ACCEPTED)
        ? waitFor("to exit after " + step, stamp.get().since().plus(exitTimeout()))
        : Optional.empty();
  }

  private Duration exitTimeout() {
    Duration grace = Duration.ofSeconds(roles.pod().graceSeconds());
    Duration drain = sidecar.entry() == null ? null : sidecar.entry().drain();
    return (drain != null && drain.compareTo(grace) > 0 ? drain : grace).plus(TIMEOUT_MARGIN);
  }

  private Optional<StopStep> waitFor(String what, Instant until) {
    return now.isBefore(until)
        ? Optional.of(
            StopStep.waiting(
                DecisionReason.STOPPING,
                List.of(sidecar.name()),
                "waiting for " + sidecar.name() + " " + what,
                until))
        : Optional.empty();
  }
}
