package dev.lastcall.e2e.bench;

import static dev.lastcall.e2e.cluster.Wait.within;
import static dev.lastcall.e2e.workload.Containers.proxy;
import static dev.lastcall.e2e.workload.Containers.sh;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import dev.lastcall.e2e.cluster.Cluster;
import dev.lastcall.e2e.product.ApiProxy;
import dev.lastcall.e2e.product.Product;
import dev.lastcall.e2e.workload.Containers;
import dev.lastcall.e2e.workload.PodLife;
import dev.lastcall.e2e.workload.Scratch;
import dev.lastcall.e2e.workload.Task;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Each way to stop a sidecar on a real kubelet: how long it takes beside a native sidecar, and what
 * it costs.
 */
final class KubeletBench {
  private static final int ROUNDS = 15;

  private KubeletBench() {}

  private static Map<String, Function<String, Task>> ways() {
    Map<String, Function<String, Task>> ways = new LinkedHashMap<>();
    ways.put(
        "native",
        work ->
            Task.of(sh("main", work))
                .spec(spec ->
                    spec.withInitContainers(
                        proxy("agent", "").edit().withRestartPolicy("Always").build())));
    ways.put("quit", work -> Task.of(sh("main", work), Containers.istio("port=15020")));
    ways.put(
        "swap",
        work ->
            Task.of(sh("main", work), proxy("agent", ""))
                .annotated("lastcall.dev/sidecars", "agent"));
    ways.put(
        "conclude",
        work ->
            Task.of(sh("main", work), proxy("agent", "term=143"))
                .annotated("lastcall.dev/sidecars", "agent"));
    return ways;
  }

  static void latency() {
    Map<String, List<Double>> seconds = new LinkedHashMap<>();
    Random random = new Random(1);
    try (Product _ = Product.separate();
        Scratch scratch = new Scratch("kubelet")) {
      for (int round = 0; round < ROUNDS; round++) {
        Map<String, PodLife> pods = new LinkedHashMap<>();
        String suffix = "-" + round;
        // The kubelet looks once a second, so the exits are spread over a second.
        ways()
            .forEach((way, task) ->
                pods.put(
                    way,
                    scratch.createJob(
                        way + suffix,
                        task.apply(
                            "sleep 3.%03d; mark %s"
                                .formatted(random.nextInt(1000), way + suffix)))));
        Map<String, Instant> exits = new HashMap<>();
        while (!pods.keySet().stream().allMatch(way -> exits.containsKey(way + suffix))) {
          scratch.marks().forEach(mark -> exits.putIfAbsent(mark, Instant.now()));
          Bench.rest(Duration.ofMillis(5));
        }
        pods.forEach((way, pod) ->
            seconds
                .computeIfAbsent(way, _ -> new ArrayList<>())
                .add(Duration.between(exits.get(way + suffix), stopped(pod)).toMillis() / 1000.0));
      }
    }
    double natively = Sample.of(seconds.get("native").stream()).percentile(50);
    seconds.forEach((way, times) -> {
      Sample sample = Sample.of(times.stream());
      Bench.report(
          "Main's exit to a stopped pod: " + way,
          "median %.2f s (%.2f of native), slowest %.2f s, of %d"
              .formatted(
                  sample.percentile(50),
                  sample.percentile(50) / natively,
                  sample.percentile(100),
                  times.size()));
    });
  }

  private static Instant stopped(PodLife pod) {
    return within(ofMinutes(1), pod.name() + " to stop")
        .until(
            () ->
                pod.versions().stream()
                    .filter(seen -> seen.pod().getStatus().getPhase().equals("Succeeded"))
                    .filter(seen ->
                        Stream.concat(
                                seen.pod().getStatus().getContainerStatuses().stream(),
                                seen.pod().getStatus().getInitContainerStatuses().stream())
                            .allMatch(each -> each.getState().getRunning() == null))
                    .findFirst(),
            Optional::isPresent)
        .orElseThrow()
        .at();
  }

  static void cost() {
    Map<String, Integer> counts = new ConcurrentHashMap<>();
    try (ApiProxy proxy = new ApiProxy();
        Product _ = Product.separate(proxy.env());
        Scratch scratch = new Scratch("cost")) {
      stopped(scratch.createJob("first", ways().get("quit").apply("true")));
      proxy.use((request, exchange) -> {
        counts.merge(kind(request), 1, Integer::sum);
        exchange.forward(request);
      });
      int pods = 10;
      for (String way : List.of("quit", "swap", "conclude")) {
        counts.clear();
        IntStream.range(0, pods)
            .mapToObj(i -> scratch.createJob(way + "-" + i, ways().get(way).apply("sleep 4")))
            .toList()
            .forEach(KubeletBench::stopped);
        within(ofMinutes(1), "the holds to end")
            .during(ofSeconds(2))
            .until(() -> Cluster.holds().isEmpty());
        counts.keySet().removeAll(List.of("watch", "lease"));
        Bench.report("Requests to end " + pods + " pods: " + way, new TreeMap<>(counts).toString());
      }
      counts.clear();
      Bench.rest(ofMinutes(1));
      Bench.report("Requests in an idle minute", new TreeMap<>(counts).toString());
    }
  }

  private static String kind(ApiProxy.Request request) {
    String line = request.line();
    return request.isWatch()
        ? "watch"
        : Stream.of("lease", "node", "event", "portforward", "pod", "namespace")
            .filter(word -> line.contains("/" + word))
            .findFirst()
            .orElse("other");
  }
}
