package dev.lastcall.e2e.faults;

import static dev.lastcall.e2e.cluster.Wait.within;
import static dev.lastcall.e2e.workload.Containers.sh;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lastcall.e2e.cluster.Command;
import dev.lastcall.e2e.cluster.ConcurrentTest;
import dev.lastcall.e2e.cluster.Io;
import dev.lastcall.e2e.cluster.NeedsCluster;
import dev.lastcall.e2e.product.Lastcall;
import dev.lastcall.e2e.product.Product;
import dev.lastcall.e2e.product.Service;
import dev.lastcall.e2e.product.Topics;
import dev.lastcall.e2e.workload.Containers;
import dev.lastcall.e2e.workload.Kind;
import dev.lastcall.e2e.workload.PodLife;
import dev.lastcall.e2e.workload.Scratch;
import dev.lastcall.e2e.workload.Task;
import io.fabric8.kubernetes.api.model.Container;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;

/**
 * Kafka and tenants are not trusted, and secrets stay in the cluster. The tests share the separate
 * services.
 */
@NeedsCluster
class TrustIT {
  private static final Duration PATIENCE = ofSeconds(90);

  @AutoClose private static Product product;
  private static Topics topics;

  @AutoClose private final Scratch scratch = new Scratch("trust");

  @BeforeAll
  static void start() {
    product = Product.separate();
    topics = new Topics(product.bootstrapServers());
  }

  private PodLife working(String name) {
    PodLife pod =
        scratch.createPod(name, Task.of(sh("main", "serve"), Containers.istio("port=15020")));
    within(PATIENCE, "its snapshot")
        .until(
            () -> topics.snapshots().getOrDefault(pod.uid(), "").contains("\"phase\":\"Running\""));
    return pod;
  }

  private String decision(String uid, String pod, String step) {
    return """
    {"schemaVersion": 1, "at": "%1$s", "observed": "%1$s", "uid": "%2$s", "namespace": "%3$s", "pod": "%4$s",
     "action": "cleanup", "step": "%5$s", "containers": ["main", "istio-proxy"], "attempt": 99, "addedByALaterRelease": {}}
    """
        .formatted(Instant.now(), uid, scratch.name(), pod, step);
  }

  private static void assertUnharmed(PodLife pod) {
    assertThat(pod.running()).containsExactly("istio-proxy", "main");
    assertThat(pod.phase()).isEqualTo("Running");
    assertThat(pod.latest().getMetadata().getDeletionTimestamp()).isNull();
    assertThat(pod.hasOwnImages()).isTrue();
    assertThat(pod.latest().getMetadata().getLabels()).doesNotContainKey("lastcall.dev/result");
  }

  @ConcurrentTest
  void forgedDecisionsAreRefused() {
    PodLife pod = working("victim");
    List<String> steps =
        List.of(
            "quit",
            "exec",
            "latch",
            "probe",
            "swap",
            "restore",
            "conclude",
            "fail",
            "fail-job",
            "delete",
            "force-delete",
            "mark",
            "release");

    // One at a time, since the actuator's queue would replace each with the next before the gate
    // saw it.
    for (String step : steps) {
      topics.send("decisions", pod.uid(), decision(pod.uid(), "victim", step));
      within(PATIENCE, "the refusal of " + step)
          .until(() -> topics.actions(pod.uid()).contains(step + " refused"));
    }

    assertThat(topics.actions(pod.uid())).hasSameSizeAs(steps);
    assertUnharmed(pod);
  }

  @ConcurrentTest
  void aForgedSnapshotIsRefusedAndRepaired() {
    PodLife pod = working("victim");
    String real = topics.snapshots().get(pod.uid());

    topics.send(
        "pods",
        pod.uid(),
        real.replaceFirst("\"status\":\"running\"", "\"status\":\"terminated\""));

    within(PATIENCE, "the refusal")
        .untilAsserted(() -> assertThat(topics.actions(pod.uid())).containsOnly("quit refused"));
    within(PATIENCE, "the repair")
        .untilAsserted(() -> assertThat(topics.snapshots()).containsEntry(pod.uid(), real));
    assertUnharmed(pod);
  }

