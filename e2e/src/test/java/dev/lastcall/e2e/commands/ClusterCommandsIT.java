package dev.lastcall.e2e.commands;

import static dev.lastcall.e2e.cluster.Wait.within;
import static dev.lastcall.e2e.workload.Containers.sh;
import static dev.lastcall.e2e.workload.Containers.withImage;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lastcall.e2e.cluster.Checkout;
import dev.lastcall.e2e.cluster.Cluster;
import dev.lastcall.e2e.cluster.Command;
import dev.lastcall.e2e.cluster.Io;
import dev.lastcall.e2e.cluster.NeedsCluster;
import dev.lastcall.e2e.product.Child;
import dev.lastcall.e2e.product.Lastcall;
import dev.lastcall.e2e.product.Ports;
import dev.lastcall.e2e.product.Product;
import dev.lastcall.e2e.workload.GhostNode;
import dev.lastcall.e2e.workload.Images;
import dev.lastcall.e2e.workload.Kind;
import dev.lastcall.e2e.workload.PodLife;
import dev.lastcall.e2e.workload.Scratch;
import dev.lastcall.e2e.workload.Task;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.batch.v1.JobSpecBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The commands that read or steer a cluster, through the launcher. */
@NeedsCluster
class ClusterCommandsIT {
  private static final Duration PATIENCE = ofSeconds(60);

  @AutoClose private final Scratch scratch = new Scratch("commands");
  @TempDir private Path folder;

  private PodLife hanging(String name, Task task, String sidecar) {
    PodLife pod = scratch.createPod(name, task);
    within(PATIENCE, "the work to end").until(() -> pod.running().equals(List.of(sidecar)));
    return pod;
  }

  private Path rules(String text) {
    return Io.get(() -> Files.writeString(folder.resolve("rules.yaml"), text));
  }

  @Test
  void scanExplainAndDiffReadWithNothingInstalled() {
    Task task =
        Kind.QUIT
            .task("ran")
            .spec(spec ->
                spec.editFirstContainer()
                    .withNewResources()
                    .addToRequests("cpu", new Quantity("250m"))
                    .endResources()
                    .endContainer());
    scratch.createPod("working", Task.of(sh("main", "serve")));
    PodLife pod = hanging("hanging", task, "istio-proxy");
    String version = pod.latest().getMetadata().getResourceVersion();

    assertThat(Lastcall.command("scan", "-n", scratch.name()).succeed())
        .containsPattern("hanging +stop-sidecars now +0.25 ")
        .contains("would act on 1 of 2 pods, and free 0.25 CPUs");
    assertThat(Lastcall.command("explain", "pod/working", "-n", scratch.name()).succeed())
        .contains("Next:  nothing", "waiting for main")
        .doesNotContain("Note:");
    JsonNode changes =
        Lastcall.json(
            "rules",
            "diff",
            rules("rules: [{name: day, match: {cause: Unfinished}, delay: 1d, action: fail}]")
                .toString(),
            "-n",
            scratch.name());
    assertThat(
            changes
                .valueStream()
                .map(each ->
                    each.path("pod").asString() + " " + each.at("/after/action").asString()))
        .containsExactly("working fail");
    assertThat(pod.latest().getMetadata().getResourceVersion()).isEqualTo(version);
  }

  @Test
  void runObeysLiveRulesAndThePauseAndKeepsItsHistory() {
    Path rules = rules("rules: [{name: not-yet, match: {cause: WorkEnded}, action: wait}]");
    String data;
    PodLife pod;
    try (Product product =
        Product.run(
            Map.of("LASTCALL_WAYS", "exec,conclude"),
            "--namespace",
            scratch.name(),
            "--rules",
            rules.toString())) {
      data = product.dataDir().toString();
      Child lastcall = product.broker();
      pod =
          hanging(
              "task",
              Task.of(sh("main", "true"), sh("agent", "until [ -e /tmp/done ]; do sleep 0.2; done"))
                  .annotated(Map.of("lastcall.dev/sidecars", "agent", "lastcall.dev/linger", "0s")),
              "agent");
      rules("rules: [{name: not-yet, mtach: {cause: WorkEnded}, action: wait}]");
      within(PATIENCE, "the refusal")
          .until(() -> Lastcall.metric(lastcall, "lastcall_rules_valid") == 0);

      Lastcall.command("pause", "--reason", "a drill").succeed();
      try {
        rules("sidecars: [{name: agent, containers: [agent], exec: [touch, /tmp/done]}]");
        within(PATIENCE, "the deferral")
            .until(() -> Lastcall.metric(lastcall, "lastcall_deferred_pods") == 1);
        assertThat(Lastcall.command("explain", "task", "-n", scratch.name()).succeed())
            .contains("Next:  nothing, since Lastcall is paused: a drill");
        assertThat(Lastcall.command("status").run().status()).as("paused").isEqualTo(5);
        assertThat(pod.running()).containsExactly("agent");
      } finally {
        Lastcall.command("resume").succeed();
      }
      pod.awaitPhase("Succeeded", PATIENCE);
      assertThat(
              Lastcall.command("decisions", "--data-dir", data, "--action", "exec", "--since", "5m")
                  .succeed())
          .contains("exec done")
          .doesNotContain("wait");
      assertThat(
              Command.of(
                      "timeout",
                      "6",
                      Checkout.path("lastcall"),
                      "decisions",
                      "--data-dir",
                      data,
                      "--follow")
                  .run())
          .satisfies(result -> assertThat(result.out()).contains("exec done"))
          .extracting(Command.Result::status)
          .isEqualTo(124);
    }
    scratch.kubectl("delete", "pod", "task");
    assertThat(Lastcall.command("decisions", "task", "--data-dir", data, "-v").succeed())
        .containsSubsequence(
            "Lastcall waits",
            "terminate (exec)",
            "exec deferred: Lastcall is paused: a drill",
            "exec done");
  }

