package dev.lastcall.e2e.commands;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.lastcall.e2e.cluster.Command;
import dev.lastcall.e2e.cluster.Io;
import dev.lastcall.e2e.product.Lastcall;
import dev.lastcall.e2e.product.Ports;
import dev.lastcall.e2e.product.Topics;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The commands that need no cluster, through the launcher. */
class OfflineCommandsIT {
  private static final String CAPTURED = "libs/kube/src/test/resources/captured/";
  private static final String POD =
      """
      apiVersion: v1
      kind: Pod
      metadata: {name: task, namespace: team, uid: u, annotations: {lastcall.dev/linger: "\\e[2J\\u009b\\u202e"}}
      spec: {restartPolicy: Never, nodeName: node, containers: [{name: main}, {name: istio-proxy}]}
      status:
        containerStatuses:
          - {name: main, state: {waiting: {reason: ErrImagePull, message: "\\e]0;title\\a: not found"}}}
      """;

  @TempDir private Path folder;

  private String file(String content) {
    return Io.get(() -> Files.writeString(Files.createTempFile(folder, "saved", ""), content))
        .toString();
  }

  private static void assertRefused(Command command, int status, String advice) {
    Command.Result result = command.run();
    assertThat(result.err()).contains(advice).doesNotContain("\tat ");
    assertThat(result.status()).isEqualTo(status);
  }

  @Test
  void explainGivesRolesTheRuleAndTheNextStep() {
    assertThat(Lastcall.command("explain", "-f", CAPTURED + "unknown-injected.json").succeed())
        .containsPattern("corp-audit +running +sidecar +injected by a webhook")
        .contains("Rule:  work-ended", "Next:  stop-sidecars now", "was not seen")
        .doesNotContain("managed fields");
  }

  @Test
  void explainReadsSeveralDocumentsWithTheirOwners() {
    String owned =
        POD.replace(
            "uid: u,",
            "uid: u, ownerReferences: [{apiVersion: batch/v1, kind: Job, name: j, uid: j,"
                + " controller: true}],");
    String job =
        "{apiVersion: batch/v1, kind: Job, metadata: {uid: j}, status: {conditions: [{type: Failed,"
            + " status: 'True'}]}}";
    JsonNode explained =
        Topics.JSON.readTree(
            Lastcall.command("explain", "-f", "-", "-o", "json")
                .input(owned + "---\n" + job)
                .succeed());
    assertThat(explained.at("/0/fate/action").asString()).isEqualTo("delete");
    assertThat(explained.at("/0/decision/step").asString()).isEqualTo("delete");
    assertThat(explained.at("/0/notes").toString()).contains("--show-managed-fields", "no Events");
  }

  @Test
  void explainForecastsManifestsAndTemplatesFromStandardInput() {
    String pod =
        "{restartPolicy: Never, containers: [{name: main, image: work}, {name: istio-proxy, image:"
            + " istio/proxyv2}]}";
    String manifests =
        """
        {apiVersion: v1, kind: Pod, metadata: {name: bare}, spec: %1$s}
        ---
        apiVersion: batch/v1
        kind: Job
        metadata: {name: once, namespace: team}
        spec: {template: {spec: %1$s}}
        ---
        apiVersion: batch/v1
        kind: CronJob
        metadata: {name: nightly}
        spec: {schedule: "@daily", jobTemplate: {spec: {template: {spec: %1$s}}}}
        """
            .formatted(pod);
    String next = "Next:  stop-sidecars";
    assertThat(Lastcall.command("explain", "-f", "-").input(manifests).succeed())
        .containsSubsequence(
            "Pod default/bare, as it would be once its work has succeeded", next,
            "Pod team/once, owned by Job/once, as it would be", next,
            "Pod default/nightly, owned by Job/nightly, as it would be", next);
    assertThat(Lastcall.command("explain", "cronjob/nightly", "-f", file(manifests)).succeed())
        .contains("default/nightly")
        .doesNotContain("team/once");
  }

