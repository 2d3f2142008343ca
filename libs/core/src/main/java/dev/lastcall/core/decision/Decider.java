package dev.lastcall.core.decision;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.lastcall.core.pod.Container;
import dev.lastcall.core.pod.Lists;
import dev.lastcall.core.pod.Names;
import dev.lastcall.core.pod.Phase;
import dev.lastcall.core.pod.Pod;
import dev.lastcall.core.pod.Snapshot;
import dev.lastcall.core.record.DecisionReason;
import dev.lastcall.core.record.Step;
import dev.lastcall.core.rules.Cause;
import dev.lastcall.core.rules.Expression;
import dev.lastcall.core.rules.Mode;
import dev.lastcall.core.rules.Rule;
import dev.lastcall.core.rules.Rules;
import dev.lastcall.core.rules.Settings;
import dev.lastcall.core.sidecar.ContainerRoles;
import dev.lastcall.core.sidecar.PodOverrides;
import dev.lastcall.core.sidecar.SidecarStopPlanner;
import dev.lastcall.core.stuck.StartFailure;
import dev.lastcall.core.stuck.WaitingCondition;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides what to do with a pod. The policy service, the actuator's gate and the CLI all call this
 * one function.
 */
public final class Decider {
  /**
   * Orders plans: real steps, dry-run steps, warnings, and then waits. Among equals, the earliest
   * that is worth a decision comes first.
   */
  private static final Comparator<Plan> URGENCY =
      Comparator.comparingInt(Decider::rank)
          .thenComparing(Plan::quiet)
          .thenComparing(plan -> requireNonNullElse(plan.until(), Instant.MAX));

  private final Snapshot snapshot;
  private final Rules rules;
  private final PodOverrides overrides;
  private final ContainerRoles roles;
  private final List<Diagnosis> diagnoses = new ArrayList<>();
  private final Set<String> ruleErrors = new LinkedHashSet<>();

  private Decider(Snapshot snapshot, Rules rules) {
    this.snapshot = snapshot;
    this.rules = rules;
    overrides = PodOverrides.of(snapshot, rules);
    roles = ContainerRoles.of(snapshot.pod(), overrides, rules);
  }

  public static Verdict decide(Snapshot snapshot, Rules rules, Instant now) {
    Decider decider = new Decider(snapshot, rules);
    Verdict verdict = decider.verdict(now);
    return verdict.step() == Step.CONCLUDE && !verdict.dryRun()
        ? verdict
        : decider.pendingConclude(now).orElse(verdict);
  }

  /** Returns why the pod cannot start, regardless of what the rules would do about it. */
  public static Optional<StartFailure> startFailure(Snapshot snapshot, Rules rules) {
    return isStarting(snapshot.pod())
        ? StartFailure.of(snapshot, ContainerRoles.of(snapshot, rules))
        : Optional.empty();
  }

  private static boolean isStarting(Pod pod) {
    return pod.active() && Lists.any(pod.containers(), container -> container.state().waiting());
  }

  private Verdict verdict(Instant now) {
    Optional<Plan> outOfScope = outOfScope();
    if (outOfScope.isPresent()) {
      return withoutRules(outOfScope.get());
    }
    StartFailure failure =
        isStarting(snapshot.pod()) ? StartFailure.of(snapshot, roles).orElse(null) : null;
    Plan plan =
        overrides.skip()
            ? Plan.nothing(
                DecisionReason.SKIPPED, "The pod or its namespace asks to be left alone.")
            : plan(failure, now);
    List<String> warnings = snapshot.pod().active() ? overrides.warnings() : List.of();
    Instant wake =
        diagnoses.stream()
            .flatMap(each ->
                Stream.concat(
                    Stream.ofNullable(each.plan().until()), changesAt(each).filter(now::isBefore)))
            .min(Comparator.naturalOrder())
            .orElse(null);
    return new Verdict(
        plan,
        wake,
        roles,
        List.copyOf(diagnoses),
        failure,
        overrides.observing(rules) || plan.dryRun(),
        warnings,
        List.copyOf(ruleErrors));
  }

  /** A pod that is being deleted counts as hung from the end of its grace period. */
  private static Stream<Instant> changesAt(Diagnosis diagnosis) {
    return Stream.concat(
        Stream.ofNullable(diagnosis.eventAt()),
        Stream.of(diagnosis.since()).filter(_ -> diagnosis.cause() == Cause.TERMINATING));
  }

  private Verdict withoutRules(Plan plan) {
    return new Verdict(plan, null, roles, List.of(), null, false, List.of(), List.of());
  }

  /**
   * Concludes a pod that already has the result label, even if an annotation, mode or rule now says
   * to leave it alone. The latch could otherwise keep it Running forever.
   */
  private Optional<Verdict> pendingConclude(Instant now) {
    Settings settings = rules.settings();
    return SidecarStopPlanner.pendingConclude(roles, settings, now)
        .filter(_ -> !settings.dryRun() && settings.covers(snapshot.pod().namespace()))
        .map(stopStep ->
            Plan.of(
                Step.CONCLUDE,
                stopStep.reason(),
                "The pod has the label " + Names.RESULT + ", and " + stopStep.text() + "."))
        .map(this::withoutRules);
  }

