package dev.lastcall.core.stuck;

import dev.lastcall.core.pod.Container;
import dev.lastcall.core.pod.PodEvent;
import dev.lastcall.core.pod.Snapshot;
import dev.lastcall.core.pod.State;
import dev.lastcall.core.record.DecisionReason;
import dev.lastcall.core.rules.Cause;
import dev.lastcall.core.rules.Reason;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A reason to keep waiting for a stuck pod after its delay has passed, because the problem may have
 * been fixed.
 *
 * @param until when this reason expires, if it does so without a new Event
 */
public record RecoveryCheck(Reason reason, String text, @Nullable Instant until) {
  /**
   * The time allowed for pulling an image that is already on the node. Event rate limiting often
   * drops the Pulled Event of such a pull.
   */
  private static final Duration REPEAT_PULL = Duration.ofMinutes(1);

  public static Optional<RecoveryCheck> of(
      Snapshot snapshot, Cause cause, Subject subject, Instant now) {
    if (subject.equals(Subject.POD)) {
      return cause == Cause.SANDBOX_NOT_READY
              || cause == Cause.CLAIM_MISSING
              || stillFails(snapshot, cause, now)
          ? Optional.empty()
          : Optional.of(
              new RecoveryCheck(
                  DecisionReason.UNCONFIRMED,
                  "No recent Event confirms this, so Lastcall waits for one.",
                  null));
    }
    if (snapshot.pod().containers().stream()
        .anyMatch(each -> each.name().equals(subject.container()) && each.state().running())) {
      return Optional.of(
          new RecoveryCheck(
              DecisionReason.RETRYING,
              "It is running again, so Lastcall waits for this attempt.",
              null));
    }
    return snapshot.pod().containers().stream()
        .filter(container -> container.state().waiting())
        // The Events of an image volume's pull name no container.
        .flatMap(container ->
            Stream.of(container.name(), "")
                .flatMap(about -> pulling(snapshot, container, about, now).stream()))
        .findFirst();
  }

  /**
   * Requires a recent FailedMount Event, because a mount that recovers posts no Event, and the pod
   * may then be waiting for another volume.
   */
  private static boolean stillFails(Snapshot snapshot, Cause cause, Instant now) {
    return StartFailure.events(snapshot, PodEvent.Kind.MOUNT_FAILED, "")
        .anyMatch(event ->
            KubeletMessageClassifier.ofMount(event.message()) == cause
                && event.at().plus(StartFailure.MOUNT_RETRY).isAfter(now));
  }

  /**
   * The kubelet does not update the status during a pull, so the failure in the status may be out
   * of date.
   */
  private static Optional<RecoveryCheck> pulling(
      Snapshot snapshot, Container container, String about, Instant now) {
    Instant began = StartFailure.lastTime(snapshot, PodEvent.Kind.PULLING, about);
    if (!began.isAfter(StartFailure.lastTime(snapshot, PodEvent.Kind.FAILED, about))) {
      return Optional.empty();
    }
    State state = container.state();
    boolean arrived = !began.isAfter(StartFailure.lastTime(snapshot, PodEvent.Kind.PULLED, about));
    Instant until =
        arrived || !(state.preparing() || KubeletMessageClassifier.isPullFailure(state))
            ? began.plus(REPEAT_PULL)
            : null;
    return until == null || now.isBefore(until)
        ? Optional.of(
            new RecoveryCheck(
                DecisionReason.PULLING,
                "A pull is under way, so Lastcall waits for its result.",
                until))
        : Optional.empty();
  }
}
