package dev.lastcall.actuator.step;

import dev.lastcall.core.decision.Plan;
import dev.lastcall.core.pod.Names;
import dev.lastcall.core.pod.Phase;
import dev.lastcall.core.rules.Cause;

/** Writes the phase Failed, with the cause. */
final class FailStep implements PodStep {
  @Override
  public StepResult run(StepContext context) {
    Plan plan = context.live().plan();
    String reason = plan.reason().toString();
    PodPatch patch =
        new PodPatch(context.live()).status("reason", reason).status("message", plan.finding());
    if (plan.reason() instanceof Cause cause && cause.cannotStart()) {
      patch.condition(context.condition(Names.STUCK, reason, plan.finding()));
    }
    return ConcludeStep.writePhase(context, patch, Phase.FAILED, reason);
  }
}
