package dev.lastcall.core.decision;

import static dev.lastcall.core.PodFixture.RULES;
import static dev.lastcall.core.PodFixture.START;
import static dev.lastcall.core.PodFixture.exited;
import static dev.lastcall.core.PodFixture.running;
import static dev.lastcall.core.PodFixture.waiting;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lastcall.core.PodFixture;
import dev.lastcall.core.pod.Condition;
import dev.lastcall.core.pod.Container;
import dev.lastcall.core.pod.Names;
import dev.lastcall.core.pod.OwnerState;
import dev.lastcall.core.pod.State;
import dev.lastcall.core.record.Role;
import dev.lastcall.core.record.Step;
import dev.lastcall.core.rules.Cause;
import dev.lastcall.core.sidecar.ClassifiedContainer;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.statistics.Statistics;

/**
 * No unfinished pod hangs in silence. What each standing claims is checked against the pod itself.
 */
class StandingPropertiesTest {
  private static final int A_WEEK = 7 * 86_400;

  private static final List<State> STATES =
      List.of(
          running(),
          running(),
          running(),
          exited(0),
          exited(0),
          exited(1),
          PodFixture.UNREPORTED,
          waiting("ErrImagePull", "x: not found"),
          waiting("ErrImagePull", "pull QPS exceeded"),
          waiting("CreateContainerError", "something new"),
          new State(State.Status.WAITING, "CrashLoopBackOff", "", 0, null, 4));

  private static final List<Map<String, String>> ENGINES =
      List.of(
          Map.of(),
          Map.of(),
          Map.of("workflows.argoproj.io/workflow", "wf"),
          Map.of("dag_id", "d", "task_id", "t"),
          Map.of("dag_id", "d", "task_id", "t", "already_checked", "True"),
          Map.of("jenkins", "slave"),
          Map.of("katib.kubeflow.org/trial", "t"));

  private static <T> T any(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static PodFixture make(Random random) {
    PodFixture pod = new PodFixture();
    pod.restartPolicy =
        any(random, List.of("Never", "Never", "OnFailure", "OnFailure", "OnFailure", "Always"));
    pod.labels.putAll(any(random, ENGINES));
    if (random.nextBoolean()) {
      pod.owner = PodFixture.JOB;
      pod.ownerState =
          random.nextBoolean() ? OwnerState.ACTIVE : any(random, List.of(OwnerState.values()));
    }
    boolean unscheduled = random.nextInt(8) == 0;
    boolean initializing = !unscheduled && random.nextInt(5) == 0;
    if (unscheduled) {
      pod.node = "";
      Stream.of("Insufficient cpu", "persistentvolumeclaim \"x\" not found")
          .filter(_ -> random.nextBoolean())
          .forEach(why ->
              pod.stamped(new Condition(Condition.SCHEDULED, false, "Unschedulable", why, START)));
    } else if (initializing) {
      Container.Kind kind =
          any(random, List.of(Container.Kind.INIT, Container.Kind.NATIVE_SIDECAR));
      pod.with("init", any(random, STATES), each -> each.kind = kind);
    }
    for (String name :
        List.of("main", "jnlp", "second", "wait", "airflow-xcom-sidecar", "istio-proxy")) {
      if (name.equals("main") || random.nextInt(4) == 0) {
        pod.with(
            name,
            unscheduled || initializing ? waiting("PodInitializing", "") : any(random, STATES));
      }
    }
    pod.deleteBy = random.nextInt(15) == 0 ? START : null;
    return random.nextInt(15) == 0 ? pod.annotated(Names.SKIP, "true") : pod;
  }

  /** Nothing changes but the time, and Lastcall's timers. */
  private static Verdict afterAWeek(PodFixture pod) {
    for (int timers = 0; timers < 5 && pod.decide(0).step() == Step.MARK; timers++) {
      pod.marked(RULES, 0);
    }
    return pod.decide(A_WEEK);
  }

  @Property(seed = "20270106", tries = 6000)
  void anUnfinishedPodIsWorkingQueuedEndedReportedOrLeftOutOnPurpose(@ForAll long seed) {
    PodFixture pod = make(new Random(seed));
    Verdict verdict = afterAWeek(pod);
    Statistics.collect(verdict.standing());
    Statistics.coverage(coverage ->
        EnumSet.complementOf(EnumSet.of(Standing.FINISHED))
            .forEach(each -> coverage.check(each).count(count -> count > 30)));

    List<State> work =
        verdict.roles().in(Role.WORK).stream().map(ClassifiedContainer::state).toList();
    assertThat(verdict.standing()).isNotEqualTo(Standing.FINISHED);
    switch (verdict.standing()) {
      case WORKING -> {
        assertThat(work)
            .as("%s", pod)
            .anyMatch(state ->
                state.running()
                    || state.preparing()
                    || state.starts() > 1
                    || state.reason().equals("CrashLoopBackOff")
                    || (state.failed() && pod.restartPolicy.equals("OnFailure")));
        assertThat(work)
            .as("%s", pod)
            .anyMatch(state -> state.starts() > 0)
            .noneMatch(state -> !state.message().isEmpty());
        assertThat(
                pod.ownerState.ended()
                    || pod.deleteBy != null
                    || (pod.owner == null && pod.labels.containsKey("already_checked")))
            .as("%s", pod)
            .isFalse();
      }
      case QUEUED ->
          assertThat(pod.conditions.get(Condition.SCHEDULED).message())
              .isEqualTo("Insufficient cpu");
      case DUE_TO_BE_ENDED -> {
        boolean kubeletEndsIt =
            pod.fixtures.values().stream().allMatch(each -> each.state.terminated());
        assertThat(verdict.step().ends() || kubeletEndsIt).as("%s", pod).isTrue();
      }
      case REPORTED -> {
        Diagnosis hung = verdict.hung().orElseThrow();
        assertThat(hung.fix()).as("%s", pod).isNotEmpty();
        assertThat(verdict.step())
            .as("%s", pod)
            .isEqualTo(
                verdict.diagnoses().stream()
                        .filter(Diagnosis::hung)
                        .allMatch(each -> each.cause() == Cause.STARTING)
                    ? Step.NONE
                    : Step.WARN);
      }
      case LEFT_OUT, FINISHED ->
          assertThat(pod.restartPolicy.equals("Always") || pod.annotations.containsKey(Names.SKIP))
              .as("%s", pod)
              .isTrue();
    }
  }
}
