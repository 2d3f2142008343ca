package dev.lastcall.e2e.bench;

import static dev.lastcall.e2e.cluster.Wait.within;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import dev.lastcall.e2e.cluster.Cluster;
import dev.lastcall.e2e.product.Product;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Pods whose image does not exist: how soon their timers start, and how soon they are failed when
 * due.
 */
final class StuckBench {
  /** Fewer than the budget lets a namespace fail at once. */
  private static final int FEW = 10;

  private static final int MANY = 3000;
  private static final int GRACE_SECONDS = 5;

  private StuckBench() {}

  static void run() {
    Fleet.addNodes();
    Fleet few = new Fleet("few");
    few.add(0, FEW, "Never", 8);
    Cluster.kubectl(
            "annotate", "namespace", "few", "lastcall.dev/stuck-grace=" + GRACE_SECONDS + "s")
        .succeed();
    Fleet many = new Fleet("many");
    many.add(0, MANY, "Never", 8);
    try (Product _ = Product.run()) {
      Bench.rest(ofSeconds(5));
      startTimers(few, FEW);
      within(ofMinutes(1), "the pods to be failed").until(() -> few.ended.size() == FEW);
      Bench.report(
          "%d stuck pods with a `stuck-grace` of %d s: from the timer to `Failed`"
              .formatted(FEW, GRACE_SECONDS),
          Sample.between(few.timerStarted, few.ended).summary("s"));
      startTimers(many, MANY);
    }
  }

  private static void startTimers(Fleet fleet, int pods) {
    Map<Integer, Long> stuck = new ConcurrentHashMap<>();
    fleet.watchStuck();
    Bench.inParallel(
        8,
        pods,
        pod -> {
          fleet.failPull(pod);
          stuck.put(pod, System.nanoTime());
        });
    within(ofMinutes(10), "the timers").until(() -> fleet.timerStarted.size() == pods);
    Bench.report(
        "%,d stuck pods: from the error to its timer".formatted(pods),
        Sample.between(stuck, fleet.timerStarted).summary("s"));
  }
}