  @ConcurrentTest
  void aReplayChangesNothingEvenForANewPodOfTheSameName() {
    PodLife first = scratch.createPod("task", Kind.QUIT.task("ran"));
    first.awaitPhase("Succeeded", PATIENCE);
    assertThat(topics.actions(first.uid())).startsWith("quit started", "quit done");
    scratch.kubectl("delete", "pod", "task");
    PodLife second = working("task");

    for (String topic : List.of("pods", "decisions")) {
      topics.sendAll(
          topics.records(topic).stream()
              .filter(record -> record.value() != null && record.value().contains(scratch.name()))
              .map(record -> new ProducerRecord<>(record.topic(), record.key(), record.value())));
    }

    within(PATIENCE, "the replay")
        .untilAsserted(() -> assertThat(topics.actions(first.uid())).contains("quit refused"));
    within(PATIENCE, "the repair")
        .untilAsserted(() -> assertThat(topics.snapshots()).doesNotContainKey(first.uid()));
    assertThat(topics.actions(first.uid())).containsOnlyOnce("quit started");
    assertUnharmed(second);
  }

  @ConcurrentTest
  void unreadableRecordsAreRejectedAndBlockNothing() {
    PodLife pod =
        scratch.createPod("task", Kind.QUIT.task("ran").annotated("lastcall.dev/skip", "true"));
    List<String> values =
        List.of(
            "not json",
            "{\"schemaVersion\": 2}",
            "x".repeat(700_000),
            decision(pod.uid(), "../../secrets/x", "delete"));

    topics.sendAll(
        Stream.of("pods", "decisions")
            .flatMap(topic ->
                values.stream()
                    .map(value -> new ProducerRecord<>("lastcall." + topic, pod.uid(), value))));
    scratch.kubectl("annotate", "pod", "task", "lastcall.dev/skip-");

    pod.awaitPhase("Succeeded", PATIENCE);
    assertThat(topics.of("rejected", pod.uid()))
        .extracting(each -> each.path("cause").asString())
        .hasSize(8)
        .anyMatch(cause -> cause.contains("schemaVersion is 2"))
        .anyMatch(cause -> cause.contains("the limit is"));
  }

  @ConcurrentTest
  void runRefusesToJoinTheConsumerGroups() {
    Command.Result result =
        Lastcall.command("run", "--dry-run", "--kafka", product.bootstrapServers()).run();
    assertThat(result.err())
        .contains("lastcall.actuator and lastcall.policy", "LASTCALL_KAFKA_TOPIC_PREFIX");
    assertThat(result.status()).isOne();
  }

