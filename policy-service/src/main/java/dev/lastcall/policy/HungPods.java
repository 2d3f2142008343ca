package dev.lastcall.policy;

import dev.lastcall.core.decision.Standing;
import dev.lastcall.core.decision.Verdict;
import dev.lastcall.core.pod.Pod;
import dev.lastcall.core.record.Hang;
import dev.lastcall.core.text.Durations;
import dev.lastcall.service.health.NamespaceCounter;
import io.micrometer.core.instrument.Tags;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The hung pods of one partition, for the metrics. */
final class HungPods {
  /** {@code countedUntil} is null until a decision has reported the pod, or begun to end it. */
  record HungPod(String namespace, Hang hang, boolean reported, @Nullable Instant countedUntil) {}

  private final NamespaceCounter held;
  private final Map<String, HungPod> pods = new HashMap<>();

  HungPods(NamespaceCounter held) {
    this.held = held;
  }

  /**
   * {@code countFrom} is the start of the pod's time as hung, if that is to be counted and is not
   * yet.
   */
  synchronized void update(Verdict verdict, @Nullable Instant countFrom, Instant now) {
    Pod pod = verdict.roles().pod();
    boolean counted = remove(pod.uid(), now);
    verdict
        .hung()
        .ifPresent(hung ->
            pods.put(
                pod.uid(),
                new HungPod(
                    pod.namespace(),
                    Hang.of(pod, hung.cause(), hung.since()).withoutLabels(),
                    hung.standing() == Standing.REPORTED,
                    counted ? now : countFrom)));
  }

  /** Returns whether the pod's time was being counted. */
  synchronized boolean remove(String uid, Instant now) {
    HungPod pod = pods.remove(uid);
    return pod != null && count(pod, now).countedUntil() != null;
  }

  /** Counts the time since the last call, and returns the pods that are only reported. */
  synchronized List<HungPod> measure(Instant now) {
    pods.replaceAll((_, pod) -> count(pod, now));
    return pods.values().stream().filter(HungPod::reported).toList();
  }

  private HungPod count(HungPod pod, Instant now) {
    Instant from = pod.countedUntil();
    if (from == null || !from.isBefore(now)) {
      return pod;
    }
    Tags where = Tags.of("held", pod.hang().scheduled() ? "node" : "quota");
    held.add(pod.namespace(), where, pod.hang().requests().times(Durations.seconds(from, now)));
    return new HungPod(pod.namespace(), pod.hang(), pod.reported(), now);
  }
}
