package dev.lastcall.e2e.bench;

import static dev.lastcall.e2e.cluster.Wait.within;
import static java.time.Duration.ofSeconds;
import static java.util.stream.Collectors.joining;

import dev.lastcall.e2e.cluster.Cluster;
import dev.lastcall.e2e.product.Topics;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Pods on nodes that have no kubelet, and a stand-in that reports for each node, one status at a
 * time as a kubelet does.
 */
final class Fleet {
  static final int NODES = 50;

  private static final Pattern NAME = Pattern.compile("\"name\":\"task-(\\d+)\"");
  private static final String RUNNING = "{\"running\":{\"startedAt\":\"2027-01-01T00:00:00Z\"}}";
  private static final String EXITED =
      "{\"terminated\":{\"exitCode\":0,\"finishedAt\":\"2027-01-01T00:10:00Z\"}}";
  private static final String KILLED = EXITED.replace("\"exitCode\":0", "\"exitCode\":143");
  private static final String BAD_IMAGE =
      "{\"waiting\":{\"reason\":\"ErrImagePull\",\"message\":\"rpc error: code = NotFound desc ="
          + " not found\"}}";
  private static final List<ExecutorService> KUBELETS =
      IntStream.range(0, NODES)
          .mapToObj(_ -> Executors.newSingleThreadExecutor(Thread.ofVirtual().factory()))
          .toList();

  private final String namespace;

  /** When the API first showed each of these, by {@link System#nanoTime}. */
  final Map<Integer, Long> exited = new ConcurrentHashMap<>();

  final Map<Integer, Long> ended = new ConcurrentHashMap<>();

  final Map<Integer, Long> sidecarKilled = new ConcurrentHashMap<>();
  final Map<Integer, Long> timerStarted = new ConcurrentHashMap<>();
  private final Set<Integer> swapped = ConcurrentHashMap.newKeySet();

  Fleet(String namespace) {
    this.namespace = namespace;
    RawApi.call("POST", "/api/v1/namespaces", "{\"metadata\":{\"name\":\"" + namespace + "\"}}");
    within(ofSeconds(30), "the service account")
        .until(() ->
            Cluster.client().serviceAccounts().inNamespace(namespace).withName("default").get()
                != null);
  }

  /** Each keeps its Lease, so that the controllers leave its pods alone. */
  static void addNodes() {
    String leases = "/apis/coordination.k8s.io/v1/namespaces/kube-node-lease/leases";
    Supplier<String> renewed =
        () ->
            "\"spec\":{\"renewTime\":\"%s.000000Z\"}"
                .formatted(Instant.now().toString().substring(0, 19));
    for (int node = 0; node < NODES; node++) {
      RawApi.call(
          "POST",
          "/api/v1/nodes",
          "{\"metadata\":{\"name\":\"node-%d\"},\"status\":{\"conditions\":[{\"type\":\"Ready\",\"status\":\"True\"}]}}"
              .formatted(node));
      // The node controller misses the renewals of a Lease that it first saw with no time.
      RawApi.call(
          "POST",
          leases,
          "{\"metadata\":{\"name\":\"node-%d\"},%s}".formatted(node, renewed.get()));
    }
    Thread.startVirtualThread(() ->
        Bench.atRate(
            5,
            50_000,
            i -> RawApi.call("PATCH", leases + "/node-" + i % NODES, "{" + renewed.get() + "}")));
  }

  String pods() {
    return "/api/v1/namespaces/" + namespace + "/pods";
  }

  String path(int pod) {
    return pods() + "/task-" + pod;
  }

  /** Adds running pods. With eight variables they have about 8 KB, as a workflow engine's do. */
  void add(int from, int to, String restartPolicy, int variables) {
    String env =
        IntStream.range(0, variables)
            .mapToObj(i ->
                "{\"name\":\"SETTING_%d\",\"value\":\"%s\"}"
                    .formatted(i, "s3://bucket/path/".repeat(26)))
            .collect(joining(","));
    Bench.inParallel(
        16,
        to - from,
        i -> {
          RawApi.call(
              "POST",
              pods(),
              """
              {"metadata": {"name": "task-%1$d", "annotations": {"lastcall.dev/sidecars": "agent"}, "labels": {
                 "execution-id": "run-%1$d", "node-id": "n%2$d", "project": "forecasts", "domain": "production", "task-name": "train-model"}},
               "spec": {"nodeName": "node-%2$d", "restartPolicy": "%3$s", "tolerations": [{"operator": "Exists"}], "containers": [
                 {"name": "main", "image": "registry.example.com/team/trainer:1.2.3", "env": [%4$s], "resources": {"requests": {"cpu": "2", "memory": "4Gi"}}},
                 {"name": "agent", "image": "registry.example.com/platform/agent:4.5"}]}}
              """
                  .formatted(from + i, (from + i) % NODES, restartPolicy, env));
          if (!restartPolicy.equals("Always")) {
            report(from + i, RUNNING, RUNNING, "\"phase\":\"Running\",");
          }
        });
  }