  @Test
  void explainShowsAnOwnersPastFromAFile() {
    String event =
        """
        apiVersion: v1
        kind: Event
        metadata: {name: e, namespace: team}
        involvedObject: {kind: Job, name: nightly, uid: j}
        reason: LastcallFailedPod
        message: Lastcall failed the pod nightly-1.
        lastTimestamp: "2027-01-01T00:00:00Z"
        """;
    assertThat(Lastcall.command("explain", "job/nightly", "-f", file(event)).run().out())
        .contains("Past:", "Lastcall failed the pod nightly-1.");
  }

  @Test
  void explainReadsARedactedPod() {
    String redacted =
        """
        metadata: {name: <REDACTED>, namespace: "***", uid: xxx, creationTimestamp: <redacted>}
        spec: {restartPolicy: Never, containers: [{name: main, image: "registry/***"}]}
        status:
          phase: Pending
          containerStatuses: [{name: main, state: {waiting: {reason: InvalidImageName}}}]
        """;
    assertThat(Lastcall.command("explain", "-f", file(redacted)).succeed())
        .contains("Pod default/redacted is Pending", "Rule:  can-never-start");
  }

  @Test
  void explainFollowsAnchorsUpToALimit() {
    String anchored =
        """
        kind: Pod
        metadata: {name: task}
        spec:
          restartPolicy: Never
          initContainers: [&proxy {name: setup, image: istio/proxyv2}]
          containers:
            - {name: main, image: work}
            - <<: *proxy
              name: mesh
        """;
    assertThat(Lastcall.command("explain", "-f", file(anchored)).succeed())
        .containsPattern("mesh +running +sidecar");
    String bomb =
        IntStream.range(0, 30)
            .mapToObj(i -> "a%d: &a%1$d [%s]\n".formatted(i + 1, ("*a" + i + ", ").repeat(9)))
            .collect(joining("", "a0: &a0 [x]\n", ""));
    assertRefused(Lastcall.command("explain", "-f", file(bomb)), 1, "past a limit");
  }

  @Test
  void explainSaysWhatToRunInPlaceOfDescribe() {
    String described =
        """
        $ kubectl describe pod task
        Name:             task
        Namespace:        team
        Priority:         0
        Status:           Running
        """;
    assertRefused(
        Lastcall.command("explain", "-f", "-").input(described), 1, "kubectl get pod POD -o yaml");
  }

  @Test
  void textFromPodsStaysText() {
    for (String format : List.of("text", "json")) {
      assertThat(Lastcall.command("explain", "-f", file(POD), "-o", format).succeed())
          .contains("title")
          .doesNotContainPattern("[\\p{Cc}\\p{Cf}&&[^\n]]");
    }
  }

  @Test
  void filesThatCannotBeReadAreRefusedWithTheCause() {
    assertRefused(
        Lastcall.command("explain", "-f", file("{\"a\":" + "[".repeat(1_000_000))),
        1,
        "100 levels deep");
    assertRefused(
        Lastcall.command("explain", "-f", file("a: " + "[".repeat(1_000_000))),
        1,
        "100 levels deep");
    assertRefused(Lastcall.command("explain", "-f", file(POD + POD)), 1, "--- between objects");
    assertRefused(
        Lastcall.command("explain", "-f", file("NAME READY\ntask 1/2\n")),
        1,
        "kubectl get pods -o yaml");
    Command.of("truncate", "-s", "300M", folder.resolve("huge").toString()).succeed();
    assertRefused(
        Lastcall.command("explain", "-f", folder.resolve("huge").toString()), 1, "256 MiB");
    assertRefused(
        Lastcall.command("rules", "check", folder.resolve("huge").toString()), 1, "1 MiB");
    assertRefused(Lastcall.command("explain"), 2, "Name a pod");
  }

