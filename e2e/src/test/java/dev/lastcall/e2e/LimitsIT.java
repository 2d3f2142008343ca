package dev.lastcall.e2e;

import static dev.lastcall.e2e.cluster.Wait.holds;
import static dev.lastcall.e2e.cluster.Wait.within;
import static dev.lastcall.e2e.workload.Containers.proxy;
import static dev.lastcall.e2e.workload.Containers.sh;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lastcall.e2e.cluster.Cluster;
import dev.lastcall.e2e.cluster.ConcurrentTest;
import dev.lastcall.e2e.cluster.NeedsCluster;
import dev.lastcall.e2e.product.Product;
import dev.lastcall.e2e.workload.ArgoWorkflow;
import dev.lastcall.e2e.workload.Containers;
import dev.lastcall.e2e.workload.Images;
import dev.lastcall.e2e.workload.Injection;
import dev.lastcall.e2e.workload.Injector;
import dev.lastcall.e2e.workload.PodLife;
import dev.lastcall.e2e.workload.Scratch;
import dev.lastcall.e2e.workload.SlowRegistry;
import dev.lastcall.e2e.workload.Task;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.batch.v1.JobSpec;
import io.fabric8.kubernetes.api.model.batch.v1.JobSpecBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;

/** The limits on harm, and what Lastcall tells people. The tests share one product. */
@NeedsCluster
class LimitsIT {
  private static final Duration GRACE = ofSeconds(10);
  private static final Duration RETENTION = ofSeconds(5);
  private static final Duration OWNER_FAILED_DELAY = ofSeconds(15);
  private static final int BUDGET_PER_MINUTE = 30;
  private static final int BURST = BUDGET_PER_MINUTE / 6;
  private static final Duration PATIENCE = ofSeconds(90);

  /** Kubernetes keeps times in whole seconds, and a watch lags. */
  private static final Duration SLACK = ofSeconds(2);

  /** Held while many pods start: two crowds at once would start too slowly to count as together. */
  private static final Object CROWD = new Object();

  @AutoClose private static Product product;

  @BeforeAll
  static void start() throws IOException {
    Cluster.installEngineCrds();
    Path rules =
        Files.writeString(
            Cluster.newFolder("rules").resolve("rules.yaml"),
            "rules: [{name: quick, match: {cause: [OwnerFailed]}, delay: %s, action: fail}]"
                .formatted(written(OWNER_FAILED_DELAY)));
    product =
        Product.run(
            Map.of(
                "LASTCALL_RULES_FILE", rules.toString(),
                "LASTCALL_RETENTION_SUCCEEDED", written(RETENTION),
                "LASTCALL_ACTUATOR_BUDGET_PER_NAMESPACE", Integer.toString(BUDGET_PER_MINUTE)));
  }

  @AfterAll
  static void checkTheProduct() {
    product.assertAliveWithNoHolds();
  }

  @ConcurrentTest
  void aRegistryOutageFailsNothingUntilAPullSucceeds() {
    try (Scratch scratch = new Scratch("outage");
        Scratch lucky = new Scratch("outage-over")) {
      List<PodLife> pods;
      synchronized (CROWD) {
        pods =
            IntStream.range(0, 12)
                .parallel()
                .mapToObj(team ->
                    scratch.createJob(
                        "team-" + team, stuckOn(Cluster.PRIVATE_REGISTRY + "/team-" + team + ":1")))
                .toList();
        awaitPullFailures(scratch, pods.size());
      }
      holds(
          GRACE.multipliedBy(2),
          () -> assertThat(pods).extracting(PodLife::phase).containsOnly("Pending"));

      lucky.kubectl(
          "create",
          "secret",
          "docker-registry",
          "creds",
          "--docker-server=" + Cluster.PRIVATE_REGISTRY,
          "--docker-username=puller",
          "--docker-password=secret");
      Container puller =
          sh("main", "true").edit().withImage(Images.PRIVATE).withImagePullPolicy("Always").build();
      Instant beforePull = Instant.now();
      lucky
          .createPod("puller", Task.of(puller).spec(spec -> spec.addNewImagePullSecret("creds")))
          .awaitPhase("Succeeded", PATIENCE);

      for (PodLife pod : pods) {
        assertThat(pod.awaitPhase("Failed", PATIENCE)).isAfter(beforePull.plus(GRACE).minus(SLACK));
      }
      scratch.history().assertSound();
    }
  }

