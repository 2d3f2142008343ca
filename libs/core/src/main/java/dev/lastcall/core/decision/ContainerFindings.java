package dev.lastcall.core.decision;

import static java.util.stream.Collectors.joining;

import dev.lastcall.core.pod.Container;
import dev.lastcall.core.pod.Lists;
import dev.lastcall.core.pod.Names;
import dev.lastcall.core.pod.Snapshot;
import dev.lastcall.core.record.Role;
import dev.lastcall.core.rules.Cause;
import dev.lastcall.core.rules.Sidecar;
import dev.lastcall.core.sidecar.ClassifiedContainer;
import dev.lastcall.core.sidecar.ContainerRoles;
import dev.lastcall.core.stuck.StartFailure;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The causes of a pod in which some containers run on while others have exited or cannot start. */
record ContainerFindings(Snapshot snapshot, ContainerRoles roles, EndedOwner owner) {
  /** {@code onlyHelpersLeft} is what the method of that name gives. */
  List<Finding> all(Optional<String> onlyHelpersLeft) {
    if (onlyHelpersLeft.isPresent()) {
      return helpers(onlyHelpersLeft.get());
    }
    return roles.workRunning()
        ? Stream.of(partlyStuck(), proxyExited(), partlyFinished())
            .flatMap(Optional::stream)
            .toList()
        : List.of();
  }

  /** Describes a pod whose work has ended, and which waits only for helpers. */
  Optional<String> onlyHelpersLeft() {
    if (roles.workRemains() || !roles.withHelpersAsSidecars().workEnded()) {
      return Optional.empty();
    }
    return Optional.of(
        exits(done(Role.WORK))
            + ", and the pod waits only for the helper "
            + names(unfinished(Role.HELPER)));
  }

  private List<Finding> helpers(String detail) {
    String summary = "the work has ended, and a helper has not";
    List<Container> work = done(Role.WORK);
    Cause cause =
        Lists.any(work, each -> each.state().failed())
            ? Cause.HELPER_AFTER_FAILURE
            : Cause.HELPER_AFTER_SUCCESS;
    Finding finding =
        new Finding(cause, summary, detail, snapshot.pod().lastExit(work))
            .withFix(deadlock().orElse(cause.fix()));
    return owner.ended()
        ? List.of(
            new Finding(Cause.HELPER_AFTER_OWNER, summary, detail + "; " + owner.describe(), null),
            finding)
        : List.of(finding);
  }

  /**
   * Lastcall stops no sidecar before the helpers have finished, so a helper that waits for one
   * waits for ever.
   */
  private Optional<String> deadlock() {
    List<Container> sidecars = unfinished(Role.SIDECAR);
    return roles.engines().stream()
        .flatMap(engine -> Stream.ofNullable(engine.helperWaitsForSidecars()))
        .findFirst()
        .filter(_ -> !sidecars.isEmpty())
        .map(remedy -> "The helper may be waiting for " + names(sidecars) + ". " + remedy);
  }

  /** A sidecar counts too, since the work may be waiting for it. */
  private Optional<Finding> partlyStuck() {
    return StartFailure.ofContainers(snapshot, container -> !container.swapped())
        .map(failure ->
            new Finding(
                Cause.PARTLY_STUCK,
                failure.subject(),
                failure.subject().describe() + " cannot start while the work runs",
                failure.detail(),
                failure.cause().fix(),
                null));
  }

  private Optional<Finding> proxyExited() {
    List<Container> proxies =
        roles.in(Role.SIDECAR).stream()
            .filter(each -> each.stage() == Sidecar.Kind.PROXY)
            .map(ClassifiedContainer::container)
            .filter(this::isDone)
            .toList();
    return proxies.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Finding(
                Cause.PROXY_EXITED,
                "the work runs without its proxy",
                exits(proxies) + " and will not be restarted",
                snapshot.pod().lastExit(proxies)));
  }

  /**
   * What an annotation or an engine names as work, such as Tekton's later steps, is expected to
   * outlive other work.
   */
  private Optional<Finding> partlyFinished() {
    List<Container> done = done(Role.WORK);
    if (done.isEmpty()
        || !Lists.all(
            roles.in(Role.WORK),
            each -> isDone(each.container()) || (each.presumed() && each.state().running()))) {
      return Optional.empty();
    }
    String left = names(unfinished(Role.WORK));
    String all = names(Lists.map(roles.in(Role.WORK), ClassifiedContainer::container));
    return Optional.of(
        new Finding(
                Cause.PARTLY_FINISHED,
                "some containers have exited, and others run on",
                exits(done) + ", and the pod waits for " + left,
                snapshot.pod().lastExit(done))
            .withFix(
                "If that is not work, annotate the pod with \"%s: %s\". If it is, write \"%s: %s\"."
                    .formatted(Names.SIDECARS, left, Names.MAIN, all)));
  }

  private boolean isDone(Container container) {
    return container.done(snapshot.pod().restartPolicy());
  }

  private List<Container> done(Role role) {
    return roles.in(role).stream()
        .map(ClassifiedContainer::container)
        .filter(this::isDone)
        .toList();
  }

  private List<Container> unfinished(Role role) {
    return roles.in(role).stream()
        .map(ClassifiedContainer::container)
        .filter(each -> !isDone(each))
        .toList();
  }

  static String exits(List<Container> containers) {
    return containers.stream()
        .map(each -> each.name() + " exited " + each.state().exitCode())
        .collect(joining(", "));
  }

  private static String names(List<Container> containers) {
    return containers.stream().map(Container::name).collect(joining(","));
  }
}
