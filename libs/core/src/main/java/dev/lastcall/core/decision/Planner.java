package dev.lastcall.core.decision;

import static com.google.common.collect.Comparators.max;
import static java.util.Objects.requireNonNullElse;

import dev.lastcall.core.pod.Pod;
import dev.lastcall.core.pod.Requests;
import dev.lastcall.core.pod.Snapshot;
import dev.lastcall.core.record.DecisionReason;
import dev.lastcall.core.record.Step;
import dev.lastcall.core.rules.Cause;
import dev.lastcall.core.rules.Reason;
import dev.lastcall.core.rules.Rule;
import dev.lastcall.core.rules.Rules;
import dev.lastcall.core.rules.StopMethod;
import dev.lastcall.core.sidecar.ClassifiedContainer;
import dev.lastcall.core.sidecar.ContainerRoles;
import dev.lastcall.core.sidecar.PodOverrides;
import dev.lastcall.core.sidecar.SidecarStopPlanner;
import dev.lastcall.core.sidecar.StopStep;
import dev.lastcall.core.stuck.RecoveryCheck;
import dev.lastcall.core.stuck.WaitingCondition;
import dev.lastcall.core.text.Text;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Applies one rule to one of a pod's causes. */
final class Planner {
  private final Snapshot snapshot;
  private final ContainerRoles roles;
  private final PodOverrides overrides;
  private final EndedOwner owner;
  private final Rules rules;
  private final Rule rule;
  private final Cause cause;
  private final Finding finding;
  private final CauseTimer timer;

  Planner(
      Snapshot snapshot,
      ContainerRoles roles,
      PodOverrides overrides,
      EndedOwner owner,
      Rules rules,
      Rule rule,
      Finding finding) {
    this.snapshot = snapshot;
    this.roles = roles;
    this.overrides = overrides;
    this.owner = owner;
    this.rules = rules;
    this.rule = rule;
    cause = finding.cause();
    // The advice on how to keep a pod makes no sense where nothing ends it.
    this.finding =
        cause.followsOwnersEnd() && !rule.action().acts()
            ? finding.withFix(Cause.OWNER_SUCCEEDED.fix())
            : finding;
    timer = new CauseTimer(snapshot, overrides, rules, rule, finding);
  }

  Diagnosis diagnose(Instant now) {
    Plan plan = plan(now);
    Instant since = timer.since().orElse(now);
    return new Diagnosis(
        cause,
        since,
        finding.fix(),
        plan,
        standing(plan, since, now),
        timer.needsCondition() ? timer.type() : "",
        timer.eventAt().orElse(null),
        overrides.observing(rules) || rule.dryRun());
  }

  private Standing standing(Plan plan, Instant since, Instant now) {
    if (cause == Cause.SUCCEEDED
        || cause == Cause.FAILED
        || (cause == Cause.NOT_STOPPED && plan.quiet())) {
      return Standing.FINISHED;
    } else if (rule.action() == Rule.Action.IGNORE) {
      return Standing.LEFT_OUT;
    } else if (cause == Cause.TERMINATING && !plan.step().ends()) {
      return now.isBefore(since) ? Standing.DUE_TO_BE_ENDED : Standing.REPORTED;
    } else if (rule.action().acts()) {
      boolean due =
          plan.step().ends() || plan.until() != null || plan.reason() == DecisionReason.FINISHING;
      return due ? Standing.DUE_TO_BE_ENDED : Standing.REPORTED;
    } else if (cause.queued()) {
      return Standing.QUEUED;
    }
    return (cause == Cause.UNFINISHED || cause == Cause.STARTING) && plan.quiet()
        ? Standing.WORKING
        : Standing.REPORTED;
  }

  private Plan plan(Instant now) {
    if (rule.action() == Rule.Action.IGNORE) {
      return plan(
          Step.NONE,
          DecisionReason.IGNORED,
          "The rule " + rule.name() + " ignores it.",
          true,
          null);
    } else if (cause == Cause.WORK_ENDED && rule.action() == Rule.Action.STOP_SIDECARS) {
      return stopSidecars(roles, rule.delay(), now);
    }
    Optional<Instant> since = timer.since();
    if (since.isEmpty() && timer.needsCondition() && !dueAtOnce(now)) {
      WaitingCondition started = timer.start(now);
      return waiting(max(started.since().plus(timer.delay()), notBefore())).withTimer(started);
    }
    return withEvent(after(since.orElse(now), now), now);
  }

