package dev.lastcall.actuator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lastcall.core.record.Step;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class StepEventsTest extends ActuatorFixture {
  @Test
  void aWarningIsPostedOnceForEachDeadline() {
    pod(BAD_IMAGE, RUNNING);
    for (String outage : List.of("{}", "outage: any", "{}")) {
      take(decision(Step.MARK, outage));
      clock.advance(Duration.ofSeconds(40));
      assertThat(take(decision(Step.WARN, outage))).startsWith("done");
      assertThat(take(decision(Step.WARN, outage))).startsWith("done");
    }

    assertThat(Set.copyOf(events("LastcallStuck"))).hasSize(3);
  }

  @Test
  void eachCauseThatIsDueGetsItsEvent() {
    pod(RUNNING, exited(1));
    cluster.apply(
        POD,
        "{spec: {containers: [{name: proxy, image: 'istio/proxyv2:1'}, {name: prepare}]}, status: {containerStatuses: [{name: main, state: %s}, {name: proxy, state: %s}, {name: prepare, state: %2$s}]}}"
            .formatted(RUNNING, exited(0)));

    assertThat(take(Step.WARN)).startsWith("done");
    assertThat(cluster.writes())
        .extracting(write ->
            write.body().path("type").asString() + " " + write.body().path("reason").asString())
        .containsExactly("Warning LastcallProxyExited", "Normal LastcallPartlyFinished");
  }

  @Test
  void aWarningThatCannotBePostedIsNotDone() {
    pod(RUNNING, RUNNING);
    cluster.apply(POD, "metadata: {annotations: {lastcall.dev/linger: soon}}");
    cluster.on("POST .*/events", () -> 403);

    assertThat(take(Step.WARN)).isEqualTo("failed CallFailed");
  }

  @Test
  void theOwnerIsToldOnceForEachCauseAndItsNextPodWaitsLess() {
    stuckPod();
    ownedBy("batch/v1", "Job");
    assertThat(take(Step.FAIL)).isEqualTo("done ImageNotFound");
    String told = "/api/v1/namespaces/team/events/" + events("LastcallFailedPod").getFirst();
    assertThat(cluster.get(told).at("/involvedObject/kind").asString()).isEqualTo("Job");
    assertThat(cluster.get(told).path("message").asString())
        .contains("NotFound: not found", "(rule needs-fixing)");
    cluster.apply(told, "metadata: {creationTimestamp: '2027-01-01T10:00:00Z'}");

    cluster.delete(POD);
    pod(BAD_IMAGE, RUNNING);
    ownedBy("batch/v1", "Job");
    take(Step.MARK);
    clock.advance(Duration.ofSeconds(20));
    assertThat(take(Step.FAIL)).isEqualTo("done ImageNotFound");
    assertThat(events("LastcallFailedPod"))
        .hasSize(2)
        .containsOnly(events("LastcallFailedPod").getFirst());

    cluster.delete(POD);
    pod(BAD_IMAGE, RUNNING);
    ownedBy("batch/v1", "Job");
    cluster.apply(POD, "spec: {containers: [{name: main, image: 'another:1'}]}");
    take(Step.MARK);
    clock.advance(Duration.ofSeconds(20));
    assertThat(take(Step.FAIL)).isEqualTo("refused NotWarranted");
  }
}
