package dev.lastcall.e2e.deploy;

import static dev.lastcall.e2e.cluster.Wait.within;
import static dev.lastcall.e2e.workload.Containers.sh;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lastcall.e2e.cluster.Checkout;
import dev.lastcall.e2e.cluster.Cluster;
import dev.lastcall.e2e.cluster.Command;
import dev.lastcall.e2e.cluster.NeedsCluster;
import dev.lastcall.e2e.product.Lastcall;
import dev.lastcall.e2e.workload.PodLife;
import dev.lastcall.e2e.workload.Scratch;
import dev.lastcall.e2e.workload.Task;
import io.fabric8.kubernetes.api.model.Pod;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** One pod, a switch to the separate services and back, and the hooks on the way. */
@NeedsCluster
@Tag("long")
@Tag("paired")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class StandaloneIT {
  private static final String BAD_RULES =
      "rules: {rules: [{name: own, match: {cause: [ImageNotFound]}, delay: 1m, action: explode}]}";

  /** The UIDs of the pods that have been finished so far. */
  private static final List<String> finished = new ArrayList<>();

  @AutoClose private static Release release;
  @AutoClose private static Scratch scratch;

  @BeforeAll
  static void install() {
    release = new Release();
    scratch = new Scratch("standalone");
    Release.removeLatch();
    // A lastcall run that an earlier test has killed would count as another installation.
    Cluster.kubectl("delete", "configmaps", "-nkube-public", "-llastcall.dev/installation")
        .succeed();
    release.deploy(Chart.FOLDER, "standalone: true");
  }

  @Test
  @Order(1)
  void onePodUnderTheLeashFinishesATask() {
    assertThat(release.pods())
        .extracting(pod -> pod.getSpec().getServiceAccountName())
        .containsExactly("lastcall-actuator");
    finishATask("first");
    assertThat(Lastcall.command("status").succeed()).contains("watcher", "policy", "actuator");
  }

  @Test
  @Order(2)
  void prometheusTakesItForTheThreeServices() {
    try (var prometheus = new Prometheus()) {
      String servicesUp =
          Monitoring.queries().stream()
              .filter(query -> query.contains("3 * "))
              .findFirst()
              .orElseThrow();
      within(ofSeconds(30), "three services, and no alert")
          .until(() ->
              !prometheus.query("(" + servicesUp + ") == 3").isEmpty()
                  && prometheus.query("ALERTS").isEmpty());
    }
  }

  @Test
  @Order(3)
  void theSeparateServicesKeepItsRecords() {
    release.deploy(Chart.FOLDER, "admission: {enabled: false}");

    assertThat(release.pods()).hasSize(4);
    finishATask("second");
    assertThat(release.kube("get", "leases", "--output=name").succeed()).contains("watcher");
  }

  @Test
  @Order(4)
  void theWayBackKeepsTheRecordsToo() {
    release.deploy(Chart.FOLDER, "{standalone: true, dryRun: true}");

    within(ofSeconds(30), "the services to go").until(() -> release.pods().size() == 1);
    assertThat(decisions()).contains(finished);
  }

  @Test
  @Order(5)
  void helmTestExplainsADryRun() {
    Command.Result result = release.helm("test", Release.NAME).run();

    assertThat(result.status()).isNotZero();
    assertThat(result.err()).contains("Lastcall is in a dry run, so it finishes no pod");
    assertThat(decisions()).contains("\"pod\":\"lastcall-test\"");
  }

  @Test
  @Order(6)
  void badRulesStopAnUpgradeAndChangeNothing() {
    List<String> before = running();

    Command.Result result =
        release
            .helm("upgrade", Release.NAME, Chart.FOLDER.toString(), "--reuse-values", "--values=-")
            .input(BAD_RULES + "\nlogFormat: json")
            .run();

    assertThat(result.status()).isNotZero();
    assertThat(result.err()).containsPattern("lastcall: .*rules.yaml:\\d+: .*explode");
    assertThat(running()).isEqualTo(before);
  }

  @Test
  @Order(7)
  void theLatchStaysForAnotherOwnerAnotherInstallationOrAnUnfinishedPod() {
    assertThat(cleanUpAfter("another")).contains("this release did not install it");
    assertThat(cleanUpAfter(Release.NAME)).contains("the release lastcall in the namespace");

    Cluster.kubectl("delete", "configmap", "lastcall-lastcall", "--namespace=kube-public")
        .succeed();
    scratch.createPod(
        "unfinished",
        Task.of(sh("work", "sleep 300")).labelled(Map.of("lastcall.dev/result", "Succeeded")));
    assertThat(cleanUpAfter(Release.NAME)).contains("need it: " + scratch.name() + "/unfinished.");
    assertThat(release.remains()).filteredOn(name -> name.contains("/lastcall-latch")).hasSize(6);
    scratch.kubectl("label", "pod", "unfinished", "lastcall.dev/result-");
  }

  @Test
  @Order(8)
  void removalLeavesNothingButTheVolume() {
    release.saveLogs();
    Command.Result result = release.helm("uninstall", Release.NAME).run();

    assertThat(result.status()).as(result.err()).isZero();
    assertThat(result.err()).contains("Removed the latch");
    assertThat(release.remains()).isEmpty();
    Command objects =
        release.kube(
            "get", "all,leases,configmaps,secrets,persistentvolumeclaims", "--output=name");
    within(ofSeconds(30), "the last pod to go")
        .untilAsserted(() ->
            assertThat(objects.succeed().lines().filter(name -> name.contains("lastcall")))
                .containsExactly("persistentvolumeclaim/data-lastcall-kafka-0"));
  }

  private static void finishATask(String name) {
    PodLife task = scratch.createPod(name, Tasks.WITH_SIDECAR);
    task.awaitPhase("Succeeded", ofSeconds(60));
    finished.add(task.uid());
    assertThat(decisions()).contains(finished);
  }

  private static String decisions() {
    return Lastcall.command("decisions", "--all-namespaces", "-o", "json").succeed();
  }

  /** What changes when the pod is replaced or its rules are. */
  private static List<String> running() {
    Pod pod = release.pods("kafka").getFirst();
    return List.of(
        pod.getMetadata().getUid(),
        release.kube("get", "statefulsets", "--output=jsonpath={..generation}").succeed(),
        release.kube("get", "configmap", "lastcall-rules", "--output=yaml").succeed());
  }

  /** Runs the post-delete hook's program outside the cluster, which takes a second or two. */
  private static String cleanUpAfter(String releaseName) {
    return Command.of(Path.of(System.getProperty("java.home"), "bin/java").toString())
        .with("@" + Checkout.path("cli/target/lastcall/conf/jvm.options"))
        .with("-cp", Checkout.path("cli/target/lastcall/lib") + "/*")
        .with("dev.lastcall.cli.run.CleanupHook", Release.NAME, releaseName, "0")
        .succeed();
  }
}