  private Optional<Plan> outOfScope() {
    Pod pod = snapshot.pod();
    String why;
    if (!pod.restartPolicy().equals("Never") && !pod.restartPolicy().equals("OnFailure")) {
      why = "The pod does not run to completion: its restartPolicy is " + pod.restartPolicy() + ".";
    } else if (!rules.settings().covers(pod.namespace())) {
      why = "The settings leave out the namespace " + pod.namespace() + ".";
    } else if (overrides.mode() == Mode.OFF) {
      why = "The mode of the namespace " + pod.namespace() + " is off.";
    } else {
      return Optional.empty();
    }
    return Optional.of(Plan.nothing(DecisionReason.OUT_OF_SCOPE, why));
  }

  private Plan plan(@Nullable StartFailure failure, Instant now) {
    EndedOwner owner = new EndedOwner(snapshot, roles, now);
    List<Finding> findings = Findings.of(snapshot, roles, owner, failure);
    for (Finding finding : findings) {
      rule(finding.cause())
          .ifPresent(rule ->
              diagnoses.add(
                  new Planner(snapshot, roles, overrides, owner, rules, rule, finding)
                      .diagnose(now)));
    }
    // A pod that is starting, or draining after its conclude, is simply working or finished until
    // that takes too long.
    Stream<Plan> byRules =
        diagnoses.stream()
            .map(Diagnosis::plan)
            .filter(plan ->
                !(plan.quiet()
                    && (plan.reason() == Cause.NOT_STOPPED || plan.reason() == Cause.STARTING)));
    return Stream.concat(byRules, Stream.concat(unmark(findings).stream(), restore().stream()))
        .min(URGENCY)
        .orElseGet(() -> nothingToDo(findings));
  }

  /**
   * Clears a timer whose cause has gone, or whose rule no longer matches. A pod that has ended
   * keeps those of its earlier causes.
   */
  private Optional<Plan> unmark(List<Finding> findings) {
    return WaitingCondition.all(snapshot.pod())
        .filter(timer ->
            !overrides.observing(rules)
                && (snapshot.pod().active()
                    || Lists.any(findings, each -> each.cause() == timer.cause())))
        .filter(timer -> !Lists.any(diagnoses, each -> each.timerType().equals(timer.type())))
        .filter(timer ->
            !timer.type().equals(WaitingCondition.type(timer.cause()))
                || !Lists.any(findings, each -> each.cause() == timer.cause()))
        .findFirst()
        .map(Plan::unmark);
  }

  /**
   * Restores swapped images, because an admission controller might reject later updates of a pod
   * with a malformed image.
   */
  private Optional<Plan> restore() {
    Pod pod = snapshot.pod();
    List<String> swapped =
        pod.containers().stream()
            .filter(Container::swapped)
            .map(Container::name)
            .filter(name -> pod.stamp(Step.RESTORE, name).isEmpty())
            .toList();
    if (swapped.isEmpty() || !pod.stopped() || pod.deleteBy() != null) {
      return Optional.empty();
    }
    String message =
        "The pod has finished. Restoring the image of " + String.join(", ", swapped) + ".";
    Cause cause = pod.phase() == Phase.SUCCEEDED ? Cause.SUCCEEDED : Cause.FAILED;
    return Optional.of(
        new Plan(Step.RESTORE, swapped, cause, message, message, null, false, null, null));
  }

  private Optional<Rule> rule(Cause cause) {
    for (Rule rule : rules.rules()) {
      if (rule.match().selects(cause, snapshot) && expressionHolds(rule)) {
        return Optional.of(rule);
      }
    }
    return Optional.empty();
  }

  /**
   * If the expression fails, a rule that acts does not match and a rule that protects does, so that
   * an error never causes more pods to be acted on.
   */
  private boolean expressionHolds(Rule rule) {
    try {
      return rule.match().when() == null || rule.match().when().test(snapshot);
    } catch (Expression.Failure e) {
      ruleErrors.add("The expression of the rule " + rule.name() + " failed: " + e.getMessage());
      return !rule.action().acts();
    }
  }

  private Plan nothingToDo(List<Finding> findings) {
    if (findings.isEmpty()) {
      return Plan.nothing(
          DecisionReason.NO_WORK,
          "No container is known to be the work, so the pod is left alone.");
    }
    if (!findings.getFirst().cause().unfinished()) {
      return Plan.nothing(findings.getFirst().cause(), findings.getFirst().sentence());
    }
    String remaining =
        roles.needed().stream()
            .filter(container -> !container.done(snapshot.pod().restartPolicy()))
            .map(Container::name)
            .collect(joining(", "));
    return Plan.nothing(
        DecisionReason.WORKING,
        "The work has not ended: waiting for "
            + (remaining.isEmpty() ? "a restart" : remaining)
            + ".");
  }

  private static int rank(Plan plan) {
    if (plan.step() == Step.NONE) {
      return 5;
    } else if (plan.step() == Step.WARN) {
      return 4;
    }
    return (plan.dryRun() ? 2 : 0) + (plan.step().action() == Step.Action.WAIT ? 1 : 0);
  }
}