  @Test
  void theDefaultsPassTheCheckAndATypoDoesNot() {
    String defaults = Lastcall.command("rules", "defaults").succeed();
    assertThat(Lastcall.command("rules", "check", file(defaults)).succeed())
        .contains("The file is valid");
    long line = defaults.lines().takeWhile(text -> !text.contains("delay: 2m")).count() + 1;
    assertRefused(
        Lastcall.command("rules", "check", file(defaults.replace("delay: 2m", "dely: 2m"))),
        1,
        ":" + line + ": Unknown key \"dely\". Did you mean \"delay\"?");
  }

  @Test
  void aSlipThatWouldWidenWhatIsDoneIsRefused() {
    Map<String, String> noCluster = Map.of("KUBECONFIG", folder.resolve("none").toString());
    assertRefused(Lastcall.command("actuator", "--dry-run").env(noCluster), 2, "lastcall.dry-run");
    assertRefused(Lastcall.command("admission", "--dry-run").env(noCluster), 2, "lastcall.dry-run");
    assertRefused(Lastcall.command("run", "-n", ",").env(noCluster), 2, "--namespace is empty");
    assertRefused(Lastcall.command("rules", "check", ""), 1, "is empty");
  }

  @Test
  void completionKnowsTheCommands() {
    String script = Lastcall.command("completion").succeed();
    assertThat(script).contains("release-holds", "--data-dir");
    Command.of("bash", "-n").input(script).succeed();
  }

  @Test
  void withNoClusterItSaysWhatToDo() {
    assertRefused(
        Lastcall.command("run").env(Map.of("KUBECONFIG", folder.resolve("none").toString())),
        1,
        "No cluster is configured");
    String down =
        file(
            "---\n{current-context: c, contexts: [{name: c, context: {cluster: c}}], clusters: [{name: c, cluster: {server: 'https://127.0.0.1:%d'}}]}"
                .formatted(Ports.free()));
    assertRefused(Lastcall.command("run", "--kubeconfig", down), 1, "Check that the cluster is up");
    assertRefused(
        Lastcall.command("scan", "--kubeconfig", down, "--context", "cc"),
        1,
        "Did you mean \"c\"?");
  }

  @Test
  void aDataFolderOfTheFirstFormatOpens() {
    Command.of(
            "tar",
            "-C",
            folder.toString(),
            "-xzf",
            "e2e/src/test/resources/formats/1/data-folder.tar.gz")
        .succeed();
    assertThat(
            Lastcall.command(
                    "decisions", "--data-dir", folder.toString(), "--owner", "job/report", "-v")
                .succeed())
        .containsSubsequence(
            "terminate (quit)", "quit started", "quit done", "The pod has finished: Succeeded")
        .doesNotContain("typo");
    assertThat(
            Lastcall.command("report", "--data-dir", folder.toString(), "--by", "cause").succeed())
        .containsPattern("WorkEnded +1 +0 +0 +0 ")
        .contains("their hours are missing");
  }

  @Test
  void theReleaseArchiveWorksOutsideTheCheckoutAndAsAPlugin() {
    Command.of(
            "sh",
            "-c",
            "tar -C \"$0\" --strip-components=1 -xzf cli/target/lastcall-*.tar.gz",
            folder.toString())
        .succeed();
    assertThat(
            Command.of(
                    folder.resolve("bin/lastcall").toString(),
                    "explain",
                    "-f",
                    CAPTURED + "istio-work-ended.json")
                .succeed())
        .contains("with the step quit");
    assumeTrue(Command.of("sh", "-c", "command -v kubectl").run().status() == 0, "No kubectl");
    assertThat(
            Command.of("kubectl", "lastcall", "explain", "-f", CAPTURED + "istio-work-ended.json")
                .env(Map.of("PATH", folder.resolve("bin") + ":" + System.getenv("PATH")))
                .succeed())
        .contains("with the step quit");
  }
}