  @ConcurrentTest
  void theBudgetDelaysAnArrayJobWithATypoAndStarvesNobodyElse() {
    int size = 20;
    JobSpec array =
        new JobSpecBuilder()
            .withCompletionMode("Indexed")
            .withCompletions(size)
            .withParallelism(size)
            .withBackoffLimitPerIndex(0)
            .build();
    try (Scratch scratch = new Scratch("array");
        Scratch neighbour = new Scratch("array-neighbour")) {
      synchronized (CROWD) {
        scratch.createJob("array", array, stuckOn(Images.MISSPELLED));
        awaitPullFailures(scratch, size);
      }
      List<PodLife> pods = scratch.history().pods();
      within(PATIENCE, "the burst to be spent")
          .until(() -> pods.stream().filter(PodLife::isFinished).count() > BURST);
      Instant neighbourFailed =
          neighbour.createPod("task", stuckOn("Not A Name")).awaitPhase("Failed", PATIENCE);

      List<Instant> failed =
          pods.stream().map(pod -> pod.awaitPhase("Failed", PATIENCE)).sorted().toList();
      Duration earned = Duration.ofMinutes(size - BURST).dividedBy(BUDGET_PER_MINUTE);
      assertThat(Duration.between(failed.getFirst(), failed.getLast()))
          .isGreaterThan(earned.minus(SLACK.multipliedBy(2)));
      assertThat(neighbourFailed).isBefore(failed.getLast());
      scratch.history().assertSound();
    }
  }

  @ConcurrentTest
  void retentionDeletesASucceededPodAndItsJobStaysComplete() {
    try (Scratch scratch = new Scratch("retention-job")) {
      PodLife pod = scratch.createJob("task", Task.of(sh("main", "mark ran")));
      pod.awaitPhase("Succeeded", PATIENCE);
      Instant exited =
          Instant.parse(
              pod.latest()
                  .getStatus()
                  .getContainerStatuses()
                  .getFirst()
                  .getState()
                  .getTerminated()
                  .getFinishedAt());

      within(PATIENCE, "the pod to go").until(pod::isGone);
      assertThat(pod.goneAt().orElseThrow()).isAfter(exited.plus(RETENTION));
      holds(GRACE, () -> assertThat(scratch.jobConditions("task")).contains("Complete"));
      assertThat(scratch.marks()).containsExactly("ran");
      scratch.history().assertSound();
    }
  }

  @ConcurrentTest
  void retentionOfSucceededPodsKeepsAFailedOne() {
    try (Scratch scratch = new Scratch("retention-failed")) {
      PodLife pod = scratch.createJob("task", Task.of(sh("main", "exit 1")));
      pod.awaitPhase("Failed", PATIENCE);

      holds(RETENTION.multipliedBy(4), () -> assertThat(pod.isGone()).isFalse());
    }
  }

  @ConcurrentTest
  void retentionKeepsAnArgoPodUntilItsWorkflowHasEnded() {
    try (Scratch scratch = new Scratch("retention-argo")) {
      ArgoWorkflow workflow = new ArgoWorkflow(scratch, "wf");
      PodLife pod = workflow.createPod(Task.of(sh("main", "true")));
      pod.awaitPhase("Succeeded", PATIENCE);
      holds(RETENTION.multipliedBy(4), () -> assertThat(pod.isGone()).isFalse());

      workflow.enter("Succeeded");

      within(PATIENCE, "the pod to go").until(pod::isGone);
    }
  }

  @ConcurrentTest
  void aSlowPullAfterAMountHasHealedIsNotStuck() {
    // The kubelet retries a mount at doubling intervals, so healing takes some seconds to show.
    Duration grace = ofSeconds(20);
    Duration pullTime = grace.plusSeconds(10);
    try (SlowRegistry registry = new SlowRegistry(pullTime);
        Scratch scratch = new Scratch("healed-mount")) {
      Container main =
          sh("main", "mark ran")
              .edit()
              .withImage(registry.image())
              .addNewVolumeMount()
              .withName("db")
              .withMountPath("/db")
              .endVolumeMount()
              .build();
      PodLife pod =
          scratch.createPod(
              "task",
              Task.of(main)
                  .annotated("lastcall.dev/stuck-grace", written(grace))
                  .spec(spec ->
                      spec.addNewVolume()
                          .withName("db")
                          .withNewSecret()
                          .withSecretName("db")
                          .endSecret()
                          .endVolume()));
      within(PATIENCE, "Lastcall to see the mount fail")
          .until(() ->
              pod.latest().getStatus().getConditions().stream()
                  .anyMatch(each -> each.getType().equals("LastcallWaiting")));

      Instant healed = Instant.now();
      scratch.kubectl("create", "secret", "generic", "db", "--from-literal=password=x");

      assertThat(pod.awaitPhase("Succeeded", PATIENCE)).isAfter(healed.plus(pullTime));
      assertThat(scratch.marks()).containsExactly("ran");
    }
  }

