package dev.lastcall.e2e.faults;

import static dev.lastcall.e2e.cluster.Wait.holds;
import static dev.lastcall.e2e.cluster.Wait.within;
import static dev.lastcall.e2e.workload.Containers.proxy;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lastcall.e2e.cluster.Cluster;
import dev.lastcall.e2e.cluster.Command;
import dev.lastcall.e2e.product.ApiProxy;
import dev.lastcall.e2e.product.Child;
import dev.lastcall.e2e.product.Lastcall;
import dev.lastcall.e2e.product.Product;
import dev.lastcall.e2e.product.Service;
import dev.lastcall.e2e.workload.Kind;
import dev.lastcall.e2e.workload.PodLife;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;

/** The faults that Lastcall promises to survive. */
final class Faults {
  /** Each step of ending a pod, by the request that takes it. */
  private static final Map<String, Pattern> STEPS =
      new TreeMap<>(
          Map.of(
              "quit", Pattern.compile("^GET \\S+/portforward"),
              "label", Pattern.compile("^PATCH \\S+/status .*result\":\"Succeeded"),
              "swap", Pattern.compile("^PATCH \\S+/pods/[^/\\s]+ .*stopped-by-lastcall"),
              "stamp", Pattern.compile("^PATCH \\S+/status .*\\.lastcall\\.dev/"),
              "hold", Pattern.compile("^POST \\S+/pods "),
              "conclude", Pattern.compile("^PATCH \\S+/status .*concluded"),
              "release", Pattern.compile("^DELETE \\S+/pods/lastcall-hold-"),
              "restore", Pattern.compile("^PATCH \\S+/pods/[^/\\s]+ .*original-image[^,]*:null")));

  private final Product product;
  private final ApiProxy proxy;
  private final Traffic traffic;
  private volatile Instant dataLost = Instant.MIN;

  Faults(Product product, ApiProxy proxy, Traffic traffic) {
    this.product = product;
    this.proxy = proxy;
    this.traffic = traffic;
  }

  /** When Kafka last came back empty. */
  Instant dataLost() {
    return dataLost;
  }

  List<Fault> kills(Service service) {
    return STEPS.keySet().stream().map(step -> kill(service, step)).toList();
  }

  /** Those that are over in seconds. */
  List<Fault> brief() {
    return List.of(
        new Fault("broker restart", () -> brokerDown(() -> {})),
        new Fault("429s", this::throttle),
        new Fault("expired watch", this::expireWatches),
        new Fault("loss of all Kafka data", this::loseData));
  }

  List<Fault> lengthy() {
    return List.of(
        new Fault("60 s broker outage", () -> brokerDown(() -> staysAlive(ofSeconds(60)))),
        new Fault(
            "API server restart",
            () -> traffic.pausedDuring(() -> Cluster.control("restart", "kube-apiserver"))),
        new Fault("silent watch", this::silenceWatches),
        new Fault(
            "kubelet restart",
            () -> traffic.betweenStarts(() -> Cluster.control("restart", "kubelet"))),
        new Fault("lost node", this::loseNode));
  }

  /** Those in which the kubelet would fail a pod before Lastcall can conclude it. */
  List<Fault> races() {
    return List.of(
        new Fault("kubelet down while a sidecar exits 143", this::sidecarExitsWithNoKubelet),
        new Fault(
            "proxy exits 1 after quit while the actuator is dead", this::proxyFailsWithNoActuator),
        new Fault("proxy exits 1 after quit while Lastcall is paused", this::proxyFailsInAPause));
  }

  private void sidecarExitsWithNoKubelet() {
    traffic.betweenStarts(this::stopKubeletAsASidecarExits);
  }

  private void stopKubeletAsASidecarExits() {
    PodLife pod = awaitStamp(traffic.send(Kind.CONCLUDE), "swap");
    within(ofSeconds(30), "the sidecar to be signalled")
        .until(() -> traffic.log(pod, "agent").contains("SIGTERM"));
    Cluster.control("stop", "kubelet");
    assertThat(pod.running()).as("what the kubelet last reported").containsExactly("agent");
    holds(ofSeconds(8), () -> assertThat(pod.isFinished()).isFalse());
    Cluster.control("start", "kubelet");
  }

