package dev.lastcall.actuator.hold;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lastcall.core.rules.Rules;
import dev.lastcall.core.rules.Settings;
import dev.lastcall.kube.api.JsonFields;
import dev.lastcall.kube.read.Pods;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

class PlaceholderTest {
  private static JsonNode manifest(String spec) {
    JsonNode pod =
        new YAMLMapper().readTree("metadata: {namespace: team, name: task, uid: u}\n" + spec);
    return Placeholder.manifest(pod, Pods.read(pod, Rules.defaults(Settings.DEFAULTS)));
  }

  @Test
  void itAsksForThePodsEffectiveRequestsAndNothingElseOfIt() {
    JsonNode manifest =
        manifest(
            """
            spec:
              nodeName: gpu-1
              overhead: {cpu: 250m}
              initContainers: [{name: big, resources: {requests: {memory: 4Gi}}}]
              containers:
                - name: main
                  image: registry.example/team/train:3@sha256:abc
                  env: [{name: TOKEN, value: CANARY}]
                  resources: {requests: {cpu: 1, memory: 1Gi, nvidia.com/gpu: 8, hugepages-2Mi: 4Mi}}
                - {name: agent, resources: {requests: {cpu: 100m}}}
            status: {containerStatuses: [{name: agent, resources: {requests: {cpu: 300m}}}]}
            """);
    assertThat(manifest.at("/spec/containers/0/resources"))
        .isEqualTo(
            new YAMLMapper()
                .readTree(
                    """
                    requests: {cpu: "1.55", memory: "4294967296", nvidia.com/gpu: "8", hugepages-2Mi: "4194304"}
                    limits: {nvidia.com/gpu: "8", hugepages-2Mi: "4194304"}
                    """));
    assertThat(manifest.at("/spec/containers/0/image").asString())
        .isEqualTo("registry.example/team/train:3@sha256:" + "0".repeat(64));
    assertThat(manifest.toString()).doesNotContain("CANARY");
    assertThat(Placeholder.read(manifest))
        .extracting(
            Placeholder::node, Placeholder::podNamespace, Placeholder::pod, Placeholder::podUid)
        .containsExactly("gpu-1", "team", "task", "u");
  }

  @Test
  void itIsRecognisedAfterAdmissionHasAddedANodeSelector() {
    JsonNode manifest = manifest("spec: {nodeName: node}");
    manifest.withObject("/spec/nodeSelector").put("pool", "system");
    assertThat(Placeholder.read(manifest).podUid()).isEqualTo("u");
  }

  @ParameterizedTest
  @CsvSource({"training, training", "system-node-critical, ''"})
  void itHasThePodsPriorityUnlessThatIsASystemOne(String ofPod, String expected) {
    assertThat(
            JsonFields.text(
                manifest("spec: {priorityClassName: " + ofPod + "}").at("/spec/priorityClassName")))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({"running, 40, 40", "running, 999999, 300", "terminated, 40, 0"})
  void aDeletedPodIsGivenItsGracePeriodOnlyIfSomethingRan(String state, int grace, int drain) {
    JsonNode manifest =
        manifest(
            "spec: {terminationGracePeriodSeconds: %d, containers: [{name: a}]}\nstatus: {containerStatuses: [{name: a, state: {%s: {}}}]}"
                .formatted(grace, state));
    assertThat(Placeholder.read(manifest).drain()).hasSeconds(drain);
  }
}