  private void report(int pod, String main, String agent, String more) {
    RawApi.call(
        "PATCH",
        path(pod) + "/status",
        """
        {"status": {%s "conditions": [{"type": "PodReadyToStartContainers", "status": "%s"}],
         "containerStatuses": [{"name": "agent", "state": %s}, {"name": "main", "state": %s}]}}
        """
            .formatted(
                more,
                more.contains("Succeeded") || more.contains("Failed") ? "False" : "True",
                agent,
                main));
  }

  /** From now on times are taken, and a swapped sidecar is reported to have exited 0. */
  void watch(IntConsumer onExit) {
    watch(onExit, pod -> report(pod, EXITED, EXITED, "\"phase\":\"Succeeded\","), _ -> {});
  }

  /**
   * The same with sidecars that exit 143, whose pods the stand-in stops once they are concluded.
   */
  void watchKilled() {
    watch(
        _ -> {},
        pod -> report(pod, EXITED, KILLED, ""),
        pod -> report(pod, EXITED, KILLED, "\"phase\":\"Succeeded\","));
  }

  /** The same with stuck pods, which the stand-in stops once they are failed. */
  void watchStuck() {
    watch(_ -> {}, _ -> {}, pod -> report(pod, KILLED, KILLED, "\"phase\":\"Failed\","));
  }

  private void watch(IntConsumer onExit, IntConsumer onSwap, IntConsumer onFinal) {
    RawApi.watch(
        pods(),
        line -> {
          long now = System.nanoTime();
          Matcher name = NAME.matcher(line);
          if (!name.find()) {
            return;
          }
          int pod = Integer.parseInt(name.group(1));
          if (!exited.containsKey(pod) && line.contains("\"exitCode\":0")) {
            exited.put(pod, now);
            onExit.accept(pod);
          }
          if (!swapped.contains(pod) && line.contains("@stopped-by-lastcall")) {
            swapped.add(pod);
            KUBELETS.get(pod % NODES).execute(() -> onSwap.accept(pod));
          }
          if (line.contains("\"exitCode\":143")) {
            sidecarKilled.putIfAbsent(pod, now);
          }
          if (line.contains("\"type\":\"LastcallWaiting\"")) {
            timerStarted.putIfAbsent(pod, now);
          }
          if ((line.contains("\"phase\":\"Succeeded\"") || line.contains("\"phase\":\"Failed\""))
              && ended.putIfAbsent(pod, now) == null) {
            KUBELETS.get(pod % NODES).execute(() -> onFinal.accept(pod));
          }
        });
  }

  /** Returns once the API server has the exit. */
  void endWork(int pod) {
    report(pod, EXITED, RUNNING, "");
  }

  /**
   * Makes the pod's main container wait for an image that does not exist, with a kubelet's Events.
   */
  void failPull(int pod) {
    String uid =
        Topics.JSON.readTree(RawApi.call("GET", path(pod), "")).at("/metadata/uid").asString();
    for (String reason : List.of("Pulling", "Failed", "BackOff")) {
      RawApi.call(
          "POST",
          "/api/v1/namespaces/" + namespace + "/events",
          """
          {"metadata": {"generateName": "task-%1$d."}, "reason": "%2$s", "message": "%2$s for the image trainer:1.2.3",
           "involvedObject": {"kind": "Pod", "namespace": "%3$s", "name": "task-%1$d", "uid": "%4$s", "fieldPath": "spec.containers{main}"}}
          """
              .formatted(pod, reason, namespace, uid));
    }
    report(pod, BAD_IMAGE, RUNNING, "\"phase\":\"Pending\",");
  }
}
