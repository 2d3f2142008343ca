package dev.lastcall.actuator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lastcall.core.record.Decision;
import dev.lastcall.core.record.Step;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Each test makes one check the only thing between a decision and a write. */
class GateTest extends ActuatorFixture {
  private void assertNothingIsWritten(Decision decision, String outcome) {
    assertThat(take(decision)).isEqualTo(outcome);
    assertThat(writes()).isEmpty();
  }

  private void assertNothingIsWritten(Step step, String outcome) {
    assertNothingIsWritten(decision(step, "{}"), outcome);
  }

  @Test
  void aNamespaceOutOfScopeIsNotEvenRead() {
    settings.put("namespaces", "other");
    cluster.on("GET " + POD, () -> 403);
    assertNothingIsWritten(Step.SWAP, "refused OutOfScope");
  }

  @Test
  void aDecisionOfADryRunIsOnlyRecorded() {
    pod(exited(0), RUNNING);
    assertNothingIsWritten(decision(Step.SWAP, "dryRun: true"), "dry-run Forged");
  }

  @Test
  void aNamespaceThatObservesOverridesTheDecision() {
    pod(exited(0), RUNNING);
    cluster.apply(NAMESPACE, "metadata: {labels: {lastcall.dev/mode: observe}}");
    assertNothingIsWritten(Step.SWAP, "dry-run WorkEnded");
  }

  @Test
  void aNamespaceThatCannotBeReadStopsTheStep() {
    pod(exited(0), RUNNING);
    cluster.delete(NAMESPACE);
    assertNothingIsWritten(Step.SWAP, "failed CallFailed");
  }

  @Test
  void aPodThatIsGoneIsRefused() {
    assertNothingIsWritten(Step.SWAP, "refused PodGone");
  }

  @Test
  void anotherPodOfTheSameNameIsRefused() {
    pod(exited(0), RUNNING);
    assertNothingIsWritten(decision(Step.SWAP, "uid: earlier"), "refused PodGone");
  }

  @Test
  void aStepThatTheLivePodDoesNotCallForIsRefused() {
    pod(exited(0), RUNNING);
    assertNothingIsWritten(Step.DELETE, "refused NotWarranted");
  }

  @Test
  void anOldMarkDoesNotRestartATimer() {
    Decision old = decision(Step.MARK, "outage: any");
    clock.advance(Duration.ofMinutes(1));
    stuckPod();
    assertNothingIsWritten(old, "refused NotWarranted");
    assertThat(take(decision(Step.MARK, "outage: any"))).isEqualTo("done Outage");
  }

  @Test
  void aPauseDefersAStepUntilItIsLifted() {
    pod(exited(0), RUNNING);
    cluster.apply(DEFAULT, "metadata: {annotations: {lastcall.dev/paused: testing}}");
    assertNothingIsWritten(Step.SWAP, "deferred Paused");
    assertThat(requeue.orElseThrow().ready().getAsBoolean()).isFalse();

    cluster.apply(DEFAULT, "metadata: {annotations: {lastcall.dev/paused: null}}");
    await().until(() -> requeue.orElseThrow().ready().getAsBoolean());
  }

  @Test
  void aPodThatOnlyLacksItsPhaseIsFinishedThroughAPauseAndAShutdown() {
    pod(exited(0), exited(143));
    cluster.apply(
        POD,
        "metadata: {labels: {lastcall.dev/result: Succeeded, lastcall.dev/result-uid: task-uid}}");
    cluster.apply(DEFAULT, "metadata: {annotations: {lastcall.dev/paused: testing}}");
    start();
    state.beginShutdown();
    assertThat(take(Step.CONCLUDE)).isEqualTo("done WorkEnded");
  }

  @Test
  void noNewPodIsBegunDuringAShutdown() {
    pod(exited(0), RUNNING);
    start();
    state.beginShutdown();
    assertNothingIsWritten(Step.SWAP, "deferred Paused");
  }

  @Test
  void aStepThatReliesOnTheLatchWaitsForIt() {
    pod(exited(0), RUNNING);
    start();
    cluster.delete(LATCH);
    await().until(() -> !state.latched());
    assertNothingIsWritten(Step.SWAP, "deferred NoLatch");
  }

  @Test
  void aPodThatWasNotStoppedIsDeletedOnlyIfItsNodeHasBeenReady() {
    pod(exited(0), RUNNING);
    cluster.apply(
        POD,
        "status: {phase: Succeeded, conditions: [{type: LastcallConcluded, status: 'True',"
            + " lastTransitionTime: '2027-01-01T11:00:00Z'}]}");
    ownedBy("batch/v1", "Job");
    String node =
        "status: {conditions: [{type: Ready, status: 'True', lastTransitionTime:"
            + " '2027-01-01T%s:00Z'}]}";
    cluster.apply("/api/v1/nodes/node", node.formatted("12:00"));
    assertNothingIsWritten(Step.DELETE, "deferred NodeNotReady");

    cluster.apply("/api/v1/nodes/node", node.formatted("11:56"));
    assertNothingIsWritten(Step.DELETE, "deferred NodeNotReady");

    cluster.apply("/api/v1/nodes/node", node.formatted("10:00"));
    assertThat(take(Step.DELETE)).isEqualTo("done NotStopped");
  }

  @Test
  void aSpentBudgetDefersAFailure() {
    settings.put("actuator.budget-per-namespace", "1");
    stuckPod();
    assertThat(take(Step.FAIL)).isEqualTo("done ImageNotFound");
    JsonNode conditions = cluster.get(POD).at("/status/conditions/0");
    cluster.delete(POD);
    pod(BAD_IMAGE, RUNNING);
    cluster.apply(POD, "status: {conditions: [" + conditions + "]}");
    cluster.writes().clear();

    assertNothingIsWritten(Step.FAIL, "deferred Budget");
  }

  private void podOfAFailedWorkflow() {
    pod(BAD_IMAGE, BAD_IMAGE);
    ownedBy("argoproj.io/v0", "Workflow");
    cluster.apply(POD, "metadata: {labels: {workflows.argoproj.io/workflow: owner}}");
    cluster.apply("/apis/argoproj.io", "versions: [{groupVersion: argoproj.io/v2}]");
    cluster.apply("/apis/argoproj.io/v2", "resources: [{name: workflows}]");
    cluster.apply(
        "/apis/argoproj.io/v2/namespaces/team/workflows/owner", "status: {phase: Failed}");
  }

  @Test
  void anOwnerIsReadAtTheVersionThatIsServed() {
    podOfAFailedWorkflow();
    assertThat(take(Step.DELETE)).isEqualTo("done OwnerEnded");
  }

  @ParameterizedTest
  @ValueSource(ints = {403, 401})
  void anOwnerThatCannotBeReadGivesTheCause(int status) {
    podOfAFailedWorkflow();
    cluster.on("GET .*/workflows/owner", () -> status);
    assertNothingIsWritten(Step.DELETE, "failed CallFailed");
    assertThat(records.getLast().message()).contains("read the owner", "status " + status);
  }
}
