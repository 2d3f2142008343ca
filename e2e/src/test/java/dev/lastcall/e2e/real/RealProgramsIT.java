package dev.lastcall.e2e.real;

import static dev.lastcall.e2e.cluster.Wait.holds;
import static dev.lastcall.e2e.cluster.Wait.within;
import static dev.lastcall.e2e.workload.Containers.sh;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lastcall.e2e.cluster.Cluster;
import dev.lastcall.e2e.cluster.ConcurrentTest;
import dev.lastcall.e2e.cluster.NeedsCluster;
import dev.lastcall.e2e.product.Product;
import dev.lastcall.e2e.real.Spark.Application;
import dev.lastcall.e2e.workload.Injection;
import dev.lastcall.e2e.workload.Injector;
import dev.lastcall.e2e.workload.PodLife;
import dev.lastcall.e2e.workload.Scratch;
import dev.lastcall.e2e.workload.Task;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;

/** Real Spark, Vault and rsyslog, under one product with the default settings. */
@NeedsCluster
@Tag("long")
@Tag("paired")
class RealProgramsIT {
  /** For what depends on the programs, whose JVMs all start at once. */
  private static final Duration PATIENCE = ofMinutes(5);

  /**
   * For what depends on Lastcall. It is under the 2m after which a failed owner's pod is failed.
   */
  private static final Duration PROMPTLY = ofSeconds(90);

  /** Events are posted in the background, so one may come after the pod has ended. */
  private static final Duration EVENT_LAG = ofSeconds(5);

  private static final String SUM = "The sum is 500500";

  @AutoClose private static Product product;
  @AutoClose private static Injector injector;
  @AutoClose private static Scratch vaultServer;
  private static Spark spark;
  private static Vault vault;

  @BeforeAll
  static void start() {
    product = Product.run();
    injector = new Injector();
    spark = new Spark();
    vaultServer = new Scratch("vault-server");
    vault = new Vault(vaultServer);
  }

  @AfterAll
  static void checkTheProduct() {
    product.assertAliveWithNoHolds();
  }

  @ConcurrentTest
  void sparkSucceedsBesideAnInjectedProxy() {
    try (Scratch scratch = injected("spark-proxy", Injection.istio());
        Application application = spark.submit(scratch, 0)) {
      PodLife driver = application.driver();
      awaitResult(application);

      driver.awaitPhase("Succeeded", PROMPTLY);
      assertThat(driver.isStamped("quit")).as("Lastcall stopped the proxy").isTrue();
      awaitExecutorsEnded(application);
      scratch.history().assertSound();
      assertNoWarning(scratch);
    }
  }

  @ConcurrentTest
  void aKilledSparkDriverFailsAndLeavesNoExecutor() {
    try (Scratch scratch = injected("spark-killed", Injection.istio());
        Application application = spark.submit(scratch, 3600)) {
      PodLife driver = application.driver();
      awaitResult(application);
      assertThat(application.executors())
          .singleElement()
          .satisfies(pod -> assertThat(pod.running()).hasSize(2).contains("istio-proxy"));

      application.killDriver();

      driver.awaitPhase("Failed", PROMPTLY);
      awaitExecutorsEnded(application);
      scratch.history().assertSound();
      assertThat(exit(driver, Spark.DRIVER).getExitCode()).isEqualTo(137);
      assertThat(driver.isStamped("quit")).as("Lastcall stopped the proxy").isTrue();
    }
  }

  @ConcurrentTest
  void aBadExecutorImageEndsTheApplicationAndIsExplainedOnTheDriver() {
    String image = Cluster.REGISTRY + "/spakr:1";
    try (Scratch scratch = new Scratch("spark-bad-image")) {
      scratch.kubectl("annotate", "namespace", scratch.name(), "lastcall.dev/stuck-grace=10s");
      try (Application application =
          spark.submit(scratch, 0, "spark.kubernetes.executor.container.image=" + image)) {
        PodLife driver = application.driver();

        driver.awaitPhase("Failed", PATIENCE);
        assertThat(application.log()).contains("Max number of executor failures");
        awaitExecutorsEnded(application);
        assertThat(application.executors())
            .filteredOn(pod -> hasFailedAs(pod, "ImageNotFound"))
            .hasSizeGreaterThan(1);
        scratch.history().assertSound();
        holds(EVENT_LAG, () -> assertExplainedOnce(scratch.events(driver), image));
      }
    }
  }

  @ConcurrentTest
  void vaultsAgentQuitsWhereThatIsEnabled() {
    try (Scratch scratch = injected("vault-quit", vault.agent(true))) {
      Task task = vault.task().annotated("vault.hashicorp.com/agent-enable-quit", "true");

      PodLife pod = completeJob(scratch, task);

      assertThat(scratch.marks()).containsExactly(Vault.SECRET);
      assertThat(pod.isStamped("quit")).as("quit").isTrue();
      assertThat(wasSwapped(pod, Vault.AGENT)).as("swapped").isFalse();
      assertThat(exit(pod, Vault.AGENT).getExitCode()).isZero();
    }
  }