  private boolean dueAtOnce(Instant now) {
    return rule.action().acts()
        && timer.delay().isZero()
        && !timer.everStarted()
        && !now.isBefore(notBefore());
  }

  /**
   * Healthy pods pass through many causes, so one with no condition has no decision until its Event
   * is due.
   */
  private Plan withEvent(Plan plan, Instant now) {
    Optional<Instant> due = timer.eventAt();
    if (due.isEmpty()
        || plan.step() != Step.NONE
        || !(plan.reason() == cause || plan.reason() == DecisionReason.OUTAGE)) {
      return plan;
    }
    boolean retrying =
        cause == Cause.INIT_CRASH_LOOP
            && RecoveryCheck.of(snapshot, cause, finding.subject(), now).isPresent();
    return now.isBefore(due.get()) || retrying
        ? plan.with(Step.NONE, !timer.needsCondition())
        : plan.with(Step.WARN, false);
  }

  private Plan stopSidecars(ContainerRoles among, @Nullable Duration ruleLinger, Instant now) {
    Function<ClassifiedContainer, Duration> linger =
        classified -> overrides.linger().over(requireNonNullElse(ruleLinger, classified.linger()));
    StopStep next = SidecarStopPlanner.next(among, rules.settings(), linger, now).orElse(null);
    if (next == null) {
      String text = "No sidecar is running, so the kubelet finishes the pod.";
      return plan(Step.NONE, DecisionReason.FINISHING, text, true, null);
    }
    boolean waitsForever = next.step() == Step.NONE && next.until() == null;
    return new Plan(
        waitsForever ? Step.WARN : next.step(),
        next.containers(),
        next.reason() == Cause.WORK_ENDED ? cause : next.reason(),
        finding.sentence(),
        finding.sentence() + " " + Text.capitalized(next.text()) + ".",
        rule,
        false,
        next.until(),
        null);
  }

  private Plan after(Instant since, Instant now) {
    Instant due = since.plus(timer.delay());
    // With a zero delay, do not wait just because the timestamp came from a clock that is ahead of
    // ours.
    boolean early = now.isBefore(due) && !timer.delay().isZero();
    if (!rule.action().acts()) {
      return early && rule.action() == Rule.Action.WAIT && finding.since() != null
          ? plan(Step.NONE, cause, "Lastcall waits.", true, due)
          : waiting(due);
    } else if (early || now.isBefore(notBefore())) {
      return waiting(early ? due : notBefore());
    } else if (rule.action() == Rule.Action.STOP_SIDECARS) {
      return stopSidecars(roles.withHelpersAsSidecars(), null, now);
    }
    return obstacle(now)
        .orElseGet(
            () -> plan(step(), cause, "Lastcall will " + describeAction() + " now.", false, null));
  }

  private Instant notBefore() {
    return cause == Cause.OWNER_ENDED ? owner.firstAttemptEnds() : Instant.MIN;
  }

  private Plan waiting(Instant due) {
    String fix = finding.fix().isEmpty() ? "" : finding.fix() + " ";
    if (rule.action() == Rule.Action.REPORT) {
      return plan(Step.NONE, cause, holds() + fix + "Lastcall only reports this.", false, null);
    } else if (rule.action() == Rule.Action.WAIT) {
      boolean routine =
          switch (cause) {
            case UNFINISHED, SUCCEEDED, FAILED, NOT_STOPPED -> true;
            case STARTING -> timer.delay().isZero();
            default -> false;
          };
      return plan(Step.NONE, cause, fix + "Lastcall waits.", routine, null);
    } else if (cause == Cause.NOT_STOPPED) {
      // NotStopped is normal for a concluded pod until its containers have exited.
      return plan(Step.NONE, cause, "Lastcall waits for it to drain.", true, due);
    } else if (timer.extendedByOutage()) {
      String text =
          "The pods of many unrelated owners show "
              + snapshot.outage()
              + ", so this looks like an outage.";
      return plan(
          Step.NONE,
          DecisionReason.OUTAGE,
          text + " Lastcall waits for its end, until " + due + " at most.",
          false,
          due);
    }
    String repeat =
        snapshot.sameFailureAt() != null
            ? "Another pod of its owner has failed in the same way. "
            : "";
    return plan(
        Step.NONE,
        cause,
        holds() + fix + repeat + "Lastcall will " + describeAction() + " at " + due + ".",
        false,
        due);
  }

