package dev.lastcall.core.decision;

import static java.util.Objects.requireNonNull;

import dev.lastcall.core.pod.Pod;
import dev.lastcall.core.pod.Snapshot;
import dev.lastcall.core.record.Decision;
import dev.lastcall.core.record.DecisionReason;
import dev.lastcall.core.record.Hang;
import dev.lastcall.core.record.Records;
import dev.lastcall.core.record.Step;
import dev.lastcall.core.rules.Cause;
import dev.lastcall.core.rules.Rules;
import dev.lastcall.core.sidecar.ContainerRoles;
import dev.lastcall.core.stuck.StartFailure;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The result of {@link Decider#decide}.
 *
 * @param wake when to evaluate the pod again: the earliest end of a wait in any plan, not only the
 *     chosen one
 * @param diagnoses one for each of the pod's causes that has a rule
 * @param startFailure why the pod cannot start, whatever the rules make of that
 * @param dryRun the step is to be recorded and not taken
 * @param warnings problems with the pod's or the namespace's annotations and labels
 * @param ruleErrors rules whose expression failed for this pod
 */
public record Verdict(
    Plan plan,
    @Nullable Instant wake,
    ContainerRoles roles,
    List<Diagnosis> diagnoses,
    @Nullable StartFailure startFailure,
    boolean dryRun,
    List<String> warnings,
    List<String> ruleErrors) {
  /**
   * Every step also reports the warnings, so {@link Step#WARN} is needed only if there is no other
   * step.
   */
  public Step step() {
    return plan.step() == Step.NONE && !warnings.isEmpty() ? Step.WARN : plan.step();
  }

  /** Nothing is wrong, so no decision is published for it. */
  public boolean quiet() {
    return plan.quiet() && warnings.isEmpty() && ruleErrors.isEmpty();
  }

  public Standing standing() {
    Pod pod = roles.pod();
    if (plan.step() == Step.CONCLUDE) {
      return Standing.DUE_TO_BE_ENDED;
    }
    boolean leftOut =
        plan.reason() == DecisionReason.OUT_OF_SCOPE
            || plan.reason() == DecisionReason.SKIPPED
            || !roles.hasWork();
    return diagnoses.stream()
        .map(Diagnosis::standing)
        .min(Comparator.naturalOrder())
        .orElse(
            pod.phase().isFinal()
                ? Standing.FINISHED
                : leftOut ? Standing.LEFT_OUT : Standing.WORKING);
  }

  /** The cause that best explains why the pod is hung, if it is. */
  public Optional<Diagnosis> hung() {
    return diagnoses.stream()
        .filter(Diagnosis::hung)
        .min(
            Comparator.comparing((Diagnosis each) -> !each.plan().step().ends())
                .thenComparing(Diagnosis::standing));
  }

  /** The plan that will end the pod first, if nothing changes. */
  public Optional<Plan> ending() {
    return diagnoses.stream()
        .map(Diagnosis::plan)
        .filter(each -> each.rule() != null && each.rule().action().acts())
        .filter(each ->
            each.step().ends()
                || (each.until() != null && !(each.quiet() && each.reason() == Cause.NOT_STOPPED)))
        .min(
            Comparator.comparing(Plan::dryRun)
                .thenComparing(
                    each -> each.step().ends() ? Instant.MIN : requireNonNull(each.until())));
  }

  /**
   * For the records of a step that reports or ends a hung pod. A pod that is ended for its age was
   * not hung before.
   */
  public @Nullable Hang hang(Instant now) {
    return hung()
        .filter(_ -> plan.step() == Step.WARN || plan.step().ends())
        .map(each ->
            Hang.of(
                roles.pod(), each.cause(), each.cause() == Cause.UNFINISHED ? now : each.since()))
        .orElse(null);
  }

  public String ruleName() {
    return plan.rule() == null ? "" : plan.rule().name();
  }

  public Decision decision(
      Snapshot snapshot, Rules rules, int attempt, Instant observed, Instant now) {
    Pod pod = snapshot.pod();
    return new Decision(
        Records.SCHEMA_VERSION,
        now,
        pod.uid(),
        pod.namespace(),
        pod.name(),
        pod.owner(),
        step().action(),
        step(),
        plan.containers(),
        plan.reason().toString(),
        plan.message(),
        ruleName(),
        rules.version(),
        roles.evidence(),
        plan.until(),
        snapshot.outage(),
        Stream.concat(warnings.stream(), ruleErrors.stream()).toList(),
        dryRun,
        attempt,
        observed,
        hang(now));
  }
}
