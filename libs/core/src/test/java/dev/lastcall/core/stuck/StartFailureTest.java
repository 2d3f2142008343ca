package dev.lastcall.core.stuck;

import static dev.lastcall.core.PodFixture.RULES;
import static dev.lastcall.core.PodFixture.START;
import static dev.lastcall.core.PodFixture.running;
import static dev.lastcall.core.PodFixture.waiting;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lastcall.core.PodFixture;
import dev.lastcall.core.decision.Decider;
import dev.lastcall.core.pod.Container;
import dev.lastcall.core.pod.Names;
import dev.lastcall.core.pod.Owner;
import dev.lastcall.core.pod.PodEvent;
import dev.lastcall.core.rules.Cause;
import dev.lastcall.core.rules.Rules;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

class StartFailureTest {
  private static final String NOT_FOUND = "failed to resolve reference \"r/x:1\": r/x:1: not found";
  private static final String NO_SECRET =
      "MountVolume.SetUp failed for volume \"db\" : secret \"db\" not found";

  private static PodFixture pulling() {
    return new PodFixture().with("main", waiting("ErrImagePull", NOT_FOUND));
  }

  private static PodFixture noted(
      PodFixture pod, PodEvent.Kind kind, String container, String message, int seconds) {
    return pod.but(
        _ -> pod.events.add(new PodEvent(kind, container, message, START.plusSeconds(seconds))));
  }

  private static PodFixture mounting(String message) {
    return noted(
        new PodFixture().with("main", waiting("ContainerCreating", "")),
        PodEvent.Kind.MOUNT_FAILED,
        "",
        message,
        0);
  }

  @ParameterizedTest
  @CsvFileSource(resources = "/start-errors.txt", delimiter = '|', quoteCharacter = '~')
  void theKubeletsWordsGiveTheCause(String cause, String reason, String message) {
    List<PodFixture> pods =
        reason.equals("FailedMount")
            ? List.of(mounting(message))
            : List.of(
                new PodFixture().with("main", waiting(reason, message)),
                new PodFixture()
                    .with(
                        "init",
                        waiting(reason, message),
                        fixture -> fixture.kind = Container.Kind.INIT)
                    .with("main", waiting("PodInitializing", "")));
    assertThat(pods)
        .allSatisfy(pod -> assertThat(pod.decide(0).plan().reason()).hasToString(cause));
  }

  @Test
  void timeCountsFromTheMarkAndSurvivesABackOffThatGivesNoCause() {
    PodFixture pod = pulling();
    assertThat(pod.next(1000)).isEqualTo("mark ImageNotFound");
    pod.marked(RULES, 1000)
        .with("main", waiting("ImagePullBackOff", "Back-off pulling image \"r/x:1\""));
    assertThat(pod.next(1299)).isEqualTo("warn ImageNotFound");
    assertThat(pod.next(1300)).isEqualTo("fail ImageNotFound");
    assertThat(pod.decide(1300).plan().finding()).contains(NOT_FOUND);
  }

  @Test
  void progressStartsTheTimeAfresh() {
    Consumer<PodFixture.ContainerFixture> init = fixture -> fixture.kind = Container.Kind.INIT;
    PodFixture pod =
        new PodFixture()
            .with("init", waiting("ErrImagePull", NOT_FOUND), init)
            .with("main", waiting("PodInitializing", ""))
            .marked(RULES, 0);
    assertThat(pod.with("init", running()).next(400)).isEqualTo("unmark Recovered");
    assertThat(
            pod.with("init", PodFixture.exited(0))
                .with("main", waiting("ErrImagePull", NOT_FOUND))
                .next(400))
        .isEqualTo("mark ImageNotFound");
  }

  @Test
  void aFailedMountOutlivesItsEventButNotAPull() {
    PodFixture pod = mounting(NO_SECRET).marked(RULES, 0);
    pod.events.clear();
    assertThat(pod.next(200)).isEqualTo("warn SecretMissing");
    assertThat(noted(pod, PodEvent.Kind.MOUNT_FAILED, "", NO_SECRET, 250).next(300))
        .isEqualTo("fail SecretMissing");
    assertThat(noted(pod, PodEvent.Kind.PULLING, "main", "", 260).next(300))
        .isEqualTo("unmark Recovered");
  }

  @Test
  void aMountThatHasStoppedFailingIsNotActedOn() {
    assertThat(mounting(NO_SECRET).marked(RULES, 0).next(300)).isEqualTo("none Unconfirmed");
  }

  @Test
  void anOldNetworkFailureDoesNotHideAMissingSecret() {
    assertThat(
            noted(mounting(NO_SECRET), PodEvent.Kind.SANDBOX_FAILED, "", "not ready", -5).next(0))
        .isEqualTo("mark SecretMissing");
    assertThat(noted(mounting(NO_SECRET), PodEvent.Kind.SANDBOX_FAILED, "", "not ready", 5).next(9))
        .isEqualTo("mark SandboxNotReady");
  }

  @Test
  void aPullOfAnImageThatIsAlreadyThereIsNotWaitedForLong() {
    PodFixture pod =
        new PodFixture()
            .with("main", waiting("CreateContainerConfigError", "secret \"db\" not found"))
            .marked(RULES, 0);
    assertThat(noted(pod, PodEvent.Kind.PULLING, "main", "", 290).next(300))
        .isEqualTo("none Pulling");
    assertThat(pod.next(350)).isEqualTo("fail SecretMissing");
  }