  @ConcurrentTest
  void noSecretLeavesTheCluster() {
    String canary = "canary-" + UUID.randomUUID();
    UnaryOperator<Task> secretive =
        task ->
            task.annotated("kubectl.kubernetes.io/last-applied-configuration", canary)
                .spec(spec ->
                    spec.withContainers(
                        spec.buildContainers().stream()
                            .map(each ->
                                each.edit()
                                    .addToArgs(canary)
                                    .addNewEnv()
                                    .withName("TOKEN")
                                    .withValue(canary)
                                    .endEnv()
                                    .build())
                            .toList()));
    Map<PodLife, Kind> pods = new HashMap<>();
    for (Kind kind : List.of(Kind.QUIT, Kind.SWAP, Kind.CONCLUDE, Kind.MALFORMED_IMAGE)) {
      pods.put(scratch.createPod("task-" + pods.size(), secretive.apply(kind.task("ran"))), kind);
    }
    scratch.kubectl("create", "secret", "generic", "path", "--from-literal=DIR=/" + canary);
    Container quoted =
        sh("main", "true")
            .edit()
            .addNewEnvFrom()
            .withNewSecretRef("path", false)
            .endEnvFrom()
            .editFirstVolumeMount()
            .withSubPathExpr("$(DIR)")
            .endVolumeMount()
            .build();
    PodLife misconfigured =
        scratch.createPod("sub-path", Task.of(quoted).annotated("lastcall.dev/stuck-grace", "4s"));
    misconfigured.awaitPhase("Failed", PATIENCE);
    assertThat(misconfigured.versions().toString()).as("what the kubelet said").contains(canary);
    assertThat(misconfigured.latest().getStatus().getMessage())
        .contains("subPathExpr")
        .doesNotContain(canary);
    pods.forEach((pod, kind) -> pod.awaitPhase(kind.result, PATIENCE));

    within(PATIENCE, "an Event")
        .until(() -> scratch.kubectl("get", "events").contains("LastcallStopping"));
    List<String> outlets =
        new ArrayList<>(
            List.of(
                scratch.kubectl(
                    "get", "events", "--field-selector=source=lastcall", "-o", "json")));
    Stream.of("pods", "decisions", "actions", "rejected", "policy-verdicts-changelog")
        .forEach(topic ->
            topics.records(topic).forEach(record -> outlets.add(String.valueOf(record.value()))));
    for (Service service : Service.values()) {
      outlets.add(product.service(service).get("/actuator/prometheus").orElseThrow());
      outlets.add(Io.get(() -> Files.readString(product.service(service).log())));
    }
    assertThat(outlets)
        .anyMatch(text -> text.contains("LastcallStopping"))
        .noneMatch(text -> text.contains(canary));
    pods.forEach((pod, kind) ->
        within(PATIENCE, "the record")
            .untilAsserted(
                () -> assertThat(topics.actions(pod.uid())).contains(kind.step + " done")));
  }

  @ConcurrentTest
  void hostileAnnotationsAndAnEndlessAnswerHurtNoOneElse() {
    Task working = Task.of(sh("main", "serve"), Containers.istio("port=15020"));
    PodLife huge =
        scratch.createPod(
            "huge",
            working.annotated(
                Map.of(
                    "lastcall.dev/sidecars",
                    "a,".repeat(60_000),
                    "lastcall.dev/linger",
                    "9".repeat(100_000),
                    "lastcall.dev/main",
                    "\u001b[2J")));
    PodLife contradictory =
        scratch.createPod(
            "both",
            working.annotated(
                Map.of("lastcall.dev/main", "main", "lastcall.dev/sidecars", "main")));
    PodLife endless =
        scratch.createPod(
            "endless",
            Task.of(
                    sh("main", "sleep 1"),
                    sh("istio-proxy", "while :; do yes | nc -l -p 15020; done"))
                .annotated(Map.of("lastcall.dev/sidecars", "istio-proxy"))
                .spec(spec -> spec.withTerminationGracePeriodSeconds(1L)));
    PodLife slow =
        scratch.createPod(
            "slow",
            Task.of(
                    sh("main", "sleep 1"),
                    sh("istio-proxy", "while :; do sleep 3600 | nc -l -p 15020; done"))
                .annotated(Map.of("lastcall.dev/sidecars", "istio-proxy"))
                .spec(spec -> spec.withTerminationGracePeriodSeconds(1L)));

    Instant neighbour =
        scratch.createPod("neighbour", Kind.QUIT.task("ran")).awaitPhase("Succeeded", PATIENCE);

    endless.awaitPhase("Succeeded", PATIENCE);
    assertThat(slow.awaitPhase("Succeeded", PATIENCE)).isAfter(neighbour);
    for (PodLife pod : List.of(huge, contradictory)) {
      assertUnharmed(pod);
      assertThat(scratch.events(pod))
          .filteredOn(event -> event.getReason().equals("LastcallBadAnnotation"))
          .hasSize(1);
    }
    assertThat(topics.snapshots().get(huge.uid())).hasSizeLessThan(16_000);
  }
}
