package dev.lastcall.policy;

import static java.util.Objects.requireNonNull;

import dev.lastcall.core.decision.Decider;
import dev.lastcall.core.decision.Verdict;
import dev.lastcall.core.pod.Condition;
import dev.lastcall.core.pod.Snapshot;
import dev.lastcall.core.record.Decision;
import dev.lastcall.core.record.DecisionReason;
import dev.lastcall.core.record.Records;
import dev.lastcall.core.record.Step;
import dev.lastcall.core.rules.Rules;
import dev.lastcall.core.time.Backoff;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decides for a pod, drops a duplicate decision, and schedules the retry of a step.
 *
 * @param decision null when it would only repeat the last, or nothing is wrong
 * @param next when to look again, if no snapshot comes first
 */
record DecisionTracker(
    Verdict verdict,
    @Nullable Decision decision,
    @Nullable DecisionState state,
    @Nullable Instant next) {

  static DecisionTracker of(
      Snapshot snapshot,
      @Nullable DecisionState state,
      Rules rules,
      Backoff retry,
      Instant observed,
      Instant now) {
    List<Condition> stored = state == null ? List.of() : state.dryRunTimers();
    Verdict verdict = Decider.decide(snapshot.withTimers(stored), rules, now);
    List<Condition> timers = stillDry(stored, verdict);
    if (timers.size() < stored.size()) {
      verdict = Decider.decide(snapshot.withTimers(timers), rules, now);
    }
    Instant until = verdict.wake();
    if (verdict.quiet()) {
      // The last decision of a pod should name its final phase, so none is published just before
      // it.
      boolean finishing = verdict.plan().reason() == DecisionReason.FINISHING;
      return state == null || finishing
          ? new DecisionTracker(verdict, null, state, until)
          : new DecisionTracker(
              verdict, verdict.decision(snapshot, rules, 1, observed, now), null, until);
    }
    String fingerprint = DecisionState.fingerprint(verdict);
    int attempt = 1;
    if (state != null && state.fingerprint().equals(fingerprint)) {
      Instant retryAt = state.retryAt();
      if (retryAt == null || now.isBefore(retryAt)) {
        return new DecisionTracker(
            verdict, null, state.with(timers, state.reported()), earlier(retryAt, until));
      }
      attempt = state.attempt() + 1;
    }
    String wait = verdict.plan().reason() + " until " + verdict.plan().until();
    boolean announced =
        state != null && verdict.step() == Step.NONE && state.announced().equals(wait);
    Decision decision =
        announced ? null : verdict.decision(snapshot, rules, attempt, observed, now);
    // A restore is last in the actuator's queue, so it is given longer.
    Duration patience = retry.after(verdict.step() == Step.RESTORE ? attempt + 3 : attempt);
    Instant retryAt = verdict.step().showsUp() && !verdict.dryRun() ? now.plus(patience) : null;
    if (verdict.dryRun() && verdict.step() == Step.MARK) {
      Condition started = requireNonNull(verdict.plan().timer()).stamp();
      timers.removeIf(timer -> timer.type().equals(started.type()));
      timers.add(started);
      // No snapshot will show the timer.
      until = now;
    }
    DecisionState next =
        new DecisionState(
            Records.SCHEMA_VERSION,
            fingerprint,
            verdict.step() == Step.MARK ? wait : "",
            attempt,
            retryAt,
            timers,
            null);
    return new DecisionTracker(verdict, decision, next, earlier(retryAt, until));
  }

  /** A timer of a dry run must never count for a real step. */
  private static List<Condition> stillDry(List<Condition> timers, Verdict verdict) {
    List<Condition> kept = new ArrayList<>(timers);
    kept.removeIf(timer ->
        verdict.diagnoses().stream()
            .noneMatch(each -> each.dryRun() && each.timerType().equals(timer.type())));
    return kept;
  }

  private static @Nullable Instant earlier(@Nullable Instant one, @Nullable Instant other) {
    return one == null || (other != null && other.isBefore(one)) ? other : one;
  }
}
