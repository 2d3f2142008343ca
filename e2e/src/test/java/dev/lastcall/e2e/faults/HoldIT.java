package dev.lastcall.e2e.faults;

import static dev.lastcall.e2e.cluster.Wait.holds;
import static dev.lastcall.e2e.cluster.Wait.within;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lastcall.e2e.cluster.Checkout;
import dev.lastcall.e2e.cluster.Cluster;
import dev.lastcall.e2e.cluster.NeedsCluster;
import dev.lastcall.e2e.product.Lastcall;
import dev.lastcall.e2e.product.Product;
import dev.lastcall.e2e.product.Topics;
import dev.lastcall.e2e.workload.GhostNode;
import dev.lastcall.e2e.workload.Kind;
import dev.lastcall.e2e.workload.PodLife;
import dev.lastcall.e2e.workload.Scratch;
import dev.lastcall.e2e.workload.Task;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A placeholder lasts as long as its pod drains, whichever services run. */
@NeedsCluster
@Tag("long")
@Tag("paired")
class HoldIT {
  @AutoClose private final Scratch scratch = new Scratch("hold");

  private PodLife draining(long seconds) {
    PodLife pod =
        scratch.createPod(
            "task",
            Task.stuckBesideAProxy("term=ignore")
                .spec(spec -> spec.withTerminationGracePeriodSeconds(seconds)));
    pod.awaitPhase("Failed", ofMinutes(1));
    assertThat(Cluster.holds()).hasSize(1);
    return pod;
  }

  @Test
  void aHoldEndsWithTheDrainEvenWhilePausedAndWithNoKafka() {
    try (Product product = Product.separate()) {
      // The drain must outlast the command, which takes 10 s on a busy machine.
      PodLife pod = draining(45);
      Lastcall.command("pause").succeed();
      try {
        product.broker().kill();
        holds(
            ofSeconds(12),
            () ->
                assertThat(Cluster.holds())
                    .extracting(each -> each.getStatus().getPhase())
                    .containsExactly("Pending"));
        within(ofSeconds(45), "the hold to end").until(() -> Cluster.holds().isEmpty());
        assertThat(pod.running()).isEmpty();
      } finally {
        Lastcall.command("resume").succeed();
      }
    }
  }

  @Test
  void runFinishesWhatItBeganBeforeItExits() {
    try (Product product = Product.run()) {
      PodLife pod = scratch.createJob("task", Kind.CONCLUDE.task("ran"));
      within(ofMinutes(1), "the swap").until(() -> pod.isStamped("swap"));
      product.broker().stop();
      assertThat(product.broker().output())
          .anyMatch(line -> line.startsWith("Waiting up to") && line.contains(pod.name()))
          .noneMatch(line -> line.startsWith("Leaving"));
      assertThat(pod.phase()).isEqualTo("Succeeded");
      assertThat(pod.hasOwnImages()).isTrue();
      assertThat(Cluster.holds()).isEmpty();
    }
  }

  @Test
  void runSaysWhatItLeavesAndReleaseHoldsRemovesIt() {
    try (Product product = Product.run()) {
      draining(70);
      product.broker().stop();
      assertThat(product.broker().output())
          .anyMatch(
              line -> line.matches("Leaving placeholder pods .*/task.*lastcall release-holds"));
    }
    assertThat(Lastcall.command("release-holds").succeed()).contains("Released: node");
    assertThat(Cluster.holds()).isEmpty();
  }

  @Test
  void whereNoPlaceholderCanBeMadeThePodWaitsAndSaysWhy() {
    try (Scratch full = new Scratch("no-room");
        Product _ = Product.run(Map.of("LASTCALL_ACTUATOR_HOLD_NAMESPACE", full.name()))) {
      full.kubectl("create", "quota", "none", "--hard=pods=0");
      PodLife pod = scratch.createPod("task", Kind.MALFORMED_IMAGE.task("ran"));
      within(ofMinutes(1), "the Event")
          .untilAsserted(() ->
              assertThat(scratch.events(pod))
                  .anyMatch(event ->
                      event.getReason().equals("LastcallBlocked")
                          && event.getMessage().contains("quota")));
      assertThat(pod.phase()).isEqualTo("Pending");
      full.kubectl("delete", "quota", "none");
      pod.awaitPhase("Failed", ofMinutes(1));
    }
  }

  @Test
  void aPodIsDeletedIfAReadyNodeIgnoresItsFinalPhase() {
    try (Product _ = Product.run();
        GhostNode virtual = new GhostNode("virtual");
        GhostNode lost = new GhostNode("lost")) {
      PodLife ignored = stuckOn(virtual);
      PodLife stranded = stuckOn(lost);
      Instant failed = ignored.awaitPhase("Failed", ofMinutes(1));
      stranded.awaitPhase("Failed", ofMinutes(1));
      within(ofMinutes(2), "the pod to go")
          .pollInterval(ofSeconds(2))
          .until(() -> {
            virtual.reportReady();
            return ignored.isGone();
          });
      assertThat(ignored.goneAt().orElseThrow()).isAfter(failed.plusSeconds(60));
      holds(ofSeconds(10), () -> assertThat(stranded.isGone()).isFalse());
      scratch.kubectl("delete", "pod", stranded.name());
      within(ofSeconds(30), "the holds to end").until(() -> Cluster.holds().isEmpty());
    }
  }

  private PodLife stuckOn(GhostNode node) {
    PodLife pod =
        scratch.createPod(
            node.name(),
            Kind.MALFORMED_IMAGE.task("ran").spec(spec -> spec.withNodeName(node.name())));
    scratch.kubectl(
        "patch",
        "pod",
        node.name(),
        "--subresource=status",
        "-p",
        "{\"status\": {\"containerStatuses\": [{\"name\": \"main\", \"state\": {\"waiting\":"
            + " {\"reason\": \"InvalidImageName\"}}}]}}");
    return pod;
  }

  @Test
  void withNoLatchAPodWaitsUntilThereIsOne() {
    try (Product product = Product.separate()) {
      String latch = Checkout.path("libs/kube/src/main/resources/dev/lastcall/kube/latch.yaml");
      Cluster.kubectl("delete", "-f", latch).succeed();
      PodLife pod = scratch.createPod("task", Kind.MALFORMED_IMAGE.task("ran"));
      Topics topics = new Topics(product.bootstrapServers());
      within(ofMinutes(1), "the deferral")
          .untilAsserted(() -> assertThat(topics.actions(pod.uid())).containsOnly("fail deferred"));
      assertThat(pod.phase()).isEqualTo("Pending");
      Cluster.kubectl("apply", "-f", latch).succeed();
      pod.awaitPhase("Failed", ofSeconds(20));
    }
  }
}
