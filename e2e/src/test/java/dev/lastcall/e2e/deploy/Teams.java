package dev.lastcall.e2e.deploy;

import static dev.lastcall.e2e.cluster.Wait.within;
import static dev.lastcall.e2e.workload.Containers.sh;
import static dev.lastcall.e2e.workload.Containers.withImage;
import static java.time.Duration.ofSeconds;

import dev.lastcall.e2e.workload.Images;
import dev.lastcall.e2e.workload.PodLife;
import dev.lastcall.e2e.workload.Scratch;
import dev.lastcall.e2e.workload.Task;
import io.fabric8.kubernetes.api.model.Quantity;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** Two namespaces in which things have gone wrong, and the people who ask about them. */
final class Teams implements AutoCloseable {
  static final String VALUES =
      """
      rules:
        rules:
          - {name: impatient, match: {namespaceLabels: tier=batch, cause: [ImageNotFound, ClaimMissing]}, delay: 3s, action: fail}
          - {name: patient, match: {namespaceLabels: tier=batch, cause: [SecretMissing]}, delay: 3h, action: fail}
      """;

  private static final Task MISSPELLED = Task.of(withImage(Images.MISSPELLED, sh("main", "true")));

  final Instant began = Instant.now();
  final Scratch enforced = new Scratch("enforced", Map.of("tier", "batch"));
  final Scratch observed =
      new Scratch("observed", Map.of("tier", "batch", "lastcall.dev/mode", "observe"));

  /** The pod of the Job {@code typo}, failed over its image. */
  final PodLife typo;

  final User author;
  final User observedAuthor;
  final User operator;

  Teams() {
    typo =
        enforced.createJob(
            "typo", asking("cpu", "100m", MISSPELLED).labelled(Map.of("team", "vision")));
    PodLife noNode =
        enforced.createPod(
            "no-node",
            asking("nvidia.com/gpu", "8", withNoClaim()).labelled(Map.of("team", "speech")));
    PodLife stuck = enforced.createPod("stuck", withNoSecret());
    PodLife hanging = observed.createPod("hanging", asking("cpu", "100m", Tasks.WITH_SIDECAR));
    observed.createPod("typo", MISSPELLED);
    enforced.kubectl("create", "quota", "few", "--hard=pods=1");

    author = new User(enforced, "view", enforced.name());
    observedAuthor = new User(observed, "view", observed.name());
    operator = new User(enforced, "edit", Release.NAME);

    typo.awaitPhase("Failed", ofSeconds(60));
    noNode.awaitPhase("Failed", ofSeconds(60));
    within(ofSeconds(60), "the other pods to hang")
        .until(() ->
            stuck.hasWaitedFor("CreateContainerConfigError")
                && hanging.running().equals(List.of("tunnel")));
    within(ofSeconds(30), "the quota to count the one unfinished pod")
        .until(() ->
            enforced.kubectl("get", "quota", "few", "-o=jsonpath={.status.used.pods}").equals("1"));
  }

  private static Task asking(String resource, String amount, Task task) {
    return task.spec(spec ->
        spec.editFirstContainer()
            .withNewResources()
            .addToLimits(resource, new Quantity(amount))
            .endResources()
            .endContainer());
  }

  private static Task withNoClaim() {
    return Task.of(sh("main", "true"))
        .spec(spec ->
            spec.addNewVolume()
                .withName("data")
                .withNewPersistentVolumeClaim("absent", false)
                .endVolume());
  }

  private static Task withNoSecret() {
    return Task.of(
        sh("main", "true")
            .edit()
            .addNewEnvFrom()
            .withNewSecretRef("absent", false)
            .endEnvFrom()
            .build());
  }

  @Override
  public void close() {
    enforced.close();
    observed.close();
  }
}
