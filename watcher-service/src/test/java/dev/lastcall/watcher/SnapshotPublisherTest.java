package dev.lastcall.watcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lastcall.bus.Flusher;
import dev.lastcall.bus.Topic;
import dev.lastcall.core.pod.OwnerState;
import dev.lastcall.core.pod.Snapshot;
import dev.lastcall.core.rules.Rules;
import dev.lastcall.core.rules.Settings;
import dev.lastcall.core.stuck.OutageDetector;
import dev.lastcall.core.text.Json;
import dev.lastcall.kube.api.ApiClient;
import dev.lastcall.kube.api.Clients;
import dev.lastcall.testkit.FakeCluster;
import dev.lastcall.testkit.TestClock;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SnapshotPublisherTest {
  private static final String POD = "/api/v1/namespaces/team/pods/task";

  @AutoClose private final FakeCluster cluster = new FakeCluster();
  @AutoClose private SnapshotPublisher publisher;
  private final TestClock clock = new TestClock();
  private final DriftDetector drift = new DriftDetector(clock);
  private final Map<String, Snapshot> topic = new HashMap<>();
  private int sent;
  private boolean leading = true;
  private boolean writesFail;

  @BeforeEach
  void start(@TempDir Path folder) throws IOException {
    cluster.apply("/api/v1/namespaces/team", "metadata: {labels: {lastcall.dev/mode: observe}}");
    cluster.apply(POD, "spec: {restartPolicy: Never, nodeName: node, containers: [{name: main}]}");
    Rules rules = Rules.defaults(Settings.DEFAULTS);
    publisher =
        new SnapshotPublisher(
            new ApiClient(Clients.connect(cluster.kubeconfig(folder), null)),
            this::send,
            new Flusher(() -> {}, clock),
            () -> rules,
            drift,
            () -> leading,
            new OutageDetector(10),
            new SimpleMeterRegistry());
    drift.reachedEnd();
  }

  private CompletableFuture<?> send(Topic to, String uid, byte[] value) {
    sent++;
    if (writesFail) {
      return CompletableFuture.failedFuture(new IOException());
    }
    topic.compute(
        uid, (_, _) -> value == null ? null : Json.MAPPER.readValue(value, Snapshot.class));
    drift.seen(uid, DriftDetector.hash(value));
    return CompletableFuture.completedFuture(null);
  }

  private void publishUntil(BooleanSupplier done) {
    await()
        .pollInSameThread()
        .pollInterval(Duration.ofMillis(1))
        .until(() -> {
          clock.advance(Duration.ofSeconds(1));
          drift.reachedEnd();
          publisher.publish();
          return done.getAsBoolean();
        });
  }

  @Test
  void aSnapshotFollowsThePodItsEventsAndItsOwnerAndEndsInATombstone() {
    cluster.apply("/apis/batch", "versions: [{groupVersion: batch/v1}]");
    cluster.apply("/apis/batch/v1", "resources: [{name: jobs}]");
    publishUntil(() -> topic.containsKey("task-uid"));
    assertThat(topic.get("task-uid").namespace().mode()).isEqualTo("observe");

    cluster.apply(
        "/api/v1/namespaces/team/events/e",
        "{reason: FailedMount, involvedObject: {kind: Pod, uid: task-uid}}");
    publishUntil(() -> topic.get("task-uid").events().size() == 1);
    cluster.apply(
        POD,
        "metadata: {ownerReferences: [{apiVersion: batch/v0, kind: Job, name: job, uid: job-uid,"
            + " controller: true}]}");
    cluster.apply(
        "/apis/batch/v1/namespaces/team/jobs/job",
        "status: {conditions: [{type: Failed, status: 'True'}]}");
    publishUntil(() -> topic.get("task-uid").ownerState() == OwnerState.FAILED);
    cluster.delete(POD);
    publishUntil(topic::isEmpty);
    assertThat(cluster.writes()).isEmpty();
  }

  @Test
  void aSnapshotFollowsItsOwnersOwner() {
    cluster.apply("/apis/batch", "versions: [{groupVersion: batch/v1}]");
    cluster.apply("/apis/batch/v1", "resources: [{name: jobs}]");
    cluster.apply("/apis/ray.io", "versions: [{groupVersion: ray.io/v1}]");
    cluster.apply("/apis/ray.io/v1", "resources: [{name: rayjobs}]");
    String ownedBy =
        "metadata: {ownerReferences: [{apiVersion: %s, kind: %s, name: %3$s, uid: %3$s-uid,"
            + " controller: true}]}";
    cluster.apply(
        "/apis/batch/v1/namespaces/team/jobs/job", ownedBy.formatted("ray.io/v1", "RayJob", "ray"));
    cluster.apply(POD, ownedBy.formatted("batch/v1", "Job", "job"));
    publishUntil(() ->
        topic.containsKey("task-uid") && topic.get("task-uid").ownerState() == OwnerState.ACTIVE);

    cluster.apply(
        "/apis/ray.io/v1/namespaces/team/rayjobs/ray", "status: {jobDeploymentStatus: Failed}");
    publishUntil(() -> topic.get("task-uid").ownerState() == OwnerState.FAILED);
    assertThat(topic.get("task-uid").endedAbove()).hasToString("RayJob/ray");
  }

  @Test
  void aDriverThatTheWatchLacksIsGoneOnlyIfItDoesNotExist() {
    cluster.apply(POD + "-notebook", "spec: {restartPolicy: Always}");
    String executor =
        "{spec: {restartPolicy: Never}, metadata: {labels: {spark-role: executor}, ownerReferences:"
            + " [{apiVersion: v1, kind: Pod, name: %1$s, uid: %1$s-uid, controller: true}]}}";
    cluster.apply(POD, executor.formatted("task-notebook"));
    publishUntil(() -> topic.containsKey("task-uid"));
    cluster.apply(POD + "2", executor.formatted("deleted"));
    publishUntil(() ->
        topic.containsKey("task2-uid") && topic.get("task2-uid").ownerState() == OwnerState.GONE);

    assertThat(topic.get("task-uid").ownerState()).isEqualTo(OwnerState.UNKNOWN);
  }

  @Test
  void aChangeThatNoDecisionReadsIsNotPublished() {
    publishUntil(() -> sent == 1);
    cluster.apply(POD, "status: {podIP: 10.0.0.1}");
    cluster.apply(POD + "2", "spec: {restartPolicy: Never}");
    publishUntil(() -> topic.size() == 2);
    assertThat(sent).isEqualTo(2);
  }

  @Test
  void aStandbyPublishesNothingAndCatchesUpWhenItLeads() {
    leading = false;
    drift.seen("deleted-meanwhile", 42);
    publishUntil(publisher::ready);
    assertThat(sent).isZero();

    leading = true;
    publishUntil(() -> sent == 2);
    assertThat(topic).containsOnlyKeys("task-uid");
  }

  @Test
  void aRecordThatWasLostOrOverwrittenIsSentAgain() {
    writesFail = true;
    publishUntil(() -> sent == 1);
    writesFail = false;
    publishUntil(() -> topic.containsKey("task-uid"));

    topic.clear();
    drift.seen("task-uid", 42);
    publishUntil(() -> topic.containsKey("task-uid"));
    assertThat(sent).isEqualTo(3);
  }
}
