package dev.lastcall.actuator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lastcall.actuator.gate.Budget;
import dev.lastcall.actuator.gate.ClusterState;
import dev.lastcall.actuator.gate.Gate;
import dev.lastcall.actuator.hold.Holds;
import dev.lastcall.actuator.hold.Placeholders;
import dev.lastcall.actuator.step.RoutineEvents;
import dev.lastcall.actuator.step.Steps;
import dev.lastcall.bus.Flusher;
import dev.lastcall.bus.Topic;
import dev.lastcall.core.record.ActionRecord;
import dev.lastcall.core.record.Decision;
import dev.lastcall.core.record.Step;
import dev.lastcall.core.rules.Rules;
import dev.lastcall.core.text.Json;
import dev.lastcall.kube.api.ApiClient;
import dev.lastcall.kube.api.Clients;
import dev.lastcall.service.config.ActuatorProperties;
import dev.lastcall.service.config.LastcallProperties;
import dev.lastcall.service.config.SettingsBinder;
import dev.lastcall.testkit.FakeCluster;
import dev.lastcall.testkit.TestClock;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/**
 * The actuator without Kafka, on a fake cluster, with the default settings unless a test changes
 * them.
 */
abstract class ActuatorFixture {
  static final String POD = "/api/v1/namespaces/team/pods/task";
  static final String NAMESPACE = "/api/v1/namespaces/team";
  static final String DEFAULT = "/api/v1/namespaces/default";
  static final String LATCH =
      "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies/lastcall-latch";
  static final String RUNNING = "{running: {}}";
  static final String BAD_IMAGE =
      "{waiting: {reason: ErrImagePull, message: 'code = NotFound: not found'}}";

  @AutoClose final FakeCluster cluster = new FakeCluster();
  final TestClock clock = new TestClock();
  final MeterRegistry meters = new SimpleMeterRegistry();
  final List<ActionRecord> records = new CopyOnWriteArrayList<>();
  final Map<String, String> settings = new HashMap<>();
  String rulesFile = "{}";
  Runnable whileRecording = () -> {};
  Optional<WorkQueue.Requeue> requeue;
  ClusterState state;
  Budget budget;
  RoutineEvents routineEvents;
  private ApiClient api;
  private PodReconciler reconciler;

  @BeforeEach
  void createCluster(@TempDir Path folder) throws IOException {
    api =
        new ApiClient(
            Clients.connect(cluster.kubeconfig(folder), null), clock, 1000, 8, (_, _) -> {});
    cluster.apply(NAMESPACE, "{}");
    cluster.apply(DEFAULT, "{}");
    for (String name : List.of("", "-result", "-hold")) {
      String metadata = "metadata: {uid: %s, creationTimestamp: '2027-01-01T00:00:00Z'}\n";
      cluster.apply(
          LATCH + name, metadata.formatted("policy" + name) + "spec: {validations: [{}]}");
      cluster.apply(
          LATCH.replace("policies", "policybindings") + name,
          metadata.formatted("binding" + name)
              + "spec: {policyName: lastcall-latch"
              + name
              + ", validationActions: [Deny]}");
    }
  }

  @AfterEach
  void stop() {
    if (state != null) {
      state.close();
      routineEvents.close();
    }
  }

  void start() {
    SettingsBinder binder = SettingsBinder.of(settings, Map.of());
    ActuatorProperties properties = binder.bind(ActuatorProperties.class);
    Rules parsed =
        Rules.of(
            "rules.yaml",
            rulesFile.getBytes(UTF_8),
            binder.bind(LastcallProperties.class).settings());
    Supplier<Rules> rules = () -> parsed;
    Flusher flusher = new Flusher(() -> {}, clock);
    ActionRecorder recorder = new ActionRecorder(this::record, flusher, clock, meters);
    state = new ClusterState(api, rules, clock, meters);
    budget = new Budget(properties, clock);
    Holds holds =
        new Holds(
            api,
            new Placeholders(api, properties),
            rules,
            properties.requireHold(),
            recorder::released,
            clock,
            meters);
    routineEvents = new RoutineEvents(api, flusher, meters);
    Steps steps = new Steps(api, routineEvents, clock, meters);
    reconciler =
        new PodReconciler(
            new Gate(api, rules, state, budget, properties, clock),
            budget,
            holds,
            steps,
            new PodsInFlight(api, rules, holds),
            recorder);
    await()
        .atMost(Duration.ofSeconds(5))
        .pollInterval(Duration.ofMillis(5))
        .until(() -> state.synced() && state.latched() == parsed.settings().concludes());
  }

