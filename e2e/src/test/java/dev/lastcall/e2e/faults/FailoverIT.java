package dev.lastcall.e2e.faults;

import static dev.lastcall.e2e.cluster.Wait.holds;
import static dev.lastcall.e2e.cluster.Wait.within;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lastcall.e2e.cluster.NeedsCluster;
import dev.lastcall.e2e.product.Child;
import dev.lastcall.e2e.product.Lastcall;
import dev.lastcall.e2e.product.Product;
import dev.lastcall.e2e.product.Service;
import dev.lastcall.e2e.product.Topics;
import dev.lastcall.e2e.workload.Kind;
import dev.lastcall.e2e.workload.PodLife;
import dev.lastcall.e2e.workload.Scratch;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Two of each service, and the loss of either. */
@NeedsCluster
@Tag("long")
@Tag("paired")
class FailoverIT {
  private static final Duration PROMISED = ofSeconds(20);

  /** Enough that each partition is likely to have one. */
  private static final int PODS = 8;

  @AutoClose private final Product product = Product.separate();
  @AutoClose private final Scratch scratch = new Scratch("failover");
  private int created;

  /** Pods whose work has ended, and which Lastcall may have once their annotation is gone. */
  private List<PodLife> waiting() {
    List<PodLife> pods =
        IntStream.range(0, PODS)
            .mapToObj(_ ->
                scratch.createPod(
                    "task-" + created++,
                    Kind.QUIT.task("ran").annotated("lastcall.dev/skip", "true")))
            .toList();
    within(ofMinutes(1), "the work to end")
        .until(() -> pods.stream().allMatch(pod -> pod.running().equals(List.of("istio-proxy"))));
    return pods;
  }

  private void resumesAfter(String loss, Runnable lose) {
    List<PodLife> pods = waiting();
    lose.run();
    Instant lost = Instant.now();
    scratch.kubectl("annotate", "pods", "--all", "lastcall.dev/skip-");
    Instant last =
        pods.stream()
            .map(pod -> pod.awaitPhase("Succeeded", ofMinutes(2)))
            .max(Comparator.naturalOrder())
            .orElseThrow();
    System.out.printf(
        "Failover: all pods had ended %.1f s after %s%n",
        Duration.between(lost, last).toMillis() / 1000.0, loss);
    assertThat(last).isBefore(lost.plus(PROMISED));
  }

  @Test
  void workResumesAfterTheLossOfEitherCopy() {
    for (Service service : Service.values()) {
      Child first = product.service(service);
      Child second = product.add(service);
      resumesAfter("the first " + service + " was killed", first::kill);
      first.start();
      resumesAfter("the second " + service + " was killed", second::kill);
    }
  }

  @Test
  void aStaleLeaderDoesNoHarm() {
    Child stale = product.service(Service.WATCHER);
    Child fresh = product.add(Service.WATCHER);
    assertThat(Lastcall.metric(stale, "lastcall_leader")).isOne();
    resumesAfter("the leading watcher was paused", stale::pause);
    double published = Lastcall.metric(fresh, "lastcall_snapshots_total");

    stale.resume();

    holds(ofSeconds(8), () -> assertThat(Lastcall.metric(stale, "lastcall_leader")).isZero());
    assertThat(published).isPositive();
    assertThat(Lastcall.metric(fresh, "lastcall_snapshot_repairs_total")).isZero();
    Topics topics = new Topics(product.bootstrapServers());
    assertThat(scratch.history().pods())
        .allSatisfy(pod ->
            assertThat(topics.snapshots().get(pod.uid())).contains("\"phase\":\"Succeeded\""));
  }

  @Test
  void whatHappenedWhileNoWatcherRanIsCaughtUp() {
    Topics topics = new Topics(product.bootstrapServers());
    List<PodLife> pods = waiting();
    PodLife vanishing = pods.getFirst();
    assertThat(topics.snapshots()).containsKey(vanishing.uid());
    product.service(Service.WATCHER).kill();
    scratch.kubectl("delete", "pod", vanishing.name());
    scratch.kubectl("annotate", "pods", "--all", "lastcall.dev/skip-");

    product.service(Service.WATCHER).start();

    pods.stream().skip(1).forEach(pod -> pod.awaitPhase("Succeeded", ofMinutes(1)));
    assertThat(topics.snapshots()).doesNotContainKey(vanishing.uid());
  }
}