  @Test
  @Tag("long")
  void aDryRunChangesNothing() {
    PodLife pod = hanging("task", Kind.QUIT.task("ran"), "istio-proxy");
    PodLife stuck =
        scratch.createPod(
            "stuck",
            Task.of(withImage(Images.MISSPELLED, sh("main", "true")))
                .annotated("lastcall.dev/stuck-grace", "2s"));
    try (Product product = Product.run("--dry-run", "--namespace", scratch.name())) {
      within(PATIENCE, "both records")
          .until(() ->
              Lastcall.metric(product.broker(), "lastcall_actions_total{outcome=\"dry-run\"") >= 3);
    }
    assertThat(pod.running()).containsExactly("istio-proxy");
    assertThat(stuck.phase()).isEqualTo("Pending");
    assertThat(scratch.kubectl("get", "pods,events", "-o", "json"))
        .doesNotContain("Lastcall", ".lastcall.dev/");
  }

  @Test
  @Tag("long")
  void aRuleCanFailAWholeJobAndForceADeletion() {
    Path rules =
        rules(
            """
            rules:
              - {name: whole, match: {cause: InvalidImageName}, delay: 0s, action: fail-job}
              - {name: force, match: {cause: Terminating}, delay: 1s, action: force-delete}
            """);
    try (Product _ = Product.run("--namespace", scratch.name(), "--rules", rules.toString());
        GhostNode ghost = new GhostNode("ghost")) {
      scratch.createJob(
          "job",
          new JobSpecBuilder().withBackoffLimit(6).build(),
          Kind.MALFORMED_IMAGE.task("ran"));
      within(PATIENCE, "the Job to fail")
          .untilAsserted(() -> assertThat(scratch.jobConditions("job")).contains("Failed"));
      assertThat(scratch.history().pods()).hasSize(1);

      PodLife stranded =
          scratch.createPod(
              "stranded",
              Task.of(sh("main", "serve")).spec(spec -> spec.withNodeName(ghost.name())));
      scratch.kubectl("delete", "pod", "stranded", "--grace-period=1", "--wait=false");
      within(ofSeconds(15), "the pod to go").until(stranded::isGone);
    }
  }

  @Test
  void runEndsWithNoStackTraceIfItIsStoppedBeforeItIsReady() {
    try (Product product = Product.starting()) {
      assertThat(product.first().stop()).isEqualTo(143);
      assertThat(product.first().log()).content().doesNotContain("Exception");
    }
  }

  @Test
  void runSaysWhatToDoWithNoRightsOrNoBroker() throws IOException {
    Path kubeconfig =
        Files.writeString(
            folder.resolve("kubeconfig"), Cluster.kubectl("config", "view", "--raw").succeed());
    Command.of(
            "kubectl",
            "--kubeconfig",
            kubeconfig.toString(),
            "config",
            "set-credentials",
            "admin",
            "--token",
            scratch.kubectl("create", "token", "default").strip())
        .succeed();
    assertThat(Lastcall.command("run", "--kubeconfig", kubeconfig.toString()).run().err().lines())
        .singleElement()
        .asString()
        .contains("not allowed to: watch pods");
    assertThat(Lastcall.command("run", "--kafka", "127.0.0.1:" + Ports.free()).run().err().lines())
        .singleElement()
        .asString()
        .contains("that the broker is up");
  }
}
