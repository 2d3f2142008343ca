package dev.lastcall.e2e.bench;

import static dev.lastcall.e2e.cluster.Wait.within;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMinutes;
import static java.util.stream.Collectors.joining;

import dev.lastcall.e2e.product.ApiProxy;
import dev.lastcall.e2e.product.Product;
import dev.lastcall.e2e.product.Service;
import dev.lastcall.e2e.product.Topics;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import tools.jackson.databind.node.ObjectNode;

/**
 * Start-up time and memory with many pods, each with its own Job and five Events. A proxy makes up
 * the lists from real objects, since an API server with that many does not fit beside what is
 * measured.
 */
final class SizeBench {
  private static final int PAGE = 500;
  private static final int EVENTS_PER_POD = 5;
  private static final Pattern TOKEN = Pattern.compile("continue=(\\d+)");
  private static final List<String> REASONS =
      List.of("Scheduled", "Pulling", "Pulled", "Created", "Started");

  /** The heap that the chart's default limit gives. */
  private static final String HEAP = "-Xmx614m";

  private final int pods;
  private final ObjectNode pod;
  private final ObjectNode job;

  private SizeBench(int pods, ObjectNode pod, ObjectNode job) {
    this.pods = pods;
    this.pod = pod;
    this.job = job;
  }

  static void run() {
    Fleet.addNodes();
    Fleet fleet = new Fleet("size");
    fleet.add(0, 1, "Never", 8);
    ObjectNode pod = Topics.JSON.readTree(RawApi.call("GET", fleet.path(0), "")).asObject();
    String manifest =
        """
        {"metadata": {"name": "job"}, "spec": {"suspend": true, "template": {"spec": %s}}}
        """
            .formatted(pod.path("spec"));
    ObjectNode job =
        Topics.JSON
            .readTree(RawApi.call("POST", "/apis/batch/v1/namespaces/size/jobs", manifest))
            .asObject();
    for (int pods : List.of(15_000, 150_000)) {
      try (ApiProxy proxy = new ApiProxy()) {
        SizeBench bench = new SizeBench(pods, pod, job);
        proxy.use(bench::handle);
        bench.measure(proxy.env());
      }
    }
  }

  private void handle(ApiProxy.Request request, ApiProxy.Exchange exchange) throws IOException {
    String line = request.isWatch() ? "" : request.line();
    if (line.contains("restartPolicy")) {
      page(line, exchange, pods, this::pod);
    } else if (line.contains("/jobs?")) {
      page(line, exchange, pods, this::job);
    } else if (line.contains("involvedObject.kind")) {
      page(line, exchange, pods * EVENTS_PER_POD, SizeBench::event);
    } else {
      exchange.forward(request);
    }
  }

  private String pod(int i) {
    ObjectNode metadata =
        pod.withObject("metadata").put("uid", new UUID(0, i).toString()).put("name", "task-" + i);
    metadata.withObject("labels").put("execution-id", "run-" + i);
    metadata
        .putArray("ownerReferences")
        .addObject()
        .put("apiVersion", "batch/v1")
        .put("kind", "Job")
        .put("name", "job-" + i)
        .put("uid", new UUID(1, i).toString())
        .put("controller", true);
    pod.withObject("spec").put("nodeName", "node-" + i % 5000);
    return pod.toString();
  }

  private String job(int i) {
    job.withObject("metadata").put("uid", new UUID(1, i).toString()).put("name", "job-" + i);
    return job.toString();
  }

  private static String event(int i) {
    return "{\"metadata\":{\"namespace\":\"size\",\"name\":\"event-"
        + i
        + "\",\"uid\":\""
        + new UUID(2, i)
        + "\"},\"involvedObject\":{\"kind\":\"Pod\",\"uid\":\""
        + new UUID(0, i / EVENTS_PER_POD)
        + "\",\"fieldPath\":\"spec.containers{main}\"},\"reason\":\""
        + REASONS.get(i % EVENTS_PER_POD)
        + "\",\"message\":\"Successfully pulled image"
        + " \\\"registry.example.com/team/trainer:1.2.3\\\" in 2.1s\","
        + "\"lastTimestamp\":\"2027-01-01T00:00:00Z\"}";
  }

  private static void page(
      String line, ApiProxy.Exchange exchange, int total, IntFunction<String> item)
      throws IOException {
    int from =
        TOKEN.matcher(line).results().mapToInt(token -> Integer.parseInt(token.group(1))).sum();
    String items = IntStream.range(from, from + PAGE).mapToObj(item).collect(joining(","));
    String version =
        Topics.JSON
            .readTree(RawApi.call("GET", "/api/v1/namespaces?limit=1", ""))
            .at("/metadata/resourceVersion")
            .asString();
    String list =
        "{\"metadata\":{\"resourceVersion\":\"%s\",\"continue\":\"%s\"},\"items\":[%s]}"
            .formatted(version, from + PAGE < total ? from + PAGE : "", items);
    exchange.answer(200, "", list.getBytes(UTF_8));
  }

  private void measure(Map<String, String> cluster) {
    Map<String, String> env = new HashMap<>(cluster);
    env.put("LASTCALL_CACHE_DIR", "");
    env.put(
        "LASTCALL_JAVA_OPTIONS",
        HEAP + " " + System.getenv().getOrDefault("LASTCALL_JAVA_OPTIONS", ""));
    long start = System.nanoTime();
    try (Product product = Product.separate(env, "--lastcall.watcher.leader-election=false");
        Progress policy = new Progress(product)) {
      within(ofMinutes(10), "the policy to have judged every pod")
          .until(() -> policy.judged() >= pods);
      double seconds = (System.nanoTime() - start) / 1e9;
      Function<Service, String> memory =
          service -> {
            long peak = Usage.peakResidentMib(product.service(service).pid());
            return "%d MiB of live heap (%d resident at most)"
                .formatted(Usage.liveHeapMib(product.service(service)), peak);
          };
      Bench.report(
          "Size: %,d pods of %.1f KB, with their Jobs and Events"
              .formatted(pods, pod.toString().length() / 1000.0),
          "all judged %.0f s after launch; watcher %s, policy %s"
              .formatted(seconds, memory.apply(Service.WATCHER), memory.apply(Service.POLICY)));
    }
  }
}
