package dev.lastcall.e2e.faults;

import static dev.lastcall.e2e.cluster.Wait.within;
import static dev.lastcall.e2e.workload.Containers.sh;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lastcall.e2e.cluster.Cluster;
import dev.lastcall.e2e.cluster.Io;
import dev.lastcall.e2e.cluster.NeedsCluster;
import dev.lastcall.e2e.product.Product;
import dev.lastcall.e2e.workload.Kind;
import dev.lastcall.e2e.workload.PodLife;
import dev.lastcall.e2e.workload.Scratch;
import dev.lastcall.e2e.workload.Task;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.ResourceRequirementsBuilder;
import io.fabric8.kubernetes.api.model.batch.v1.JobSpec;
import io.fabric8.kubernetes.api.model.batch.v1.JobSpecBuilder;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * A pod is concluded or failed every 5 s for 5 minutes, each with a successor that waits for its
 * room. No successor is rejected, and a pod that fits waits only if it arrives between the creation
 * of a placeholder and the final phase.
 */
@NeedsCluster
@Tag("long")
@Tag("paired")
class FullNodeIT {
  private static final Duration GAP = ofSeconds(5);
  private static final int ROUNDS = 60;
  private static final int BASELINE_ROUNDS = 12;
  private static final String DEVICE = "example.com/device";

  @AutoClose private final Scratch scratch = new Scratch("full-node");

  @Test
  void successorsAreNotRejectedAndOtherPodsAreNotDelayed() {
    Cluster.advertise(DEVICE, 1);
    List<ResourceRequirements> rooms =
        List.of(
            mostOf("cpu"),
            mostOf("memory"),
            new ResourceRequirementsBuilder().addToLimits(DEVICE, new Quantity("1")).build());
    List<PodLife> without = new ArrayList<>();
    List<PodLife> with = new ArrayList<>();
    List<PodLife> ended = new ArrayList<>();
    List<PodLife> successors = new ArrayList<>();
    every(BASELINE_ROUNDS, round -> without.add(small("before-" + round)));
    try (Product _ = Product.run()) {
      every(
          ROUNDS,
          round -> {
            ResourceRequirements room = rooms.get(round % rooms.size());
            ended.add(toBeEnded(round, room));
            successors.add(
                scratch.createPod("next-" + round, asking(room, Task.of(sh("main", "true")))));
            with.add(small("small-" + round));
          });
      within(ofMinutes(3), "every pod to end")
          .until(() -> scratch.history().pods().stream().allMatch(PodLife::isFinished));
      within(ofMinutes(1), "the holds to end").until(() -> Cluster.holds().isEmpty());
    }
    System.out.printf(
        "Full node: %d of %d successors waited for room. Small pods were scheduled in %s with"
            + " Lastcall, and %s without%n",
        successors.stream().filter(FullNodeIT::waitedForRoom).count(),
        ROUNDS,
        schedulingTimes(with),
        schedulingTimes(without));
    assertThat(ended)
        .allMatch(
            pod -> pod.latest().getMetadata().getLabels().containsKey("lastcall.dev/concluded"));
    assertThat(ended).filteredOn(PodLife::isGone).hasSize(ROUNDS / 4);
    assertThat(successors).filteredOn(FullNodeIT::waitedForRoom).hasSizeGreaterThan(ROUNDS / 2);
    assertThat(successors).allMatch(pod -> pod.phase().equals("Succeeded"));
    assertThat(with).allMatch(pod -> pod.phase().equals("Succeeded"));
    assertThat(with)
        .filteredOn(FullNodeIT::waitedForRoom)
        .hasSizeLessThanOrEqualTo(ROUNDS / 10)
        .allMatch(small -> ended.stream().anyMatch(pod -> becameFinalWhileWaiting(pod, small)));
  }

  private static boolean becameFinalWhileWaiting(PodLife pod, PodLife waiting) {
    Instant concluded = pod.reached(pod.phase()).orElseThrow();
    return !concluded.isBefore(waiting.versions().getFirst().at())
        && !concluded.isAfter(bound(waiting));
  }

  private PodLife toBeEnded(int round, ResourceRequirements room) {
    Task task =
        switch (round % 4) {
          case 0 -> Kind.CONCLUDE.task("ran");
          case 1 -> Kind.ON_FAILURE.task("ran");
          default -> Task.stuckBesideAProxy("drain=4");
        };
    JobSpec job =
        new JobSpecBuilder().withTtlSecondsAfterFinished(round % 4 == 3 ? 0 : null).build();
    return scratch.createJob("task-" + round, job, asking(room, task));
  }

  private PodLife small(String name) {
    return scratch.createPod(
        name,
        asking(
            new ResourceRequirementsBuilder().addToRequests("cpu", new Quantity("10m")).build(),
            Task.of(sh("main", "true"))));
  }

  private static Task asking(ResourceRequirements room, Task task) {
    return task.spec(spec -> spec.editFirstContainer().withResources(room).endContainer());
  }

  /** Two such pods do not fit. A pod and its own placeholder, for a moment, count as both. */
  private static ResourceRequirements mostOf(String resource) {
    BigDecimal all =
        Cluster.client()
            .nodes()
            .withName(Cluster.NODE)
            .get()
            .getStatus()
            .getAllocatable()
            .get(resource)
            .getNumericalAmount();
    String most =
        all.multiply(new BigDecimal("0.55"))
            .setScale(resource.equals("cpu") ? 3 : 0, RoundingMode.UP)
            .toPlainString();
    return new ResourceRequirementsBuilder().addToRequests(resource, new Quantity(most)).build();
  }

  private static boolean waitedForRoom(PodLife pod) {
    return pod.versions().stream()
        .flatMap(seen -> seen.pod().getStatus().getConditions().stream())
        .map(PodCondition::getReason)
        .anyMatch("Unschedulable"::equals);
  }

  private static String schedulingTimes(List<PodLife> pods) {
    List<Long> millis = pods.stream().map(FullNodeIT::schedulingMillis).sorted().toList();
    return "a median of %d ms and at most %d ms"
        .formatted(millis.get(millis.size() / 2), millis.getLast());
  }

  private static long schedulingMillis(PodLife pod) {
    return Duration.between(pod.versions().getFirst().at(), bound(pod)).toMillis();
  }

  private static Instant bound(PodLife pod) {
    return pod.versions().stream()
        .filter(seen -> seen.pod().getSpec().getNodeName() != null)
        .findFirst()
        .orElseThrow()
        .at();
  }

  private static void every(int rounds, IntConsumer round) {
    Instant start = Instant.now();
    for (int i = 0; i < rounds; i++) {
      round.accept(i);
      Duration rest = Duration.between(Instant.now(), start.plus(GAP.multipliedBy(i + 1)));
      Io.run(() -> Thread.sleep(rest));
    }
  }
}
