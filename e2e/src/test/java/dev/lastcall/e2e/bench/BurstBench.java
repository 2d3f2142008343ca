package dev.lastcall.e2e.bench;

import static dev.lastcall.e2e.cluster.Wait.within;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import dev.lastcall.e2e.product.Child;
import dev.lastcall.e2e.product.Lastcall;
import dev.lastcall.e2e.product.Product;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** 2,000 pods end as fast as eight writers can report it. */
final class BurstBench {
  private static final int PODS = 2000;
  private static final int WRITERS = 8;
  private static final int LOOP_WIDTH = 16;

  private record Times(double all, Sample waits) {}

  private BurstBench() {}

  /** The sidecars exit 0. A bare loop swaps them, and then {@code lastcall run}. */
  static void run() {
    Fleet.addNodes();
    Fleet looped = running("bare");
    ExecutorService loop = Executors.newFixedThreadPool(LOOP_WIDTH);
    looped.watch(pod -> loop.execute(() -> swap(looped, pod)));
    Times bare = burst("a bare loop", looped);

    Fleet fleet = running("burst");
    try (Product product = Product.run("--namespace", "burst")) {
      Child lastcall = product.broker();
      Bench.rest(ofSeconds(5));
      fleet.watch(_ -> {});
      double before = Usage.cpuSeconds(lastcall);
      Times times = burst("`lastcall run`", fleet);
      double during = Usage.cpuSeconds(lastcall) - before;
      awaitRestoresAndEvents(lastcall);
      Bench.report(
          "Burst: against the bare loop",
          "%.2f times as long, and %.2f times its p99 wait"
              .formatted(
                  times.all() / bare.all(),
                  times.waits().percentile(99) / bare.waits().percentile(99)));
      Bench.report(
          "Burst: cost",
          "%.1f ms of CPU a pod until all are final, and %.1f ms and %.2f requests with the restores and Events; %d MiB resident"
              .formatted(
                  1000 * during / PODS,
                  1000 * (Usage.cpuSeconds(lastcall) - before) / PODS,
                  Lastcall.metric(lastcall, "lastcall_api_requests_total") / PODS,
                  Usage.residentMib(lastcall.pid())));
    }
  }

  /** The sidecars exit 143, so each pod must be concluded before its kubelet would fail it. */
  static void killed() {
    Fleet.addNodes();
    Fleet fleet = running("killed");
    try (Product _ = Product.run()) {
      Bench.rest(ofSeconds(5));
      fleet.watchKilled();
      burst("sidecars that exit 143", fleet);
    }
    Sample waits = Sample.between(fleet.sidecarKilled, fleet.ended);
    Bench.report(
        "Burst: from the exit 143 to the conclude",
        "%.1f%% within 1 s; %s"
            .formatted(
                100.0 * waits.sorted().stream().filter(wait -> wait <= 1).count() / PODS,
                waits.summary("s")));
  }

  private static Fleet running(String namespace) {
    Fleet fleet = new Fleet(namespace);
    fleet.add(0, PODS, "Never", 0);
    Bench.rest(ofSeconds(3));
    return fleet;
  }

  private static void awaitRestoresAndEvents(Child lastcall) {
    for (String series :
        List.of(
            "lastcall_actions_total{outcome=\"done\",step=\"restore\"",
            "lastcall_api_requests_total{code=\"201\"")) {
      within(ofMinutes(2), series)
          .pollInterval(ofSeconds(2))
          .until(() -> Lastcall.metric(lastcall, series) >= PODS);
    }
  }

  /** A read and the swap. It decides and records nothing. */
  private static void swap(Fleet fleet, int pod) {
    RawApi.call("GET", fleet.path(pod), "");
    RawApi.call(
        "PATCH",
        fleet.path(pod),
        "{\"spec\":{\"containers\":[{\"name\":\"agent\",\"image\":\"agent@stopped-by-lastcall\"}]}}");
  }

  private static Times burst(String who, Fleet fleet) {
    Bench.inParallel(WRITERS, PODS, fleet::endWork);
    within(ofMinutes(2), "every pod to be final").until(() -> fleet.ended.size() == PODS);
    double all =
        (Collections.max(fleet.ended.values()) - Collections.min(fleet.exited.values())) / 1e9;
    Sample waits = Sample.between(fleet.exited, fleet.ended);
    Bench.report(
        "Burst of 2,000 pods on 50 nodes: " + who,
        "all final in %.1f s; exit to final %s".formatted(all, waits.summary("s")));
    return new Times(all, waits);
  }
}
