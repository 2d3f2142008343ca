package dev.lastcall.e2e.bench;

import static dev.lastcall.e2e.cluster.Wait.within;
import static dev.lastcall.e2e.workload.Containers.proxy;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import dev.lastcall.e2e.product.ApiProxy;
import dev.lastcall.e2e.product.Product;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * From the API showing main's exit to Lastcall's first requests for that pod, as a proxy in between
 * sees them.
 */
final class ReactionBench {
  private static final int WARM_UP_SECONDS = 10;
  private static final int SECONDS = 35;

  private static final Pattern CALL = Pattern.compile("(GET|PATCH) \\S+/task-(\\d+)");

  private ReactionBench() {}

  static void run() {
    Fleet.addNodes();
    measure("small", 0, 50);
    measure("large", 8, 50);
    measure("large", 8, 20);
  }

  private static void measure(String size, int variables, int perSecond) {
    int pods = SECONDS * perSecond;
    String namespace = size + "-" + perSecond;
    Fleet fleet = new Fleet(namespace);
    fleet.add(0, pods, "Never", variables);
    Map<String, Map<Integer, Long>> first =
        Map.of("GET", new ConcurrentHashMap<>(), "PATCH", new ConcurrentHashMap<>());
    try (ApiProxy proxy = new ApiProxy();
        Product _ =
            Product.separate(
                proxy.env(),
                "--lastcall.namespaces=" + namespace,
                "--lastcall.watcher.leader-election=false")) {
      proxy.use((request, exchange) -> {
        Matcher call = CALL.matcher(request.line());
        if (call.lookingAt()) {
          first.get(call.group(1)).putIfAbsent(Integer.valueOf(call.group(2)), System.nanoTime());
        }
        exchange.forward(request);
      });
      fleet.watch(_ -> {});
      Bench.rest(ofSeconds(5));
      Bench.atRate(perSecond, pods, fleet::endWork);
      within(ofMinutes(1), "every swap").until(() -> first.get("PATCH").size() == pods);
    }
    for (String method : List.of("GET", "PATCH")) {
      Sample millis =
          Sample.of(
              IntStream.range(WARM_UP_SECONDS * perSecond, pods)
                  .mapToObj(pod -> (first.get(method).get(pod) - fleet.exited.get(pod)) / 1e6));
      Bench.report(
          "Reaction at "
              + perSecond
              + " "
              + size
              + " pods a second: first "
              + (method.equals("GET") ? "call" : "write"),
          millis.summary("ms"));
    }
  }
}