  @ConcurrentTest
  void aRetriedWorkflowKeepsItsPodWhileAFailedOneLosesIt() {
    try (Scratch scratch = new Scratch("argo-retry")) {
      // The kubelet's own verdict is then Succeeded, and its last status must get through the
      // latch.
      Task work = Task.of(sh("main", "trap 'exit 0' TERM; serve"));
      ArgoWorkflow retried = new ArgoWorkflow(scratch, "retried");
      ArgoWorkflow abandoned = new ArgoWorkflow(scratch, "abandoned");
      PodLife survivor = retried.createPod(work);
      PodLife zombie = abandoned.createPod(work);
      survivor.awaitPhase("Running", PATIENCE);
      zombie.awaitPhase("Running", PATIENCE);

      Instant gaveUp = Instant.now();
      abandoned.enter("Failed");
      retried.enter("Failed");
      holds(
          OWNER_FAILED_DELAY.dividedBy(3), () -> assertThat(survivor.phase()).isEqualTo("Running"));
      retried.enter("Running");

      assertThat(zombie.awaitPhase("Failed", PATIENCE))
          .isAfter(gaveUp.plus(OWNER_FAILED_DELAY).minus(SLACK));
      holds(GRACE, () -> assertThat(survivor.running()).containsExactly("main"));
      assertThat(survivor.phase()).isEqualTo("Running");
      scratch.history().assertSound();
    }
  }

  @ConcurrentTest
  void aStuckPodGetsOneWarningBeforeItIsFailed() {
    try (Scratch scratch = new Scratch("warning")) {
      PodLife pod =
          scratch.createPod(
              "task", stuckOn(Images.MISSPELLED).annotated("lastcall.dev/stuck-grace", "25s"));

      within(PATIENCE, "a warning").until(() -> !events(scratch, pod, "LastcallStuck").isEmpty());
      assertThat(pod.phase()).isEqualTo("Pending");

      pod.awaitPhase("Failed", PATIENCE);
      assertThat(onlyOne(events(scratch, pod, "LastcallStuck")).getType()).isEqualTo("Warning");
    }
  }

  @ConcurrentTest
  void aPodWhoseSidecarsWereStoppedGetsOneEvent() {
    try (Injector injector = new Injector();
        Scratch scratch = new Scratch("stopping")) {
      injector.inject(scratch, Injection.istio());
      PodLife pod =
          scratch.createJob(
              "task",
              Task.of(sh("main", "sleep 2"), proxy("helper", "term=143"))
                  .annotated("lastcall.dev/sidecars", "helper"));

      pod.awaitPhase("Succeeded", PATIENCE);
      scratch.history().assertSound();

      within(PATIENCE, "an Event").until(() -> !events(scratch, pod, "LastcallStopping").isEmpty());
      holds(
          GRACE,
          () ->
              assertThat(onlyOne(events(scratch, pod, "LastcallStopping")).getMessage())
                  .isNotBlank());
    }
  }

  private static Task stuckOn(String image) {
    return Task.of(Containers.withImage(image, sh("main", "true")))
        .annotated("lastcall.dev/stuck-grace", written(GRACE));
  }

  private static void awaitPullFailures(Scratch scratch, int pods) {
    within(PATIENCE, "all pulls to fail")
        .untilAsserted(() ->
            assertThat(scratch.history().pods())
                .hasSize(pods)
                .allMatch(pod ->
                    pod.hasWaitedFor("ErrImagePull") || pod.hasWaitedFor("ImagePullBackOff")));
  }

  private static List<Event> events(Scratch scratch, PodLife pod, String reason) {
    return scratch.events(pod).stream()
        .filter(event ->
            "lastcall".equals(event.getReportingComponent()) && reason.equals(event.getReason()))
        .toList();
  }

  /** Kubernetes clients fold repeats into one Event, so one object is not enough. */
  private static Event onlyOne(List<Event> events) {
    assertThat(events).hasSize(1);
    assertThat(events.getFirst().getCount()).isIn(null, 1);
    assertThat(events.getFirst().getSeries()).isNull();
    return events.getFirst();
  }

  private static String written(Duration duration) {
    return duration.toSeconds() + "s";
  }
}
