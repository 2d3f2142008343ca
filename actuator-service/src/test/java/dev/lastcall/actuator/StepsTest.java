package dev.lastcall.actuator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lastcall.core.pod.UnstartableImage;
import dev.lastcall.core.record.ActionRecord;
import dev.lastcall.core.record.Outcome;
import dev.lastcall.core.record.Step;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class StepsTest extends ActuatorFixture {
  private static final String JOB = "/apis/batch/v1/namespaces/team/jobs/owner";

  private void podWithAQuitEndpoint() {
    pod(exited(1), RUNNING);
    cluster.apply(
        POD,
        "spec: {containers: [{name: proxy, image: 'istio/proxyv2:1', args: [proxy, sidecar]}]}");
  }

  @Test
  void markStartsTheTimerAndUnmarkClearsIt() {
    stuckPod();
    assertThat(pod("/status/conditions/0/message")).startsWith("container=main,starts=0: ");

    pod(RUNNING, RUNNING);
    assertThat(take(Step.UNMARK)).isEqualTo("done Recovered");
    assertThat(pod("/status/conditions/0/status")).isEqualTo("False");
  }

  @Test
  void aTimerThatTheFirstReleaseStartedIsNeverCutShort() {
    pod(BAD_IMAGE, RUNNING);
    cluster.apply(
        POD,
        "status: {conditions: [{type: LastcallWaiting, status: 'True', reason: ImageNotFound,"
            + " message: 'container main: not found', lastTransitionTime:"
            + " '2027-01-01T11:59:00Z'}]}");

    assertThat(take(Step.MARK)).isEqualTo("done ImageNotFound");
    assertThat(pod("/status/conditions/0/lastTransitionTime")).isEqualTo("2027-01-01T12:00:00Z");
  }

  @Test
  void latchLabelsThePodWhileItsSidecarLingers() {
    pod(exited(0), RUNNING);
    cluster.apply(POD, "metadata: {annotations: {lastcall.dev/linger: 30s}}");
    cluster.apply(
        POD,
        "metadata: {labels: {lastcall.dev/result: Succeeded, lastcall.dev/result-uid: copied}}");
    clock.advance(Duration.ofHours(-1));

    assertThat(take(Step.LATCH)).isEqualTo("done Lingering");
    assertThat(pod("/metadata/labels/lastcall.dev~1result")).isEqualTo("Succeeded");
    assertThat(pod("/metadata/labels/lastcall.dev~1result-uid")).isEqualTo("task-uid");
  }

  @Test
  void swapChangesTheImageWithTheLabelAndRestorePutsItBack() {
    pod(exited(0), RUNNING);
    assertThat(take(Step.SWAP)).isEqualTo("done WorkEnded");
    await().until(() -> !events("LastcallStopping").isEmpty());
    assertThat(writes()).containsExactly("PATCH team/pods/task", "POST team/events");
    assertThat(take(Step.SWAP)).isEqualTo("refused NotWarranted");
    assertThat(cluster.writes().getFirst().body().at("/metadata/labels").toString())
        .contains("Succeeded");
    assertThat(pod("/spec/containers/1/image")).matches(UnstartableImage::matches);
    assertThat(pod("/spec/containers/0/image")).isEqualTo("work:1");

    cluster.apply(
        POD,
        "status: {phase: Succeeded, containerStatuses: [{name: main, state: %s}, {name: proxy, state: %1$s}]}"
            .formatted(exited(0)));
    assertThat(take(Step.RESTORE)).isEqualTo("done Succeeded");
    assertThat(pod("/spec/containers/1/image")).isEqualTo("agent:1");
    assertThat(cluster.get(POD).at("/metadata/annotations").toString()).doesNotContain("agent:1");
  }

  @Test
  void theRecordNamesWhatTheGateFoundAndNotWhatTheDecisionSaid() {
    pod(exited(0), RUNNING);
    take(Step.SWAP);

    assertThat(records)
        .extracting(ActionRecord::outcome)
        .containsExactly(Outcome.STARTED, Outcome.DONE);
    assertThat(records)
        .allSatisfy(record ->
            assertThat(record.rule() + record.containers()).isEqualTo("work-ended[proxy]"));
  }

  @ParameterizedTest
  @CsvSource({"''", "2027-13-45T00:00:00Z rule", "+999999999-01-01T00:00:00Z rule"})
  void aSwapWhoseStampIsUnreadableIsStampedInTheStatus(String stamp) {
    pod(exited(0), RUNNING);
    take(Step.SWAP);
    cluster.apply(POD, "metadata: {annotations: {swap.lastcall.dev/proxy: '%s'}}".formatted(stamp));

    assertThat(take(Step.SWAP)).isEqualTo("done WorkEnded");
    assertThat(pod("/status/conditions/0/type")).isEqualTo("swap.lastcall.dev/proxy");
    assertThat(take(Step.SWAP)).isEqualTo("refused NotWarranted");
  }

  @Test
  void aRefusedSwapIsStampedAndIsNotDone() {
    pod(exited(0), RUNNING);
    cluster.on("PATCH " + POD, () -> 403);

    assertThat(take(Step.SWAP)).isEqualTo("refused CallRefused");
    assertThat(pod("/status/conditions/0/reason")).isEqualTo("Refused");
  }

  @Test
  void callsWithNoAnswerAreCountedForEachContainer() {
    pod(exited(0), RUNNING);
    cluster.on("PATCH " + POD, () -> 500);
    take(Step.SWAP);
    take(Step.SWAP);
    assertThat(pod("/status/conditions/0/reason")).isEmpty();
    assertThat(take(Step.SWAP)).isEqualTo("failed CallFailed");
    assertThat(pod("/status/conditions/0/reason")).isEqualTo("Refused");

    cluster.delete(POD);
    pod(exited(0), RUNNING);
    take(Step.SWAP);
    assertThat(pod("/status/conditions/0/reason")).isEmpty();
  }

  @Test
  void aRefusedQuitIsStamped() {
    podWithAQuitEndpoint();
    cluster.on("GET .*/portforward.ports=15020", () -> 403);

    assertThat(take(Step.QUIT)).isEqualTo("refused CallRefused");
    assertThat(pod("/status/conditions/0/type")).isEqualTo("quit.lastcall.dev/proxy");
  }

  @Test
  void aSidecarThatThereWasNoTimeToCallIsNotStamped() {
    settings.put("ways", "exec,conclude");
    rulesFile = "sidecars: [{name: agent, images: [agent], kind: proxy, exec: [kill, '1']}]";
    pod(exited(1), RUNNING);
    cluster.apply(POD, "spec: {containers: [{name: second, image: 'agent:1'}]}");
    cluster.apply(
        POD,
        "status: {containerStatuses: [{name: main, state: %s}, {name: proxy, state: %s}, {name: second, state: %2$s}]}"
            .formatted(exited(1), RUNNING));
    cluster.on(
        "GET .*/exec.*",
        () -> {
          clock.advance(Duration.ofSeconds(6));
          return 403;
        });

    assertThat(take(Step.EXEC)).isEqualTo("refused CallRefused");
    assertThat(cluster.get(POD).at("/status/conditions").findValuesAsString("type"))
        .containsExactly("exec.lastcall.dev/proxy");
  }

  @Test
  void execRunsTheRulesCommandInTheSidecar() {
    settings.put("ways", "exec,conclude");
    rulesFile = "sidecars: [{name: agent, images: [agent], kind: proxy, exec: [kill, '1']}]";
    pod(exited(1), RUNNING);
    cluster.on("GET .*/exec.*container=proxy&command=kill&command=1", () -> 403);

    assertThat(take(Step.EXEC)).isEqualTo("refused CallRefused");
    assertThat(records.getLast().calls()).contains("exec in proxy: status 403");
  }

  @Test
  void aQuitDoesNotReachAPodThatTookTheNameWhileTheGateWasReading() {
    podWithAQuitEndpoint();
    start();
    AtomicInteger connections = new AtomicInteger();
    cluster.on(
        "GET .*/portforward.*",
        () -> {
          connections.incrementAndGet();
          return 403;
        });
    AtomicBoolean first = new AtomicBoolean(true);
    cluster.on(
        "GET " + POD,
        () -> {
          if (first.getAndSet(false)) {
            clock.advance(Duration.ofSeconds(1));
          } else {
            cluster.apply(POD, "metadata: {uid: successor}");
          }
          return 0;
        });

    assertThat(take(Step.QUIT)).isEqualTo("refused PodGone");
    assertThat(connections).hasValue(0);
  }

  @Test
  void aWriteThatHasWaitedIsCheckedAgainAndItsHoldIsGivenBack() {
    stuckPod();
    whileRecording =
        () -> {
          cluster.apply(DEFAULT, "metadata: {annotations: {lastcall.dev/paused: testing}}");
          clock.advance(Duration.ofSeconds(6));
        };

    assertThat(take(Step.FAIL)).isEqualTo("deferred Paused");
    assertThat(writes())
        .satisfiesExactly(
            line -> assertThat(line).isEqualTo("POST lastcall/pods"),
            line -> assertThat(line).startsWith("DELETE lastcall/pods/"));
  }

  @Test
  void aPodThatChangesBeforeTheWriteIsCheckedAgain() {
    stuckPod();
    whileRecording = () -> pod(RUNNING, RUNNING);

    assertThat(take(Step.FAIL)).isEqualTo("refused NotWarranted");
    assertThat(pod("/status/phase")).isEqualTo("Running");
  }

  @Test
  void concludeHoldsTheRoomAndThenWritesTheWorksResult() {
    pod(exited(0), exited(143));

    assertThat(take(Step.CONCLUDE)).isEqualTo("done WorkEnded");
    routineEvents.close();
    assertThat(writes())
        .containsExactly("POST lastcall/pods", "PATCH team/pods/task/status", "POST team/events");
    assertThat(pod("/status/phase")).isEqualTo("Succeeded");
  }

  /** Only a pod whose status is not stale can be deleted as one that its node has not stopped. */
  @ParameterizedTest
  @CsvSource({
    "kubelet, false, StatusStale",
    "k3s, true, StatusStale",
    "virtual-kubelet, false, WorkEnded"
  })
  void aSwappedSidecarThatStillShowsAsRunningHasExitedIfItsNodeHasAKubelet(
      String manager, boolean killingPosted, String reason) {
    pod(exited(0), RUNNING);
    cluster.apply(POD, "metadata: {managedFields: [{manager: %s}]}".formatted(manager));
    if (killingPosted) {
      cluster.apply(
          "/api/v1/namespaces/team/events/killing",
          "{reason: Killing, involvedObject: {uid: task-uid, fieldPath:"
              + " 'spec.containers{proxy}'}}");
    }
    take(Step.SWAP);
    clock.advance(Duration.ofMinutes(1));

    assertThat(take(Step.CONCLUDE)).startsWith("done");
    assertThat(pod("/status/conditions/0/reason")).isEqualTo(reason);
  }

  @Test
  void noPhaseIsWrittenWithoutAHold() {
    pod(exited(0), exited(143));
    cluster.on("POST .*/lastcall/pods", () -> 403);

    assertThat(take(Step.CONCLUDE)).isEqualTo("deferred NoHold");
    assertThat(pod("/status/phase")).isEqualTo("Running");
  }

  @Test
  void aHelperIsStoppedOnceTheLiveOwnerHasEnded() {
    rulesFile = "helpers: [proxy]";
    pod(exited(0), RUNNING);
    ownedBy("batch/v1", "Job");
    cluster.apply("/apis/batch", "versions: [{groupVersion: batch/v1}]");
    cluster.apply("/apis/batch/v1", "resources: [{name: jobs}]");
    cluster.apply(JOB, "status: {conditions: [{type: Failed, status: 'True'}]}");
    assertThat(take(Step.MARK)).isEqualTo("done HelperAfterOwner");
    clock.advance(Duration.ofMinutes(2));

    assertThat(take(Step.SWAP)).isEqualTo("done HelperAfterOwner");
    assertThat(records.getLast().hang().requests().cpu()).isEqualTo(2);
  }

  @Test
  void failGivesTheCauseAndRemovesAResultLabel() {
    stuckPod();
    cluster.apply(POD, "metadata: {labels: {lastcall.dev/result: Succeeded}}");

    assertThat(take(Step.FAIL)).isEqualTo("done ImageNotFound");
    assertThat(List.of(pod("/status/phase"), pod("/status/reason")))
        .containsExactly("Failed", "ImageNotFound");
    assertThat(cluster.get(POD).at("/metadata/labels").propertyNames())
        .containsExactly("lastcall.dev/concluded");
  }

  @ParameterizedTest
  @CsvSource({"0, done ImageNotFound, 1", "403, refused CallRefused, 0"})
  void failJobIsDoneOnlyIfTheJobWasPatched(int status, String outcome, int deadline) {
    rulesFile =
        "rules: [{name: strict, match: {cause: [ImageNotFound]}, action: fail-job, delay: 1m}]";
    cluster.apply(JOB, "{}");
    cluster.on("PATCH " + JOB, () -> status);
    // The Job is patched even if failing its pod took until after the deadline.
    cluster.on(
        "PATCH " + POD + "/status",
        () -> {
          clock.advance(Duration.ofSeconds(6));
          return 0;
        });
    stuckPod();
    ownedBy("batch/v1", "Job");

    assertThat(take(Step.FAIL_JOB)).isEqualTo(outcome);
    assertThat(cluster.get(JOB).at("/spec/activeDeadlineSeconds").asInt(0)).isEqualTo(deadline);
    assertThat(pod("/status/phase")).isEqualTo("Failed");
  }

  @ParameterizedTest
  @CsvSource({"DELETE, ''", "FORCE_DELETE, 0"})
  void deleteNamesTheVersionThatTheGateSaw(Step step, String grace) {
    rulesFile =
        "rules: [{name: old, match: {cause: [%s]}, action: %s, delay: 1m}]"
            .formatted(step == Step.DELETE ? "Unfinished" : "Terminating", step);
    pod(RUNNING, RUNNING);
    if (step == Step.FORCE_DELETE) {
      cluster.apply(POD, "metadata: {deletionTimestamp: '2027-01-01T11:00:00Z'}");
    }
    String version = pod("/metadata/resourceVersion");

    assertThat(take(step)).startsWith("done");
    JsonNode options = cluster.writes().getFirst().body();
    assertThat(
            List.of("/preconditions/uid", "/preconditions/resourceVersion", "/gracePeriodSeconds"))
        .map(field -> options.at(field).asString(""))
        .containsExactly("task-uid", version, grace);
  }
}
