package dev.lastcall.e2e.workload;

import static dev.lastcall.e2e.cluster.Wait.within;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lastcall.e2e.cluster.Cluster;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Watches a namespace's pods, because polling misses a phase that is wrong for a moment. */
public final class PodHistory {
  private final Map<String, PodLife> lives = new LinkedHashMap<>();
  private final SharedIndexInformer<Pod> informer;

  PodHistory(String namespace) {
    informer =
        Cluster.client()
            .pods()
            .inNamespace(namespace)
            .inform(
                new ResourceEventHandler<>() {
                  @Override
                  public void onAdd(Pod pod) {
                    note(pod);
                  }

                  @Override
                  public void onUpdate(Pod before, Pod pod) {
                    // After a relist, a pod that was recreated under its name arrives as an update.
                    if (!before.getMetadata().getUid().equals(pod.getMetadata().getUid())) {
                      note(before).end();
                    }
                    note(pod);
                  }

                  @Override
                  public void onDelete(Pod pod, boolean stateUnknown) {
                    note(pod).end();
                  }
                });
  }

  /** All pods that there have been, oldest first. */
  public synchronized List<PodLife> pods() {
    return List.copyOf(lives.values());
  }

  /** Waits for the first pod that matches. */
  public PodLife await(Predicate<PodLife> wanted) {
    return within(ofSeconds(30), "a pod to appear")
        .until(() -> pods().stream().filter(wanted).findFirst(), Optional::isPresent)
        .orElseThrow();
  }

  /**
   * Asserts that no pod left a final phase, that finished pods come to have nothing running, and
   * that no task ran twice. A task is a Job, or one index of an indexed Job; so this does not suit
   * Jobs that retry.
   */
  public void assertSound() {
    within(ofSeconds(30), "finished pods to stop")
        .untilAsserted(() ->
            assertThat(pods())
                .filteredOn(pod -> pod.isFinished() && !pod.isGone() && !pod.hasStaleStatus())
                .allSatisfy(pod -> assertThat(pod.running()).isEmpty()));
    assertThat(pods())
        .filteredOn(PodLife::leftAFinalPhase)
        .as("pods that left a final phase")
        .isEmpty();
    assertThat(pods())
        .extracting(PodHistory::task)
        .as("the task of each pod")
        .doesNotHaveDuplicates();
  }

  private static String task(PodLife pod) {
    Map<String, String> labels = pod.latest().getMetadata().getLabels();
    return labels.getOrDefault("batch.kubernetes.io/job-name", pod.name())
        + "#"
        + labels.getOrDefault("batch.kubernetes.io/job-completion-index", "0");
  }

  private synchronized PodLife note(Pod pod) {
    PodLife life = lives.get(pod.getMetadata().getUid());
    if (life == null) {
      life = new PodLife(pod);
      lives.put(life.uid(), life);
    } else {
      life.add(pod);
    }
    return life;
  }

  void close() {
    informer.close();
  }
}