  private CompletableFuture<?> record(Topic topic, String key, byte[] value) {
    records.add(Json.MAPPER.readValue(value, ActionRecord.class));
    whileRecording.run();
    return CompletableFuture.completedFuture(null);
  }

  static String exited(int code) {
    return "{terminated: {exitCode: " + code + ", finishedAt: '2027-01-01T11:00:00Z'}}";
  }

  /** A pod with the containers main and proxy, in these states. The proxy is named as a sidecar. */
  void pod(String main, String proxy) {
    cluster.apply(
        POD,
        """
        metadata: {creationTimestamp: '2027-01-01T10:00:00Z', annotations: {lastcall.dev/sidecars: proxy, lastcall.dev/linger: 0s}}
        spec:
          restartPolicy: Never
          nodeName: node
          containers: [{name: main, image: 'work:1', resources: {requests: {cpu: 2}}}, {name: proxy, image: 'agent:1'}]
        status: {phase: Running, containerStatuses: [{name: main, state: %s}, {name: proxy, state: %s}]}
        """
            .formatted(main, proxy));
  }

  /** A pod whose image has been missing for longer than its delay. */
  void stuckPod() {
    pod(BAD_IMAGE, RUNNING);
    assertThat(take(Step.MARK)).isEqualTo("done ImageNotFound");
    clock.advance(Duration.ofHours(1));
    cluster.writes().clear();
  }

  void ownedBy(String apiVersion, String kind) {
    cluster.apply(
        POD,
        "metadata: {ownerReferences: [{apiVersion: %s, kind: %s, name: owner, uid: owner-uid, controller: true}]}"
            .formatted(apiVersion, kind));
  }

  /** Like a forged one, it is right about nothing but the pod and the step. */
  Decision decision(Step step, String fields) {
    ObjectNode json =
        Json.object()
            .put("at", clock.instant().toString())
            .put("observed", clock.instant().toString())
            .put("uid", "task-uid")
            .put("namespace", "team")
            .put("pod", "task")
            .put("action", step.action().toString())
            .put("step", step.toString())
            .put("rule", "forged")
            .put("reason", "Forged");
    json.putArray("containers").add("forged");
    return Json.MAPPER.treeToValue(
        json.setAll(new YAMLMapper().readTree(fields).asObject()), Decision.class);
  }

  String take(Step step) {
    return take(decision(step, "{}"));
  }

  /** Returns the outcome and the reason of its record. */
  String take(Decision decision) {
    return take(decision, clock.instant());
  }

  String take(Decision decision, Instant received) {
    if (reconciler == null) {
      start();
    }
    CompletableFuture<Boolean> recorded = new CompletableFuture<>();
    requeue = reconciler.process(new PodReconciler.Request(decision, received, recorded), () -> {});
    assertThat(recorded).isCompleted();
    return records.getLast().outcome() + " " + records.getLast().reason();
  }

  List<String> writes() {
    return cluster.writes().stream()
        .map(write -> write.line().replaceFirst("/api.*/namespaces/", ""))
        .toList();
  }

  String pod(String pointer) {
    return cluster.get(POD).at(pointer).asString("");
  }

  List<String> events(String reason) {
    return cluster.writes().stream()
        .map(FakeCluster.Write::body)
        .filter(body -> body.path("reason").asString("").equals(reason))
        .map(body -> body.at("/metadata/name").asString())
        .toList();
  }
}