  @Test
  void aGraceThatCannotBeReadNeverShortensTheWait() {
    Rules low = PodFixture.rules("ceilings: {stuckGrace: 1m}");
    assertThat(pulling().annotated(Names.STUCK_GRACE, "2hh").decide(low, 0).plan().until())
        .isEqualTo(START.plusSeconds(300));
  }

  @Test
  void aRetryThatIsStillPullingIsWaitedFor() {
    PodFixture pod = noted(pulling().marked(RULES, 0), PodEvent.Kind.FAILED, "main", "", 100);
    assertThat(noted(pod, PodEvent.Kind.PULLING, "main", "", 290).next(300))
        .isEqualTo("none Pulling");
    assertThat(noted(pod, PodEvent.Kind.FAILED, "main", "", 301).next(302))
        .isEqualTo("fail ImageNotFound");
  }

  @Test
  void aPullOfAnImageVolumeIsWaitedForAndCountsAgainstItsOwnRegistry() {
    PodFixture pod =
        new PodFixture()
            .with(
                "main",
                waiting(
                    "ErrImagePull",
                    "failed to resolve reference \"models.example/llm:1\": not found"))
            .marked(RULES, 0);
    assertThat(
            OutageDetector.FailureSample.of(
                    pod.snapshot().pod(), Decider.startFailure(pod.snapshot(), RULES).orElseThrow())
                .orElseThrow()
                .registry())
        .isEqualTo("models.example");
    noted(pod, PodEvent.Kind.FAILED, "main", "", 100);
    assertThat(noted(pod, PodEvent.Kind.PULLING, "", "", 290).next(9999)).isEqualTo("none Pulling");
    assertThat(noted(pod, PodEvent.Kind.FAILED, "", "", 301).next(302))
        .isEqualTo("fail ImageNotFound");
  }

  @Test
  void aWarningComesAfterThirtySecondsOrHalfOfAShortGrace() {
    PodFixture pod = pulling().marked(RULES, 0);
    assertThat(pod.next(29)).isEqualTo("none ImageNotFound");
    assertThat(pod.decide(29).wake()).isEqualTo(START.plusSeconds(30));
    assertThat(pod.next(30)).isEqualTo("warn ImageNotFound");
    assertThat(pod.annotated(Names.STUCK_GRACE, "10s").next(5)).isEqualTo("warn ImageNotFound");
  }

  @Test
  void flyteIsGivenTimeToFailAMalformedImageItself() {
    PodFixture pod = new PodFixture().with("main", waiting("InvalidImageName", "x"));
    assertThat(pod.next(0)).isEqualTo("fail InvalidImageName");
    pod.owner = Owner.controller("flyte.lyft.com/v1alpha1", "flyteworkflow", "run", "uid");
    assertThat(pod.marked(RULES, 0).next(299)).isEqualTo("warn InvalidImageName");
    assertThat(pod.next(300)).isEqualTo("fail InvalidImageName");
  }

  @Test
  void whatMayHealIsNeverFailedWhateverTheGrace() {
    PodFixture pod =
        new PodFixture()
            .with("main", waiting("ErrImagePull", "pull QPS exceeded"))
            .annotated(Names.STUCK_GRACE, "1s");
    assertThat(pod.marked(RULES, 0).next(1_000_000)).isEqualTo("warn PullInterrupted");
  }

  @Test
  void anOutageSuspendsTheClockAndItsEndRestartsIt() {
    PodFixture pod = pulling().marked(RULES, 0).but(p -> p.outage = "ImageNotFound at r");
    assertThat(pod.next(400)).isEqualTo("mark Outage");
    assertThat(pod.marked(RULES, 400).next(7599)).isEqualTo("warn Outage");
    assertThat(pod.next(7600)).isEqualTo("fail ImageNotFound");
    assertThat(pod.but(p -> p.outage = "").next(5000)).isEqualTo("mark ImageNotFound");
    assertThat(pod.marked(RULES, 5000).next(5299)).isEqualTo("warn ImageNotFound");
  }

  @Test
  void anOutageTakesManyOwnersAndNoLaterPull() {
    OutageDetector outages = new OutageDetector(10);
    IntFunction<OutageDetector.FailureSample> byOwner =
        owner ->
            new OutageDetector.FailureSample(
                Cause.PULL_DENIED, "r.example", "owner-" + owner, "typo-" + owner, START);
    assertThat(
            outages.among(IntStream.range(0, 1000).map(pod -> pod % 9).mapToObj(byOwner).toList()))
        .isEmpty();
    assertThat(
            outages.among(
                IntStream.range(0, 99)
                    .mapToObj(run ->
                        new OutageDetector.FailureSample(
                            Cause.SECRET_MISSING, "", "run-" + run, "typo", START))
                    .toList()))
        .isEmpty();
    List<OutageDetector.FailureSample> ten = IntStream.range(0, 10).mapToObj(byOwner).toList();
    outages.add(new PodEvent(PodEvent.Kind.PULLED, "c", "other.example/x", START.plusSeconds(5)));
    outages.add(new PodEvent(PodEvent.Kind.PULLED, "c", "", START.plusSeconds(5)));
    assertThat(outages.among(ten)).containsExactly("PullDenied at r.example");
    outages.add(new PodEvent(PodEvent.Kind.PULLED, "c", "r.example/x", START.plusSeconds(5)));
    assertThat(outages.among(ten)).isEmpty();

    // Only so many registries are remembered.
    IntStream.range(0, 1000)
        .forEach(
            i -> outages.add(new PodEvent(PodEvent.Kind.PULLED, "c", i + ".example/x", START)));
    assertThat(outages.among(ten)).containsExactly("PullDenied at r.example");
  }
}
