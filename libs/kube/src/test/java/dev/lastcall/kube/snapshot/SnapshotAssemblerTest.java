package dev.lastcall.kube.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lastcall.core.pod.Namespace;
import dev.lastcall.core.pod.OwnerState;
import dev.lastcall.core.pod.Snapshot;
import dev.lastcall.core.rules.Rules;
import dev.lastcall.core.rules.Settings;
import dev.lastcall.kube.api.ApiClient;
import dev.lastcall.kube.api.ApiResource;
import dev.lastcall.kube.api.Clients;
import dev.lastcall.kube.read.Pods;
import dev.lastcall.testkit.FakeCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.dataformat.yaml.YAMLMapper;

class SnapshotAssemblerTest {
  private static final Rules RULES = Rules.defaults(Settings.DEFAULTS);
  private static final String FLYTE = "flyte.lyft.com/v1alpha1 FlyteWorkflow";

  @AutoClose private final FakeCluster cluster = new FakeCluster();
  private ApiClient api;

  @BeforeEach
  void connect(@TempDir Path folder) throws IOException {
    api = new ApiClient(Clients.connect(cluster.kubeconfig(folder), null));
  }

  /** An owner's type is its apiVersion and kind. Each is named after its kind. */
  private static String reference(String type) {
    String[] parts = type.split(" ", 2);
    return "ownerReferences: [{apiVersion: %s, kind: %s, name: %3$s, uid: %3$s-uid, controller: true}]"
        .formatted(parts[0], parts[1], parts[1].toLowerCase(Locale.ROOT));
  }

  /** Each is the controller of the one before it, and the last has the status. */
  private void owners(List<String> types, String status) {
    for (int i = 0; i < types.size(); i++) {
      String[] parts = types.get(i).split(" ", 2);
      String name = parts[1].toLowerCase(Locale.ROOT);
      ApiResource resource = ApiResource.of(parts[0], name + "s");
      cluster.apply(
          "/apis/" + parts[0].split("/", 2)[0], "versions: [{groupVersion: " + parts[0] + "}]");
      cluster.apply("/apis/" + parts[0], "resources: [{name: rayclusters}, {name: " + name + "s}]");
      cluster.apply(
          resource.path("team", name),
          i + 1 < types.size()
              ? "metadata: {labels: {spark-role: driver}, " + reference(types.get(i + 1)) + "}"
              : "status: " + status);
    }
  }

  private Snapshot snapshot(String type, String name, String labels) {
    String pod =
        "{metadata: {name: %s, namespace: team, labels: {%s}, %s}, spec: {restartPolicy: Never}}"
            .formatted(name, labels, reference(type));
    return SnapshotAssembler.assemble(
        Pods.read(new YAMLMapper().readTree(pod), RULES),
        new LiveReader(api, new OwnerResolver(api), _ -> Namespace.PLAIN, _ -> List.of()),
        RULES);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "batch/v1 Job,jobset.x-k8s.io/v1alpha2 JobSet | {conditions: [{type: Completed, status:"
            + " 'True'}]} | SUCCEEDED | JobSet",
        "batch/v1 Job,jobset.x-k8s.io/v1alpha2 JobSet | {conditions: [{type: Suspended, status:"
            + " 'True'}]} | ACTIVE |",
        "batch/v1 Job,jobset.x-k8s.io/v1alpha2 JobSet,trainer.kubeflow.org/v1alpha1 TrainJob |"
            + " {conditions: [{type: Failed, status: 'True'}]} | FAILED | TrainJob",
        "batch/v1 Job,ray.io/v1 RayJob | {jobDeploymentStatus: Failed} | FAILED | RayJob",
        "ray.io/v1 RayCluster,ray.io/v1 RayJob | {jobDeploymentStatus: Retrying, jobStatus: FAILED}"
            + " | ACTIVE |",
        "v1 Pod,sparkoperator.k8s.io/v1beta2 SparkApplication | {applicationState: {state: FAILED}}"
            + " | FAILED | SparkApplication",
        "v1 Pod,sparkoperator.k8s.io/v1beta2 SparkApplication | {applicationState: {state:"
            + " FAILING}} | ACTIVE |",
        "batch/v1 Job,argoproj.io/v1alpha1 Workflow | {phase: Failed} | ACTIVE |",
        "batch.volcano.sh/v1alpha1 Job | {state: {phase: Terminated}} | FAILED |",
        "batch.volcano.sh/v1alpha1 Job | {state: {phase: Restarting}} | ACTIVE |",
        "actions.github.com/v1alpha1 EphemeralRunner | {phase: Failed} | FAILED |"
      })
  void anEndCountsOnlyWhereAnEngineRecordsIt(
      String chain, String status, OwnerState state, String endedAbove) {
    List<String> types = List.of(chain.split(",", -1));
    owners(types, status);
    Snapshot snapshot = snapshot(types.getFirst(), "task", "spark-role: executor");

    assertThat(snapshot.ownerState()).isEqualTo(state);
    assertThat(snapshot.endedAbove() == null ? null : snapshot.endedAbove().kind())
        .isEqualTo(endedAbove);
  }

  @ParameterizedTest
  @CsvSource({
    "flyteworkflow-n0-1, n0, SUPERSEDED",
    "flyteworkflow-n0-2, n0, ACTIVE",
    "flyteworkflow-n1-0, n1, ACTIVE",
    "flyteworkflow-n1-0-n0-0, n0, ACTIVE",
    "flyteworkflow-n0-2-0, n0, ACTIVE",
    "fabcdefg, n0, ACTIVE"
  })
  void aFlytePodIsSupersededOnlyIfItsWholeNameSaysSo(String name, String node, OwnerState state) {
    owners(List.of(FLYTE), "{phase: 1, nodeStatus: {n0: {attempts: 2}, n1: {}}}");
    assertThat(snapshot(FLYTE, name, "node-id: " + node).ownerState()).isEqualTo(state);
  }

  @ParameterizedTest
  @CsvSource({
    "attempt: '1', SUPERSEDED",
    "attempt: '2', ACTIVE",
    "attempt: '3', ACTIVE",
    "'', ACTIVE"
  })
  void aTaskActionsPodIsSupersededByItsLabel(String labels, OwnerState state) {
    owners(List.of("flyte.org/v1 TaskAction"), "{attempts: 2}");
    assertThat(snapshot("flyte.org/v1 TaskAction", "task", labels).ownerState()).isEqualTo(state);
  }

  @Test
  void onlyASparkDriverThatDoesNotExistIsGone() {
    assertThat(snapshot("v1 Pod", "executor", "spark-role: executor").ownerState())
        .isEqualTo(OwnerState.GONE);
    cluster.apply("/api/v1/namespaces/team/pods/pod", "metadata: {labels: {app: notebook}}");
    assertThat(snapshot("v1 Pod", "executor", "spark-role: executor").ownerState())
        .isEqualTo(OwnerState.UNKNOWN);
    owners(List.of("batch/v1 Job"), "{}");
    cluster.delete("/apis/batch/v1/namespaces/team/jobs/job");
    assertThat(snapshot("batch/v1 Job", "task", "").ownerState()).isEqualTo(OwnerState.UNKNOWN);
  }
}
