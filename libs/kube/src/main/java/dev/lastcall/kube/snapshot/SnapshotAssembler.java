package dev.lastcall.kube.snapshot;

import static java.util.Objects.requireNonNull;

import dev.lastcall.core.decision.Decider;
import dev.lastcall.core.pod.Namespace;
import dev.lastcall.core.pod.Owner;
import dev.lastcall.core.pod.OwnerState;
import dev.lastcall.core.pod.Pod;
import dev.lastcall.core.pod.Snapshot;
import dev.lastcall.core.rules.Attempts;
import dev.lastcall.core.rules.Rules;
import dev.lastcall.core.stuck.OutageDetector;
import dev.lastcall.kube.read.Events;
import dev.lastcall.kube.read.OwnerStatus;
import dev.lastcall.kube.read.OwnerType;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Builds snapshots for the watcher, the gate and the commands, so that they agree. */
public final class SnapshotAssembler {
  /** Owners can refer to each other in a circle. */
  private static final int MAX_OWNERS = 4;

  /** {@code above} is the owner's owner that the state is of, or null for the pod's own. */
  private record End(OwnerState state, @Nullable Owner above) {}

  private SnapshotAssembler() {}

  public static Snapshot assemble(Pod pod, ClusterReader reader, Rules rules) {
    End end =
        OwnerType.of(pod, rules)
            .map(type -> end(type, pod, reader, rules))
            .orElse(new End(OwnerState.UNKNOWN, null));
    Snapshot snapshot =
        Snapshot.of(
            pod,
            reader.namespace(pod.namespace()),
            end.state(),
            end.above(),
            Events.matterFor(pod) ? Events.digest(reader.events(pod)) : List.of());
    Owner owner = pod.owner();
    return owner == null || owner.notController()
        ? snapshot
        : Decider.startFailure(snapshot, rules)
            .filter(failure -> failure.cause().stuck())
            .flatMap(failure ->
                reader.ownerEvent(pod.namespace(), Events.name(owner.uid(), failure.mistake())))
            .map(snapshot::withSameFailureAt)
            .orElse(snapshot);
  }

  /** The nearest owner that has ended speaks for the pod. */
  private static End end(OwnerType own, Pod pod, ClusterReader reader, Rules rules) {
    Owner owner = requireNonNull(pod.owner());
    OwnerStatus status = reader.owner(own, pod, owner);
    Attempts attempts = own.engine().attempts();
    if (attempts != null
        && status.state() != OwnerState.FAILED
        && attempts.supersede(pod, owner, status.attempts())) {
      return new End(OwnerState.SUPERSEDED, null);
    }
    End nearest = new End(status.state(), null);
    OwnerType type = own;
    for (int depth = 1; depth < MAX_OWNERS && status.state() == OwnerState.ACTIVE; depth++) {
      Owner controller = status.controller();
      type = controller == null ? null : type.above(controller, rules).orElse(null);
      if (controller == null || type == null) {
        break;
      }
      status = reader.owner(type, pod, controller);
      if (status.state().ended()) {
        return new End(status.state(), controller);
      }
    }
    return nearest;
  }

  /** For a question that depends on neither the pod's owner nor its Events. */
  public static Snapshot alone(Pod pod, Namespace namespace) {
    return Snapshot.of(pod, namespace, OwnerState.UNKNOWN, null, List.of());
  }

  /** The pod's start failure as evidence of an outage, if it is any. */
  public static Optional<OutageDetector.FailureSample> sample(Snapshot snapshot, Rules rules) {
    return Decider.startFailure(snapshot, rules)
        .filter(_ -> rules.settings().covers(snapshot.pod().namespace()))
        .flatMap(failure -> OutageDetector.FailureSample.of(snapshot.pod(), failure));
  }

  /** Adds the outage that the pod's start failure belongs to, if that is in progress. */
  public static Snapshot withOutage(Snapshot snapshot, Rules rules, Predicate<String> inProgress) {
    return snapshot.withOutage(
        sample(snapshot, rules)
            .map(OutageDetector.FailureSample::outage)
            .filter(inProgress)
            .orElse(""));
  }
}
