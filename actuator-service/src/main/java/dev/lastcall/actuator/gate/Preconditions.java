package dev.lastcall.actuator.gate;

import dev.lastcall.actuator.gate.GateResult.Deferred;
import dev.lastcall.core.record.ActionReason;
import dev.lastcall.core.record.Step;
import dev.lastcall.core.rules.Cause;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/**
 * What a step that the live pod calls for may still have to wait for, in the order of the checks.
 */
final class Preconditions {
  /**
   * Time for a kubelet that has come back to stop a pod, besides the pod's grace period. It reports
   * its node as ready first, and then the status of every pod, one at a time.
   */
  private static final Duration CATCH_UP = Duration.ofMinutes(5);

  private final ClusterState cluster;
  private final Budget budget;
  private final boolean requireLatch;
  private final InstantSource clock;
  private final List<Function<LivePod, Optional<Deferred>>> checks =
      List.of(
          this::paused, this::shuttingDown, this::noLatch, this::nodeNotReady, this::overBudget);

  Preconditions(ClusterState cluster, Budget budget, boolean requireLatch, InstantSource clock) {
    this.clock = clock;
    this.cluster = cluster;
    this.budget = budget;
    this.requireLatch = requireLatch;
  }

  GateResult check(LivePod live) {
    for (var check : checks) {
      Optional<Deferred> deferred = check.apply(live);
      if (deferred.isPresent()) {
        return deferred.get();
      }
    }
    return new GateResult.Approved(live);
  }

  private Optional<Deferred> paused(LivePod live) {
    return live.onlyFinishes()
        ? Optional.empty()
        : cluster
            .pause()
            .map(why ->
                new Deferred(
                    ActionReason.PAUSED,
                    "Lastcall is paused: " + why,
                    () -> !cluster.seemsPaused()));
  }

  private Optional<Deferred> shuttingDown(LivePod live) {
    return deferIf(
        cluster.shuttingDown() && live.firstStep() && !live.onlyFinishes(),
        ActionReason.PAUSED,
        "Lastcall is shutting down.",
        () -> false);
  }

  private Optional<Deferred> noLatch(LivePod live) {
    return deferIf(
        requireLatch && (live.writesFinalPhase() || live.labelsResult()) && !cluster.latched(),
        ActionReason.NO_LATCH,
        "The admission policies lastcall-latch, lastcall-latch-result and lastcall-latch-hold are"
            + " not all in place, so the pod could get the wrong result.",
        cluster::latched);
  }

  private Optional<Deferred> nodeNotReady(LivePod live) {
    Instant latest = clock.instant().minusSeconds(live.pod().graceSeconds()).minus(CATCH_UP);
    return deferIf(
        live.plan().reason() == Cause.NOT_STOPPED
            && live.step() == Step.DELETE
            && cluster.readySince(live.pod().node()).filter(latest::isAfter).isEmpty(),
        ActionReason.NODE_NOT_READY,
        "Its node has not been ready for long enough to stop it.",
        () -> false);
  }

  private Optional<Deferred> overBudget(LivePod live) {
    String uid = live.pod().uid();
    return deferIf(
        live.step().action() == Step.Action.CLEANUP && !budget.acquire(live.pod().namespace(), uid),
        ActionReason.BUDGET,
        "The budget for failing and deleting pods is spent for now.",
        () -> budget.granted(uid));
  }

  private static Optional<Deferred> deferIf(
      boolean condition, ActionReason reason, String message, BooleanSupplier ready) {
    return condition ? Optional.of(new Deferred(reason, message, ready)) : Optional.empty();
  }
}
