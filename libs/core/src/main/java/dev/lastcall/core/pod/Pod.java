package dev.lastcall.core.pod;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.lastcall.core.record.Step;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a pod that Lastcall keeps. They include no env values, no arguments, and only the
 * annotations that the rules name.
 *
 * @param started its {@code status.startTime}
 * @param deleteBy when its grace period ends, once it is being deleted
 * @param node empty until it is scheduled
 * @param declarationsKnown its managed fields say which containers its creator declared
 */
public record Pod(
    String uid,
    String namespace,
    String name,
    Instant created,
    @Nullable Instant started,
    @Nullable Instant deleteBy,
    Map<String, String> labels,
    Map<String, String> annotations,
    List<String> finalizers,
    @Nullable Owner owner,
    String node,
    String restartPolicy,
    long graceSeconds,
    boolean hostNetwork,
    Requests requests,
    Phase phase,
    List<Condition> conditions,
    boolean declarationsKnown,
    List<Container> containers) {

  public Pod {
    requireNonNull(created);
    requireNonNull(requests);
    requireNonNull(phase);
  }

  public List<Container> containers(Container.Kind kind) {
    return Lists.filter(containers, container -> container.kind() == kind);
  }

  public Optional<Condition> condition(String type) {
    for (Condition condition : conditions) {
      if (condition.type().equals(type)) {
        return Optional.of(condition);
      }
    }
    return Optional.empty();
  }

  /** Returns the condition that records a step's result for a container, if the step was tried. */
  public Optional<Condition> stamp(Step step, String container) {
    return condition(Condition.stampType(step, container));
  }

  /** Whether the container accepted a quit request or ran its stop command. */
  public boolean agreedToExit(String container) {
    return Stream.of(Step.QUIT, Step.EXEC)
        .flatMap(step -> stamp(step, container).stream())
        .anyMatch(stamp -> stamp.reason().equals(Condition.ACCEPTED));
  }

  /** Whether the pod has the result label, which makes the latch deny the phase {@code Failed}. */
  public boolean resultLatched() {
    return Phase.SUCCEEDED.toString().equals(labels.get(Names.RESULT))
        && uid.equals(labels.get(Names.RESULT_UID));
  }

  /** Whether the phase is final, no container is running, and the kubelet will start no more. */
  public boolean stopped() {
    Optional<Condition> concluded = condition(Condition.CONCLUDED);
    if (concluded.isEmpty() || node.isEmpty()) {
      return phase.isFinal() && !anyRunning();
    } else if (concluded.get().reason().equals(Condition.STATUS_STALE)) {
      return phase.isFinal();
    }
    // A container that never started can stay waiting, and then only this condition shows that
    // the kubelet has seen the phase.
    boolean acknowledged =
        condition(Condition.CONTAINERS_READY)
            .filter(ready -> Set.of("PodFailed", "PodCompleted").contains(ready.reason()))
            .isPresent();
    // The kubelet stops native sidecars last, and can report that together with the phase Failed.
    boolean running =
        resultLatched()
            ? Lists.any(containers(Container.Kind.ORDINARY), each -> each.state().running())
            : anyRunning();
    return phase.isFinal()
        && !running
        && (acknowledged || !Lists.any(containers, each -> each.state().waiting()));
  }

  /** Whether the pod is neither in a final phase nor being deleted. */
  public boolean active() {
    return !phase.isFinal() && deleteBy == null;
  }

  public boolean anyRunning() {
    return Lists.any(containers, container -> container.state().running());
  }

  /** Returns the time of the latest container exit, or else the pod's start or creation time. */
  public Instant lastExit() {
    return lastExit(containers);
  }

  public Instant lastExit(List<Container> among) {
    return among.stream()
        .flatMap(container -> Stream.ofNullable(container.state().finished()))
        .max(Comparator.naturalOrder())
        .orElse(requireNonNullElse(started, created));
  }

  /** Returns a copy with these conditions in place of any of their types. */
  public Pod withConditions(List<Condition> others) {
    List<Condition> changed = new ArrayList<>(conditions);
    others.forEach(other -> changed.removeIf(each -> each.type().equals(other.type())));
    changed.addAll(others);
    return new Pod(
        uid,
        namespace,
        name,
        created,
        started,
        deleteBy,
        labels,
        annotations,
        finalizers,
        owner,
        node,
        restartPolicy,
        graceSeconds,
        hostNetwork,
        requests,
        phase,
        changed,
        declarationsKnown,
        containers);
  }
}
