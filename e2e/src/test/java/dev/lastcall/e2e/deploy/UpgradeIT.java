package dev.lastcall.e2e.deploy;

import static dev.lastcall.e2e.cluster.Wait.within;
import static dev.lastcall.e2e.workload.Containers.proxy;
import static dev.lastcall.e2e.workload.Containers.sh;
import static dev.lastcall.e2e.workload.Containers.vendor;
import static dev.lastcall.e2e.workload.Containers.withImage;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assumptions.assumeThat;

import dev.lastcall.e2e.cluster.Checkout;
import dev.lastcall.e2e.cluster.Cluster;
import dev.lastcall.e2e.cluster.Command;
import dev.lastcall.e2e.cluster.NeedsCluster;
import dev.lastcall.e2e.workload.Containers;
import dev.lastcall.e2e.workload.Images;
import dev.lastcall.e2e.workload.Kind;
import dev.lastcall.e2e.workload.PodLife;
import dev.lastcall.e2e.workload.Scratch;
import dev.lastcall.e2e.workload.Task;
import io.fabric8.kubernetes.api.model.Container;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** From the 0.1.0 chart to this one with pods in flight, by the changelog's own commands. */
@NeedsCluster
@Tag("long")
class UpgradeIT {
  /** The checkout of 0.1.0 that e2e/released has built. */
  private static final String RELEASED = System.getenv("E2E_RELEASED");

  private static final Duration PATIENCE = ofMinutes(3);

  @Test
  void podsInFlightEndWithTheirResultAndNothingOfTheOldHoldRemains() throws IOException {
    assertThat(RELEASED).as("E2E_RELEASED, which e2e/jvm/bin/java sets").isNotNull();
    assumeThat(RELEASED).as("the commit of 0.1.0, which a shallow clone lacks").isNotEmpty();
    try (Release release = new Release();
        Scratch scratch = new Scratch("upgrade")) {
      Release.removeLatch();
      Command.of(RELEASED + "/dev/deploy").timeout(ofMinutes(10)).succeed();
      PodLife swapping =
          scratch.createJob(
              "swapping",
              draining(
                  "swapping",
                  Containers.as(
                      "cloud-sql-connectors/cloud-sql-proxy", proxy("db", "term=143 drain=100"))));
      PodLife held =
          scratch.createJob(
              "held",
              draining("held", vendor("agent", "term=143 drain=15"))
                  .annotated("lastcall.dev/sidecars", "agent"));
      PodLife lingering =
          scratch.createJob(
              "lingering", Kind.CONCLUDE.task("lingering").annotated("lastcall.dev/linger", "40s"));
      PodLife stuck =
          scratch.createJob(
              "stuck",
              Task.of(withImage(Images.MISSPELLED, sh("main", "true")))
                  .annotated("lastcall.dev/stuck-grace", "40s"));
      within(PATIENCE, "a swap and a taint")
          .until(() -> swapping.isStamped("swap") && held.isFinished());
      assertThat(node()).contains("status-taint");

      List<String> steps =
          Pattern.compile("```sh\n(.*?)```", Pattern.DOTALL)
              .matcher(Files.readString(Checkout.ROOT.resolve("CHANGELOG.md")))
              .results()
              .map(match -> match.group(1))
              .toList();
      run(steps.get(0));
      release.deploy(Chart.FOLDER, "");
      run(steps.get(1));
      assertThat(swapping.isFinished()).as("the old swap has ended before the upgrade").isFalse();

      List.of(swapping, held, lingering).forEach(pod -> pod.awaitPhase("Succeeded", PATIENCE));
      stuck.awaitPhase("Failed", PATIENCE);
      scratch.history().assertSound();
      assertThat(scratch.marks()).containsExactlyInAnyOrder("swapping", "held", "lingering");
      assertThat(node()).doesNotContain("status-taint", "lastcall.dev/h");
      assertThat(
              Cluster.kubectl(
                      "auth",
                      "can-i",
                      "patch",
                      "nodes",
                      "--as=system:serviceaccount:lastcall:lastcall-actuator")
                  .run()
                  .out())
          .startsWith("no");
      assertThat(release.decisions()).contains("\"step\":\"probe\"", "\"step\":\"restore\"");

      release.helm("uninstall", Release.NAME).succeed();
      assertThat(release.remains()).allMatch(name -> name.contains("/lastcall-latch"));
    }
  }

  private static Task draining(String mark, Container sidecar) {
    return Task.of(sh("main", "mark " + mark + "; sleep 1"), sidecar)
        .spec(spec -> spec.withTerminationGracePeriodSeconds(120L));
  }

  private static String node() {
    return Cluster.kubectl("get", "node", Cluster.NODE, "--output=json").succeed();
  }

  private static String run(String script) {
    return Command.of("bash", "-ec", script)
        .env(Map.of("PATH", Checkout.ROOT + ":" + System.getenv("PATH")))
        .succeed();
  }
}