  private void proxyFailsWithNoActuator() {
    PodLife pod = awaitStamp(traffic.send(Kind.QUIT_FAILS), "quit");
    Child actuator = product.service(Service.ACTUATOR);
    actuator.kill();
    // A busy kubelet reports the exit only with the phase Failed, which the latch refuses. So the
    // exit is not waited for, and the count of late conclusions shows that it came first.
    holds(ofSeconds(15), () -> assertThat(pod.phase()).isEqualTo("Running"));
    actuator.start();
    pod.awaitPhase("Succeeded", ofMinutes(2));
    within(ofMinutes(1), "it to be counted as late")
        .until(() -> Lastcall.metric(actuator, "lastcall_late_conclusions_total") > 0);
  }

  private void proxyFailsInAPause() {
    PodLife pod = awaitStamp(traffic.send(Kind.QUIT_FAILS), "quit");
    Cluster.kubectl("annotate", "namespace", "default", "lastcall.dev/paused=a fault").succeed();
    try {
      assertThat(pod.running()).as("what runs as the pause begins").containsExactly("istio-proxy");
      // A busy kubelet reports the exit only with the phase Failed, which the latch refuses. The
      // proxy then shows as running, and stopping it must wait for the end of the pause.
      Instant end = Instant.now().plusSeconds(45);
      within(ofMinutes(1), "a conclude, or the end of the pause")
          .until(() -> pod.isFinished() || Instant.now().isAfter(end));
      assertThat(pod.phase()).isEqualTo(pod.running().isEmpty() ? "Succeeded" : "Running");
    } finally {
      Lastcall.command("resume").succeed();
    }
  }

  private static PodLife awaitStamp(PodLife pod, String step) {
    within(ofMinutes(3), "the step " + step).until(() -> pod.isStamped(step));
    return pod;
  }

  /** The request reaches the API server, and its answer never comes back. */
  Fault kill(Service service, String step) {
    return new Fault(
        "kill -9 of the " + service + " at " + step,
        () -> {
          Child child = product.service(service);
          AtomicBoolean armed = new AtomicBoolean(true);
          proxy.use((request, exchange) -> {
            boolean now =
                STEPS.get(step).matcher(request.line() + " " + request.body()).find()
                    && armed.getAndSet(false);
            if (now && service == Service.ACTUATOR) {
              exchange.silence();
            }
            exchange.forward(request);
            if (now) {
              child.kill();
            }
          });
          within(ofMinutes(3), "a pod to reach the step " + step).until(() -> !child.isAlive());
          proxy.use(ApiProxy.PASS);
          child.start();
        });
  }

  private void brokerDown(Runnable meanwhile) {
    product.broker().kill();
    meanwhile.run();
    product.broker().start();
  }

  private void loseData() {
    brokerDown(() ->
        Command.of("find", product.dataDir().toString(), "-mindepth", "1", "-delete").succeed());
    dataLost = Instant.now();
  }

  private void throttle() {
    byte[] status =
        "{\"kind\": \"Status\", \"code\": 429, \"message\": \"Too many requests\"}".getBytes(UTF_8);
    AtomicInteger refused = new AtomicInteger();
    proxy.use((_, exchange) -> {
      refused.incrementAndGet();
      exchange.answer(429, "Retry-After: 2\r\n", status);
    });
    staysAlive(ofSeconds(8));
    proxy.use(ApiProxy.PASS);
    assertThat(refused).as("requests in 8 s of being told to wait 2 s").hasValueBetween(1, 400);
  }

  /** The API server itself then answers that the version is too old. */
  private void expireWatches() {
    Set<String> expired = ConcurrentHashMap.newKeySet();
    AtomicBoolean listedAgain = new AtomicBoolean();
    proxy.use((request, exchange) -> {
      boolean ofPods = request.line().contains("restartPolicy");
      boolean spoil =
          request.isWatch() && expired.add(request.line().replaceAll("resourceVersion=\\d+", ""));
      listedAgain.compareAndSet(false, ofPods && !request.isWatch());
      exchange.forward(
          spoil
              ? new ApiProxy.Request(
                  request.head().replaceAll("resourceVersion=\\d+", "resourceVersion=1"), "")
              : request);
    });
    proxy.cutWatches();
    within(ofSeconds(30), "the watcher to list pods again").untilTrue(listedAgain);
    proxy.use(ApiProxy.PASS);
  }

  private void silenceWatches() {
    proxy.silenceWatches();
    staysAlive(ofSeconds(35));
  }

  private void loseNode() {
    traffic.betweenStarts(() -> Cluster.control("stop", "kubelet"));
    staysAlive(ofSeconds(70));
    Cluster.control("start", "kubelet");
  }

  private void staysAlive(Duration time) {
    holds(
        time,
        () ->
            assertThat(Service.values())
                .allSatisfy(service ->
                    assertThat(product.service(service).get("/actuator/health/liveness"))
                        .isPresent()));
  }
}
