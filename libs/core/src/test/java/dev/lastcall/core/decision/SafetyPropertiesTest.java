package dev.lastcall.core.decision;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lastcall.core.PodFixture;
import dev.lastcall.core.pod.Names;
import dev.lastcall.core.pod.Phase;
import dev.lastcall.core.pod.State;
import dev.lastcall.core.record.RecordFormatter;
import dev.lastcall.core.record.Records;
import dev.lastcall.core.record.Role;
import dev.lastcall.core.record.Step;
import dev.lastcall.core.rules.Cause;
import dev.lastcall.core.sidecar.ClassifiedContainer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.statistics.Statistics;

/**
 * Each pod is made knowing which containers are its work, so the checks do not rest on Lastcall's
 * own view.
 */
class SafetyPropertiesTest {
  private static final Set<Step> ENDING =
      EnumSet.of(Step.WARN, Step.QUIT, Step.EXEC, Step.LATCH, Step.SWAP, Step.CONCLUDE);

  record Made(PodFixture pod, Set<String> work, long seed) {
    boolean workIsOver() {
      return work.stream()
          .map(name -> pod.fixtures.get(name).state)
          .allMatch(state ->
              state.terminated() && (state.exitCode() == 0 || pod.restartPolicy.equals("Never")));
    }

    Phase result() {
      // Only injection shows the stranger to be a sidecar, so a failure of its own counts.
      boolean strangerFailed =
          pod.restartPolicy.equals("Never")
              && pod.fixtures.containsKey("stranger")
              && pod.fixtures.get("stranger").state.failed();
      return strangerFailed || work.stream().anyMatch(name -> pod.fixtures.get(name).state.failed())
          ? Phase.FAILED
          : Phase.SUCCEEDED;
    }
  }

  @Provide
  Arbitrary<Made> pods() {
    return Arbitraries.longs().map(SafetyPropertiesTest::make);
  }

  @SafeVarargs
  private static <T> T any(Random random, T... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private static Made make(long seed) {
    Random random = new Random(seed);
    PodFixture pod = new PodFixture();
    pod.restartPolicy = any(random, "Never", "OnFailure");
    pod.owner = any(random, PodFixture.JOB, null);
    List<String> work = new ArrayList<>(List.of("main"));
    List<String> sidecars = new ArrayList<>();
    Stream.of("second", "flyte-copilot-uploader", "metrics-logger-and-collector")
        .filter(_ -> random.nextInt(4) == 0)
        .forEach(work::add);
    Stream.of(
            "istio-proxy",
            "otc-container",
            "vault-agent",
            "gke-gcsfuse-sidecar",
            "stranger",
            "named")
        .filter(_ -> random.nextInt(3) == 0)
        .forEach(sidecars::add);
    List<String> order = new ArrayList<>(Stream.concat(work.stream(), sidecars.stream()).toList());
    Collections.shuffle(order, random);
    for (String name : order) {
      State state =
          work.contains(name)
              ? any(
                  random,
                  PodFixture.exited(0),
                  PodFixture.exited(0),
                  PodFixture.exited(0),
                  PodFixture.exited(3),
                  PodFixture.running(),
                  PodFixture.waiting("CrashLoopBackOff", ""))
              : any(
                  random,
                  PodFixture.running(),
                  PodFixture.running(),
                  PodFixture.running(),
                  PodFixture.exited(0),
                  PodFixture.exited(143),
                  PodFixture.waiting("InvalidImageName", "x"));
      pod.with(
          name,
          state,
          fixture -> {
            fixture.injected |=
                Set.of("stranger", "vault-agent", "metrics-logger-and-collector").contains(name);
            fixture.preStop = random.nextInt(4) == 0;
          });
    }
    if (sidecars.contains("named")) {
      pod.annotated(any(random, Names.SIDECARS, "nrmitchi.com/sidecars"), "named");
    }
    return new Made(pod, Set.copyOf(work), seed);
  }

  @Property(seed = "20270101", tries = 3000)
  void noStepIsForWorkOrComesBeforeItsEnd(@ForAll("pods") Made made) {
    Verdict verdict = made.pod().decide(new Random(made.seed()).nextInt(100_000));
    Statistics.collect(verdict.step());
    Statistics.coverage(coverage ->
        List.of(Step.QUIT, Step.SWAP, Step.CONCLUDE)
            .forEach(step -> coverage.check(step).count(n -> n > 20)));
    if (verdict.hung().filter(hung -> hung.cause() == Cause.HELPER_AFTER_FAILURE).isPresent()) {
      // Only the helpers of work that has failed are ever stopped without an owner's end.
      assertThat(made.result()).isEqualTo(Phase.FAILED);
      assertThat(Stream.of("main", "second").filter(made.work()::contains))
          .allMatch(name -> made.pod().fixtures.get(name).state.terminated());
      assertThat(verdict.plan().containers()).doesNotContain("main", "second");
      return;
    }
    assertThat(verdict.plan().containers()).doesNotContainAnyElementsOf(made.work());
    assertThat(verdict.step())
        .isIn(
            made.workIsOver()
                ? Stream.concat(ENDING.stream(), Stream.of(Step.NONE)).toList()
                : List.of(Step.NONE, Step.WARN, Step.MARK));
  }

  @Property(seed = "20270102", tries = 3000)
  void aHungPodEndsWithItsWorksResultHoweverLateLastcallIs(@ForAll("pods") Made made) {
    ModelKubelet kubelet = new ModelKubelet(made.pod(), new Random(made.seed()));
    boolean hangs = made.workIsOver() && kubelet.ownVerdict() == Phase.RUNNING;
    Statistics.collect(hangs);
    Statistics.coverage(coverage -> coverage.check(true).percentage(share -> share > 20));
    if (hangs) {
      Phase result = made.result();
      assertThat(kubelet.runToTheEnd()).isEqualTo(result);
    }
  }

  @Property(seed = "20270103", tries = 1000)
  void noTextInAnAnnotationMakesWorkIntoASidecar(@ForAll("pods") Made made, @ForAll String text) {
    Random random = new Random(made.seed());
    String key = any(random, Names.MAIN, Names.LINGER, Names.STUCK_GRACE, Names.SKIP);
    String valid =
        switch (key) {
          case Names.MAIN -> String.join(any(random, ",", ", ", " "), made.work());
          case Names.SKIP -> any(random, "true", "false");
          default -> any(random, "0s", "90s", "1h");
        };
    made.pod().annotated(key, any(random, text, valid, valid + text));
    Verdict verdict = made.pod().decide(100_000);
    Statistics.collect(verdict.warnings().isEmpty());
    Statistics.coverage(coverage ->
        List.of(true, false)
            .forEach(understood -> coverage.check(understood).percentage(share -> share > 20)));
    assertThat(verdict.roles().in(Role.SIDECAR))
        .extracting(ClassifiedContainer::name)
        .doesNotContainAnyElementsOf(made.work());
    assertThat(
            RecordFormatter.of(
                    verdict.decision(
                        made.pod().snapshot(),
                        PodFixture.RULES,
                        1,
                        PodFixture.START,
                        PodFixture.START))
                .chars())
        .noneMatch(Character::isISOControl);
  }

  @Property(seed = "20270104", tries = 300)
  void aSnapshotSurvivesKafka(@ForAll("pods") Made made) throws Records.Unreadable {
    assertThat(Records.snapshot(Records.write(made.pod().snapshot())))
        .isEqualTo(made.pod().snapshot());
  }
}
