package dev.lastcall.core.sidecar;

import dev.lastcall.core.pod.Condition;
import dev.lastcall.core.pod.Container;
import dev.lastcall.core.pod.Lists;
import dev.lastcall.core.pod.Phase;
import dev.lastcall.core.pod.Pod;
import dev.lastcall.core.pod.Snapshot;
import dev.lastcall.core.record.Evidence;
import dev.lastcall.core.record.Role;
import dev.lastcall.core.rules.Engine;
import dev.lastcall.core.rules.Rules;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** The roles of a pod's ordinary containers, and what follows from them. */
public record ContainerRoles(Pod pod, List<Engine> engines, List<ClassifiedContainer> all) {
  public static ContainerRoles of(Snapshot snapshot, Rules rules) {
    return of(snapshot.pod(), PodOverrides.of(snapshot, rules), rules);
  }

  public static ContainerRoles of(Pod pod, PodOverrides overrides, Rules rules) {
    List<Engine> engines = rules.enginesOf(pod);
    return new ContainerRoles(
        pod, engines, new ContainerClassifier(pod, overrides, engines, rules).classify());
  }

  public List<ClassifiedContainer> in(Role role) {
    return Lists.filter(all, each -> each.role() == role);
  }

  /** For stopping the helpers that still run. */
  public ContainerRoles withHelpersAsSidecars() {
    return new ContainerRoles(
        pod, engines, Lists.map(all, each -> each.helperAsSidecar(pod.restartPolicy())));
  }

  public Optional<ClassifiedContainer> classified(String container) {
    return Lists.first(all, each -> each.name().equals(container));
  }

  /** The work and its helpers. */
  public List<Container> needed() {
    return all.stream()
        .filter(each -> each.role() != Role.SIDECAR)
        .map(ClassifiedContainer::container)
        .toList();
  }

  public boolean hasWork() {
    return anyWork(_ -> true);
  }

  public boolean workStarted() {
    return anyWork(container -> container.state().starts() > 0);
  }

  public boolean workRunning() {
    return anyWork(container -> container.state().running());
  }

  /** Whether a work container, leaving helpers aside, has yet to finish. */
  public boolean workRemains() {
    return anyWork(container -> !container.done(pod.restartPolicy()));
  }

  /** Every work container and helper has exited, and none will be started again. */
  public boolean workEnded() {
    return hasWork()
        && Lists.all(needed(), container -> container.done(pod.restartPolicy()))
        && !Lists.any(pod.containers(), Container::restartsThePod)
        && pod.condition(Condition.RESTARTING).isEmpty();
  }

  /** The phase that the pod would have had with no sidecars, once the work has ended. */
  public Phase result() {
    return Lists.any(
            all,
            each ->
                each.decidesResult()
                    && each.state().failed()
                    && each.container().done(pod.restartPolicy()))
        ? Phase.FAILED
        : Phase.SUCCEEDED;
  }

  public List<Evidence> evidence() {
    return Lists.map(all, each -> new Evidence(each.name(), each.role(), each.because()));
  }

  private boolean anyWork(Predicate<Container> test) {
    for (ClassifiedContainer each : all) {
      if (each.role() == Role.WORK && test.test(each.container())) {
        return true;
      }
    }
    return false;
  }
}
