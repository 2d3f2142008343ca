package dev.lastcall.core.decision;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lastcall.core.pod.Phase;
import dev.lastcall.core.record.Step;
import java.util.List;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.statistics.Statistics;

/** Lastcall ends nothing that somebody still wants. */
class WantedWorkPropertiesTest {
  @Provide
  Arbitrary<ModelTask> tasks() {
    return ModelTask.any();
  }

  /**
   * Its own owner has not failed, nor succeeded while the pod could not start or a helper needed
   * over 2 minutes; and it does start.
   */
  private static boolean isWanted(ModelTask task) {
    boolean slowHelper =
        task.engine() == ModelTask.Engine.KATIB
            && task.processes().stream()
                .anyMatch(each ->
                    each.guise() == ModelTask.Guise.CUSTOM_COLLECTOR && each.seconds() > 120);
    return task.ownership() != ModelTask.Ownership.FAILS
        && task.pullFailsUntil() != ModelTask.NEVER
        && !(task.ownership() == ModelTask.Ownership.SUCCEEDS
            && (task.pullFailsUntil() > 0 || slowHelper));
  }

  @Property(seed = "20270105", tries = 2500)
  void workThatTheKubeletWouldFinishRunsToItsEndAndKeepsItsResult(@ForAll("tasks") ModelTask task) {
    ModelRun run = new ModelRun(task);
    for (Step step : List.of(Step.QUIT, Step.SWAP, Step.CONCLUDE, Step.FAIL, Step.DELETE)) {
      Statistics.label(step.toString())
          .collect(run.steps.contains(step))
          .coverage(coverage -> coverage.check(true).count(count -> count > 10));
    }
    if (isWanted(task)) {
      assertThat(task.work()).allMatch(run::completed);
      boolean leftHanging =
          task.slip() != ModelTask.Slip.NONE && task.work().size() < task.processes().size();
      assertThat(run.phase).isEqualTo(leftHanging ? Phase.RUNNING : task.result());
    }
    if (run.steps.contains(Step.DELETE)) {
      assertThat(run.showedALog()).as("a deleted pod had a log").isFalse();
      assertThat(task.pullFailsUntil()).as("a deleted pod could start").isPositive();
    }
  }
}
