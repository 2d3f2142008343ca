package dev.lastcall.core.decision;

import static com.google.common.collect.Comparators.max;
import static com.google.common.collect.Comparators.min;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.lastcall.core.pod.Snapshot;
import dev.lastcall.core.rules.Cause;
import dev.lastcall.core.rules.Rule;
import dev.lastcall.core.rules.Rules;
import dev.lastcall.core.sidecar.PodOverrides;
import dev.lastcall.core.stuck.WaitingCondition;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.stream.Stream;

/** The timing of one rule for one of a pod's causes: its start, its delay and its Event. */
final class CauseTimer {
  /**
   * Many start errors clear within this time and need no warning. For example, Spark creates a pod
   * before its ConfigMap.
   */
  private static final Duration WARNING_DELAY = Duration.ofSeconds(30);

  private static final Duration REPORT_DELAY = Duration.ofMinutes(5);

  /**
   * A repeated failure's wait is at least this fraction of the time since the first, so that an
   * owner which retries for ever slows down.
   */
  private static final int REPEAT_DIVISOR = 8;

  private final Snapshot snapshot;
  private final PodOverrides overrides;
  private final Rules rules;
  private final Rule rule;
  private final Finding finding;
  private final Cause cause;

  CauseTimer(Snapshot snapshot, PodOverrides overrides, Rules rules, Rule rule, Finding finding) {
    this.snapshot = snapshot;
    this.overrides = overrides;
    this.rules = rules;
    this.rule = rule;
    this.finding = finding;
    cause = finding.cause();
  }

  /** Whether the start must be written to the pod, because Kubernetes does not record it. */
  boolean needsCondition() {
    return (finding.since() == null || rule.since() == Rule.Since.WHEN)
        && rule.action() != Rule.Action.IGNORE
        && (rule.action() != Rule.Action.WAIT || cause.stuck());
  }

  String type() {
    return rule.since() == Rule.Since.WHEN || rule.dryRun()
        ? WaitingCondition.type(cause, rule.name())
        : WaitingCondition.type(cause);
  }

  /** Empty while the condition is yet to be written. */
  Optional<Instant> since() {
    if (!needsCondition()) {
      return Optional.ofNullable(finding.since());
    }
    return conditions()
        .filter(timer -> timer.outage() == extendedByOutage())
        .map(WaitingCondition::since)
        .findFirst();
  }

  boolean everStarted() {
    return conditions().findAny().isPresent();
  }

  private Stream<WaitingCondition> conditions() {
    return WaitingCondition.all(snapshot.pod())
        .filter(timer ->
            timer.type().equals(type())
                && timer.cause() == cause
                && timer.subject().equals(finding.subject().key()));
  }

  /**
   * A condition's timestamp has whole seconds. It is rounded up, so that the wait is never
   * shortened.
   */
  WaitingCondition start(Instant now) {
    Instant since = now.plusMillis(999).truncatedTo(ChronoUnit.SECONDS);
    return new WaitingCondition(
        type(), cause, extendedByOutage(), finding.subject().key(), finding.detail(), since);
  }

  boolean extendedByOutage() {
    return cause.stuck() && rule.action().acts() && !snapshot.outage().isEmpty();
  }

  Duration delay() {
    boolean reports = rule.action() == Rule.Action.REPORT;
    Duration delay = requireNonNullElse(rule.delay(), reports ? REPORT_DELAY : Duration.ZERO);
    if (reports
        || (rule.action().acts() && (cause.cannotStart() || cause == Cause.HELPER_AFTER_FAILURE))) {
      delay = overrides.stuckGrace().over(delay);
    }
    return extendedByOutage()
        ? max(delay, rules.outageCeiling())
        : repeatDelay(delay).orElse(delay);
  }

  /**
   * A pod that asks for more than the rule gives is not hurried. With no delay to shorten, it keeps
   * an owner that replaces each pod at once out of a tight loop.
   */
  private Optional<Duration> repeatDelay(Duration delay) {
    Instant first = snapshot.sameFailureAt();
    if (first == null
        || rule.repeatDelay() == null
        || overrides.stuckGrace().onlyLengthens()
        || delay.compareTo(requireNonNull(rule.delay())) > 0) {
      return Optional.empty();
    }
    Duration grown =
        Duration.ofSeconds(
            Duration.between(first, snapshot.pod().created()).toSeconds() / REPEAT_DIVISOR);
    return Optional.of(min(max(rule.repeatDelay(), grown), delay.isZero() ? REPORT_DELAY : delay));
  }

  /**
   * When the Event is due. A cause that follows the owner's end gets it when its timer starts, if
   * its rule acts.
   */
  Optional<Instant> eventAt() {
    // An init container may be restarted while it waits for something else to start.
    Duration usual = cause.stuck() && cause != Cause.INIT_CRASH_LOOP ? WARNING_DELAY : REPORT_DELAY;
    Optional<Duration> wait =
        switch (rule.action()) {
          case IGNORE -> Optional.empty();
          case REPORT -> Optional.of(delay());
          case WAIT ->
              cause.stuck()
                  ? Optional.of(usual)
                  : Optional.of(delay()).filter(_ -> cause == Cause.TERMINATING);
          case STOP_SIDECARS, FAIL, FAIL_JOB, DELETE, FORCE_DELETE ->
              Optional.of(min(usual, delay().dividedBy(2)))
                  .filter(_ ->
                      cause.stuck()
                          || ((cause.helper() || cause.partial()) && !cause.followsOwnersEnd()));
        };
    return since().flatMap(since -> wait.map(since::plus));
  }
}
