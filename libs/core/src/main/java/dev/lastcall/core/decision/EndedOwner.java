package dev.lastcall.core.decision;

import static java.util.Objects.requireNonNullElse;

import dev.lastcall.core.pod.Owner;
import dev.lastcall.core.pod.OwnerState;
import dev.lastcall.core.pod.Pod;
import dev.lastcall.core.pod.Snapshot;
import dev.lastcall.core.rules.Cause;
import dev.lastcall.core.rules.Engine;
import dev.lastcall.core.rules.Selector;
import dev.lastcall.core.sidecar.ContainerRoles;
import dev.lastcall.core.stuck.RecoveryCheck;
import dev.lastcall.core.stuck.StartFailure;
import dev.lastcall.core.stuck.WaitingCondition;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Classifies an unfinished pod whose owner has ended. The pod's status lags, so its work may be
 * running even if the status shows no start.
 */
final class EndedOwner {
  /**
   * How long the kubelet's first attempt to start a pod may take. That attempt shows whether the
   * pod can start at all.
   */
  private static final Duration FIRST_ATTEMPT = Duration.ofSeconds(15);

  private final Snapshot snapshot;
  private final Pod pod;
  private final ContainerRoles roles;
  private final Instant now;
  private final OwnerState state;

  EndedOwner(Snapshot snapshot, ContainerRoles roles, Instant now) {
    this.snapshot = snapshot;
    this.pod = snapshot.pod();
    this.roles = roles;
    this.now = now;
    OwnerState byLabel =
        labelled(Engine::abandonedOnPod)
            ? OwnerState.GONE
            : labelled(Engine::endedOnPod) ? OwnerState.ENDED : OwnerState.UNKNOWN;
    state = snapshot.ownerState() == OwnerState.UNKNOWN ? byLabel : snapshot.ownerState();
  }

  private boolean labelled(Function<Engine, List<Selector>> selectors) {
    return roles.engines().stream()
        .anyMatch(engine -> Selector.any(selectors.apply(engine), pod.labels()));
  }

  /** Who has ended, and how. */
  String describe() {
    Owner owner = snapshot.endedAbove() != null ? snapshot.endedAbove() : pod.owner();
    if (owner == null || snapshot.ownerState() == OwnerState.UNKNOWN) {
      return "its engine has labelled it as done with";
    }
    return owner
        + switch (state) {
          case GONE -> " no longer exists";
          case SUPERSEDED -> " has started a later attempt";
          default -> " " + state;
        };
  }

  boolean ended() {
    return state.ended();
  }

  Optional<Finding> finding() {
    if (!state.ended() || !roles.workRemains()) {
      return Optional.empty();
    }
    boolean startedTooLate =
        WaitingCondition.all(pod).anyMatch(timer -> timer.cause() == Cause.OWNER_ENDED);
    if (safeToDelete() || (state.gaveUp() && (!roles.workStarted() || startedTooLate))) {
      return finding(Cause.OWNER_ENDED, "the owner ended before the work started");
    } else if (state == OwnerState.FAILED) {
      return finding(Cause.OWNER_FAILED, "the work is running although its owner has failed");
    }
    return state.gaveUp()
        ? finding(Cause.ABANDONED, "the work is running although its engine has given it up")
        : finding(Cause.OWNER_SUCCEEDED, "the pod has outlived its owner");
  }

  private Optional<Finding> finding(Cause cause, String summary) {
    return Optional.of(new Finding(cause, summary, describe(), null));
  }

  /** Whether deleting the pod can neither lose logs nor interrupt running work. */
  boolean safeToDelete() {
    if (pod.containers().stream().anyMatch(container -> container.state().starts() > 0)) {
      return false;
    } else if (pod.node().isEmpty()) {
      return state.gaveUp();
    }
    return StartFailure.of(snapshot, roles)
        .filter(failure ->
            state.gaveUp()
                || (!failure.cause().mayHeal()
                    && RecoveryCheck.of(snapshot, failure.cause(), failure.subject(), now)
                        .isEmpty()))
        .isPresent();
  }

  /**
   * Returns how long to wait for a start error from a new pod whose containers are all still being
   * created.
   */
  Instant firstAttemptEnds() {
    boolean noStatusYet =
        !safeToDelete()
            && pod.containers().stream().allMatch(container -> container.state().preparing());
    return noStatusYet
        ? requireNonNullElse(pod.started(), pod.created()).plus(FIRST_ATTEMPT)
        : Instant.MIN;
  }
}
