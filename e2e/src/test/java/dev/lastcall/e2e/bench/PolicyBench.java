package dev.lastcall.e2e.bench;

import static dev.lastcall.e2e.cluster.Wait.within;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import dev.lastcall.e2e.cluster.Command;
import dev.lastcall.e2e.product.Child;
import dev.lastcall.e2e.product.Lastcall;
import dev.lastcall.e2e.product.Product;
import dev.lastcall.e2e.product.Service;
import dev.lastcall.e2e.product.Topics;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Snapshots a second through a real broker. One pod in ten lingers, and so has a decision and a
 * timer.
 */
final class PolicyBench {
  private static final int PODS = 100_000;
  private static final int SNAPSHOTS = 1_200_000;

  private PolicyBench() {}

  static void run() {
    Fleet fleet = new Fleet("policy");
    fleet.add(0, 1, "Never", 8);
    try (Product product = Product.separate();
        Progress progress = new Progress(product)) {
      Topics topics = new Topics(product.bootstrapServers());
      Map.Entry<String, String> real =
          within(ofMinutes(1), "a snapshot")
              .until(topics::snapshots, all -> !all.isEmpty())
              .entrySet()
              .iterator()
              .next();
      progress.suspendCompaction();
      product.service(Service.WATCHER).stop();
      product.service(Service.ACTUATOR).stop();
      List<Child> policies = new ArrayList<>(List.of(product.service(Service.POLICY)));
      measure("one instance on one core", policies, progress, () -> fill(topics, real));
      double before = Usage.cpuSeconds(policies.getFirst());
      Bench.rest(ofSeconds(10));
      Bench.report(
          "Policy at rest",
          "%.1f%% of a core with %,.0f timers"
              .formatted(
                  10 * (Usage.cpuSeconds(policies.getFirst()) - before),
                  Lastcall.metric(policies.getFirst(), "lastcall_timers")));
      policies.add(product.add(Service.POLICY));
      within(ofMinutes(1), "both to have partitions")
          .until(() ->
              policies.stream().allMatch(each -> Lastcall.metric(each, "lastcall_timers") > 0));
      measure("two instances", policies, progress, () -> fill(topics, real));
    }
  }

  private static void fill(Topics topics, Map.Entry<String, String> real) {
    String lingering =
        real.getValue()
            .replaceFirst(
                "\"status\":\"running\"",
                "\"status\":\"terminated\",\"finished\":\"" + Instant.now() + "\"")
            .replace("\"annotations\":{", "\"annotations\":{\"lastcall.dev/linger\":\"1h\",");
    topics.sendAll(
        IntStream.range(0, SNAPSHOTS)
            .mapToObj(i -> {
              String uid = new UUID(0, i % PODS).toString();
              return new ProducerRecord<>(
                  "lastcall.pods",
                  uid,
                  (i % 10 == 0 ? lingering : real.getValue()).replace(real.getKey(), uid));
            }));
  }

  /**
   * Takes the rate from what is left to do once the topic is full, so that the producer has no part
   * in it.
   */
  private static void measure(String who, List<Child> policies, Progress progress, Runnable fill) {
    long end = progress.judged() + SNAPSHOTS;
    policies.forEach(Child::stop);
    fill.run();
    policies.parallelStream().forEach(Child::start);
    if (policies.size() == 1) {
      Command.of("taskset", "-apc", "0", "" + policies.getFirst().pid()).succeed();
    }
    long started = progress.judged();
    long from = within(ofMinutes(1), "a commit").until(progress::judged, now -> now > started);
    long half = (from + end) / 2;
    long began = System.nanoTime();
    long middle = within(ofMinutes(5), "half").until(progress::judged, now -> now >= half);
    double first = (System.nanoTime() - began) / 1e9;
    double second =
        Bench.secondsOf(
            () -> within(ofMinutes(5), "the rest").until(() -> progress.judged() >= end));
    Bench.report(
        "Policy throughput: " + who,
        "%,.0f snapshots a second in the first half, and %,.0f in the second"
            .formatted((middle - from) / first, (end - middle) / second));
  }
}