  private String holds() {
    Pod pod = snapshot.pod();
    if (pod.phase().isFinal() || pod.requests().equals(Requests.NONE)) {
      return "";
    }
    return "The pod holds "
        + pod.requests().describe()
        + (pod.node().isEmpty() ? " of any quota. " : ". ");
  }

  private Optional<Plan> obstacle(Instant now) {
    Pod pod = snapshot.pod();
    boolean fails = step() == Step.FAIL || step() == Step.FAIL_JOB;
    Optional<RecoveryCheck> recovery =
        cause.stuck()
            ? RecoveryCheck.of(snapshot, cause, finding.subject(), now)
            : Optional.empty();
    if (recovery.isPresent()) {
      return recovery.map(each -> plan(Step.NONE, each.reason(), each.text(), false, each.until()));
    } else if (fails && !rules.settings().ways().contains(StopMethod.CONCLUDE)) {
      String text = "It cannot be failed, because conclude is switched off.";
      return Optional.of(plan(Step.WARN, DecisionReason.NO_WAY, text, false, null));
    } else if (step() == Step.FORCE_DELETE
        && pod.phase().isFinal()
        && !pod.finalizers().isEmpty()) {
      return Optional.of(
          plan(Step.WARN, cause, "Only their controllers can remove them.", false, null));
    }
    boolean stopped = pod.stopped() || cause == Cause.NOT_STOPPED;
    if (step() == Step.DELETE && pod.phase().isFinal() && !(stopped && resultSeen())) {
      String text =
          "It is kept until " + (stopped ? "its owner has seen the result." : "it has stopped.");
      return Optional.of(plan(Step.NONE, DecisionReason.RESULT_UNSEEN, text, false, null));
    }
    return Optional.empty();
  }

  private boolean resultSeen() {
    Pod pod = snapshot.pod();
    if (owner.ended()) {
      return true;
    }
    if (pod.owner() == null) {
      return roles.engines().stream()
          .allMatch(engine -> engine.endedOnPod().isEmpty() && engine.abandonedOnPod().isEmpty());
    }
    return roles.engines().stream()
        .anyMatch(engine ->
            engine.unseenFinalizer() != null
                && !pod.finalizers().contains(engine.unseenFinalizer()));
  }

  private Step step() {
    boolean ownedByJob = snapshot.pod().owner() != null && snapshot.pod().owner().isJob();
    return switch (rule.action()) {
      case DELETE -> cause == Cause.OWNER_ENDED && !owner.safeToDelete() ? Step.FAIL : Step.DELETE;
      case FORCE_DELETE -> Step.FORCE_DELETE;
      case FAIL_JOB -> ownedByJob ? Step.FAIL_JOB : Step.FAIL;
      case FAIL -> Step.FAIL;
      case IGNORE, WAIT, REPORT, STOP_SIDECARS -> Step.NONE;
    };
  }

  private String describeAction() {
    if (rule.action() == Rule.Action.STOP_SIDECARS) {
      return "stop the helper";
    }
    return step() == Step.FAIL_JOB ? "fail the pod and its Job" : step() + " the pod";
  }

  private Plan plan(
      Step step, Reason reason, String consequence, boolean quiet, @Nullable Instant until) {
    String sentence = finding.sentence();
    return new Plan(
        step, List.of(), reason, sentence, sentence + " " + consequence, rule, quiet, until, null);
  }
}