  @ConcurrentTest
  void vaultsAgentIsSwappedOtherwise() {
    try (Scratch scratch = injected("vault-swap", vault.agent(false))) {
      PodLife pod = completeJob(scratch, vault.task());

      assertThat(scratch.marks()).containsExactly(Vault.SECRET);
      assertThat(pod.isStamped("quit")).as("quit").isFalse();
      assertThat(wasSwapped(pod, Vault.AGENT)).as("swapped").isTrue();
      assertThat(exit(pod, Vault.AGENT).getExitCode()).isZero();
    }
  }

  @ConcurrentTest
  void rsyslogShipsEveryLine() {
    try (Scratch scratch = new Scratch("rsyslog");
        Rsyslog rsyslog = new Rsyslog()) {
      Container main =
          sh(
              "main",
              "cd /logs; seq 500 >task.log; until [ -e go ]; do sleep 0.2; done; seq 501 1000"
                  + " >>task.log");
      Volume logs = new VolumeBuilder().withName("logs").withNewEmptyDir().endEmptyDir().build();
      PodLife pod =
          scratch.createJob(
              "task",
              Task.of(mountingLogs(main), mountingLogs(rsyslog.container("shipper")))
                  .annotated("lastcall.dev/sidecars", "shipper")
                  .spec(spec -> spec.addToVolumes(logs)));

      // The work writes its last lines just after a poll, so they wait longest for the next one.
      within(PATIENCE, "the first lines")
          .untilAsserted(() -> assertThat(rsyslog.lines()).hasSize(500));
      scratch.kubectl("exec", pod.name(), "-c", "shipper", "--", "touch", "/logs/go");

      awaitComplete(scratch, pod);
      assertThat(rsyslog.lines())
          .isEqualTo(IntStream.rangeClosed(1, 1000).mapToObj(Integer::toString).toList());
      assertThat(exit(pod, "shipper").getExitCode()).isZero();
    }
  }

  private static Scratch injected(String stem, Injection injection) {
    Scratch scratch = new Scratch(stem);
    injector.inject(scratch, injection);
    return scratch;
  }

  private static Container mountingLogs(Container container) {
    return container
        .edit()
        .addNewVolumeMount()
        .withName("logs")
        .withMountPath("/logs")
        .endVolumeMount()
        .build();
  }

  private static PodLife completeJob(Scratch scratch, Task task) {
    PodLife pod = scratch.createJob("task", task);
    awaitComplete(scratch, pod);
    return pod;
  }

  private static void awaitComplete(Scratch scratch, PodLife pod) {
    pod.awaitPhase("Succeeded", PATIENCE);
    within(PROMPTLY, "the Job to complete")
        .untilAsserted(() -> assertThat(scratch.jobConditions("task")).contains("Complete"));
    scratch.history().assertSound();
    assertNoWarning(scratch);
  }

  private static void awaitResult(Application application) {
    within(PATIENCE, "the application's result")
        .pollInterval(ofSeconds(2))
        .until(() -> application.driver().isFinished() || application.log().contains(SUM));
    assertThat(application.log()).contains(SUM);
  }

  private static void awaitExecutorsEnded(Application application) {
    within(PROMPTLY, "the executors to end")
        .untilAsserted(() ->
            assertThat(application.executors())
                .isNotEmpty()
                .allMatch(pod -> pod.isGone() || pod.isFinished()));
  }

  private static void assertNoWarning(Scratch scratch) {
    holds(
        EVENT_LAG,
        () ->
            assertThat(Cluster.client().v1().events().inNamespace(scratch.name()).list().getItems())
                .filteredOn(event -> event.getReason().startsWith("Lastcall"))
                .isNotEmpty()
                .filteredOn(event -> event.getType().equals("Warning"))
                .extracting(Event::getMessage)
                .isEmpty());
  }

  private static void assertExplainedOnce(List<Event> events, String image) {
    assertThat(events)
        .filteredOn(event -> event.getReason().equals("LastcallFailedPod"))
        .singleElement()
        .satisfies(event -> {
          assertThat(event.getMessage()).contains(image, "not found");
          assertThat(event.getCount()).isIn(null, 1);
        });
  }

  private static boolean hasFailedAs(PodLife pod, String reason) {
    return pod.versions().stream()
        .map(seen -> seen.pod().getStatus())
        .anyMatch(
            status -> "Failed".equals(status.getPhase()) && reason.equals(status.getReason()));
  }

  private static boolean wasSwapped(PodLife pod, String container) {
    return pod.versions().stream()
        .map(seen -> seen.pod().getMetadata().getAnnotations())
        .anyMatch(annotations -> annotations.containsKey("swap.lastcall.dev/" + container));
  }

  private static ContainerStateTerminated exit(PodLife pod, String container) {
    return pod.latest().getStatus().getContainerStatuses().stream()
        .filter(status -> status.getName().equals(container))
        .map(status -> status.getState().getTerminated())
        .findFirst()
        .orElseThrow();
  }
}
