package dev.lastcall.e2e.deploy;

import static dev.lastcall.e2e.cluster.Wait.within;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.lastcall.e2e.cluster.Command;
import dev.lastcall.e2e.product.Lastcall;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import tools.jackson.databind.JsonNode;

/** What a task's author, an operator and whoever pays ask of an installed Lastcall. */
record Roles(Teams teams, Prometheus prometheus) {
  private static final String TIME = "\\d{4}-\\d\\d-\\d\\dT[\\d:]{8}Z";

  Stream<DynamicTest> tests() {
    return Stream.of(
        dynamicTest("an author learns why a pod was failed", this::failedPod),
        dynamicTest("an author asks about a Job", this::job),
        dynamicTest("an author gets the installed rules, and who holds the quota", this::stuckPod),
        dynamicTest("an author learns that the namespace is only observed", this::observed),
        dynamicTest("an author sees the status, and no records", this::authorsLimits),
        dynamicTest("an author and an operator learn of a pause", this::pause),
        dynamicTest("an operator reads the decisions, twice at once", this::decisions),
        dynamicTest("an operator narrows the decisions", this::filters),
        dynamicTest("a pod with no node held no GPUs", this::costs),
        dynamicTest("a dry run counts each pod once", this::dryRun));
  }

  private void failedPod() {
    assertThat(teams.author.lastcall("explain", teams.typo.name()).succeed())
        .containsPattern(
            "Past:  " + TIME + "  Lastcall .*Failed.*ImageNotFound.*bussybox.*\\(rule impatient\\)")
        .doesNotContain("137", "none matches");
  }

  private void job() {
    assertThat(teams.author.lastcall("explain", "job/typo").succeed())
        .contains(teams.typo.name() + " is Failed", "(rule impatient)")
        .doesNotContain("/no-node");
  }

  private void stuckPod() {
    String quota =
        "/few refuses new pods: 1 of 1 pods is used. Stuck or hung pods hold 100% of it: stuck"
            + " (SecretMissing).";
    assertThat(teams.author.lastcall("explain", "stuck").succeed())
        .contains("Rule:  patient", "Next:  fail in 2h59m", quota)
        .doesNotContain("Note:");
    assertThat(teams.author.lastcall("scan", "-n", teams.enforced.name()).succeed())
        .containsPattern("stuck +fail in 2h59m")
        .contains(quota);
  }

  private void observed() {
    assertThat(teams.observedAuthor.lastcall("explain", "hanging").succeed())
        .containsPattern("Next:  nothing, since .* only observed. Otherwise: stop-sidecars");
  }

  private void authorsLimits() {
    assertThat(teams.author.lastcall("status").succeed())
        .contains(
            "is healthy", "Mode:     enforce", ", valid", "Latch:    installed", "Paused:   no")
        .containsPattern("policy +1/1 +\\d+");
    Command.Result refusal = teams.author.lastcall("decisions").run();
    assertThat(refusal.err().lines()).singleElement().asString().contains("forbidden");
    assertThat(refusal.status()).isEqualTo(1);
  }

  private void pause() {
    Lastcall.command("pause", "--reason", "a drill").succeed();
    try {
      Command.Result status =
          within(ofSeconds(30), "the exit code 5")
              .until(teams.operator.lastcall("status")::run, result -> result.status() == 5);
      assertThat(status.out()).contains("Paused:   yes: a drill").containsPattern("kafka +1/1");
      assertThat(teams.author.lastcall("explain", "stuck").succeed())
          .contains("Next:  nothing, since Lastcall is paused: a drill");
    } finally {
      Lastcall.command("resume").succeed();
    }
  }

  private Command decisionsOfTheJob(String... more) {
    return teams
        .operator
        .lastcall("decisions", "-n", teams.enforced.name(), "--owner", "job/typo")
        .with(more);
  }

  private void decisions() {
    var verbose =
        CompletableFuture.supplyAsync(decisionsOfTheJob("-v")::succeed, Thread::startVirtualThread);
    String brief = decisionsOfTheJob().succeed();

    assertThat(brief).doesNotContain("PATCH", "started");
    assertThat(
            brief.lines().filter(line -> line.contains("fail done: ") || line.contains("(fail)")))
        .singleElement()
        .asString()
        .contains("bussybox", "(rule impatient)");
    assertThat(verbose.join())
        .containsSubsequence("cleanup (fail)", "fail started", "fail done", "PATCH");
  }

  private void filters() {
    assertThat(decisionsOfTheJob("--until", teams.began.toString()).succeed()).isEmpty();
    assertThat(
            teams
                .operator
                .lastcall("decisions", "--outcome", "dry-run", "--since", teams.began.toString())
                .succeed()
                .lines())
        .isNotEmpty()
        .allMatch(line -> line.contains(" dry-run: "));
  }

  private void costs() {
    JsonNode report =
        teams.operator.json(
            "report", "--since", "12h", "--by", "label:team", "-n", teams.enforced.name());
    assertThat(row(report, "vision").path("ended").asInt()).isEqualTo(1);
    assertThat(row(report, "vision").at("/nodeHours/cpu").asDouble()).isPositive();
    assertThat(row(report, "speech").path("ended").asInt()).isEqualTo(1);
    assertThat(row(report, "speech").at("/quotaHours/gpu").asDouble()).isPositive();
    assertThat(report.at("/total/nodeHours/gpu").asDouble()).isZero();

    String gpus = "{resource='gpu',namespace='" + teams.enforced.name() + "'";
    within(ofSeconds(30), "the metrics")
        .untilAsserted(() -> {
          assertThat(
                  prometheus.query(
                      "lastcall_hung_request_seconds_total" + gpus + ",held='quota'} > 0"))
              .hasSize(1);
          assertThat(
                  prometheus.query(
                      "sum(lastcall_ended_pods_total{namespace='"
                          + teams.enforced.name()
                          + "'}) == 2"))
              .hasSize(1);
        });
    assertThat(prometheus.query("lastcall_freed_requests_total" + gpus + "} == 0")).hasSize(1);
    assertThat(prometheus.query("lastcall_hung_request_seconds_total" + gpus + ",held='node'} > 0"))
        .isEmpty();
  }

  private void dryRun() {
    assertThat(
            teams
                .operator
                .lastcall("report", "-n", teams.observed.name(), "-o", "csv")
                .succeed()
                .lines())
        .hasSize(2)
        .last()
        .asString()
        .startsWith("\"" + teams.observed.name() + "\",0,2,0,");
  }

  private static JsonNode row(JsonNode report, String group) {
    return report
        .path("rows")
        .valueStream()
        .filter(row -> row.path("group").asString().equals(group))
        .findFirst()
        .orElseThrow(() -> new AssertionError("No " + group + " in " + report));
  }
}
