package dev.lastcall.core.sidecar;

import static java.util.Objects.requireNonNull;

import dev.lastcall.core.pod.Container;
import dev.lastcall.core.pod.Lists;
import dev.lastcall.core.pod.Names;
import dev.lastcall.core.pod.Phase;
import dev.lastcall.core.pod.Pod;
import dev.lastcall.core.record.DecisionReason;
import dev.lastcall.core.record.Role;
import dev.lastcall.core.record.Step;
import dev.lastcall.core.rules.Settings;
import dev.lastcall.core.rules.Sidecar;
import dev.lastcall.core.rules.StopMethod;
import dev.lastcall.core.text.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Decides the next step in stopping a pod's sidecars, once its work has ended. */
public final class SidecarStopPlanner {
  private final ContainerRoles roles;
  private final Pod pod;
  private final Settings settings;
  private final Function<ClassifiedContainer, Duration> linger;
  private final Instant now;

  /** The sidecars that run, or that the kubelet may yet start. */
  private final List<ClassifiedContainer> live;

  private SidecarStopPlanner(
      ContainerRoles roles,
      Settings settings,
      Function<ClassifiedContainer, Duration> linger,
      Instant now) {
    this.roles = roles;
    this.pod = roles.pod();
    this.settings = settings;
    this.linger = linger;
    this.now = now;
    live = Lists.filter(roles.in(Role.SIDECAR), this::isLive);
  }

  /**
   * Returns the next step, or empty if the kubelet will finish the pod correctly by itself.
   *
   * @param linger how long each sidecar keeps running after the work
   */
  public static Optional<StopStep> next(
      ContainerRoles roles,
      Settings settings,
      Function<ClassifiedContainer, Duration> linger,
      Instant now) {
    return new SidecarStopPlanner(roles, settings, linger, now).next();
  }

  /** Whether the pod must get the result label before anything more is done to its sidecars. */
  public static boolean needsResultLabel(ContainerRoles roles, Settings settings) {
    return roles.result() == Phase.SUCCEEDED
        && !roles.pod().resultLatched()
        && settings.ways().contains(StopMethod.CONCLUDE);
  }

  /**
   * Returns the conclude step for a pod that has the result label and no sidecar left to stop, if
   * the kubelet cannot end the pod itself.
   */
  public static Optional<StopStep> pendingConclude(
      ContainerRoles roles, Settings settings, Instant now) {
    Pod pod = roles.pod();
    if (!pod.resultLatched() || !pod.active() || !roles.workEnded()) {
      return Optional.empty();
    }
    SidecarStopPlanner planner = new SidecarStopPlanner(roles, settings, _ -> Duration.ZERO, now);
    return planner.live.isEmpty()
        ? planner.stop().filter(next -> next.step() == Step.CONCLUDE)
        : Optional.empty();
  }

  private boolean isLive(ClassifiedContainer sidecar) {
    Container container = sidecar.container();
    return sidecar.state().running()
        || !(container.swapped() || container.done(pod.restartPolicy()));
  }

  private Optional<StopStep> next() {
    List<ClassifiedContainer> presumed = Lists.filter(live, ClassifiedContainer::decidesResult);
    // A presumed sidecar may be work that needs the other sidecars, so none is stopped while it
    // lingers.
    return lingering(presumed)
        .map(wait -> withAdvice(wait, presumed))
        .or(() -> stop().map(next -> presumed.isEmpty() ? withResultLabelFirst(next) : next));
  }

  /**
   * Adds a Warning Event with advice if the wait is the long default for an unknown injected
   * container.
   */
  private StopStep withAdvice(StopStep wait, List<ClassifiedContainer> presumed) {
    List<String> unknown =
        presumed.stream()
            .filter(each -> each.linger().equals(ContainerClassifier.MAY_BE_WORK_LINGER))
            .filter(each -> linger.apply(each).equals(each.linger()))
            .map(ClassifiedContainer::name)
            .toList();
    if (unknown.isEmpty()) {
      return wait;
    }
    String advice =
        ". A webhook injected %s, which may be work. If it is a sidecar, name it in the annotation %s. To wait for it however long it takes, name it with the rest of the work in %s"
            .formatted(String.join(", ", unknown), Names.SIDECARS, Names.MAIN);
    return new StopStep(
        Step.WARN,
        wait.containers(),
        DecisionReason.MAY_BE_WORK,
        wait.text() + advice,
        wait.until());
  }

  /**
   * Sets the result label before a wait, so that a sidecar that fails during the wait cannot fail
   * the pod.
   */
  private StopStep withResultLabelFirst(StopStep next) {
    return next.step() == Step.NONE && needsResultLabel(roles, settings)
        ? new StopStep(Step.LATCH, next.containers(), next.reason(), next.text(), next.until())
        : next;
  }

  private Optional<StopStep> stop() {
    if (!Lists.any(live, sidecar -> sidecar.state().running())) {
      return whyKubeletResultIsWrong().map(this::conclude);
    }
    return Lists.first(live, sidecar -> sidecar.container().canRestartThePod())
        .map(sidecar -> conclude("the exit of " + sidecar.name() + " could restart the work"))
        .or(() ->
            live.stream()
                .map(ClassifiedContainer::stage)
                .min(Comparator.naturalOrder())
                .map(this::stage));
  }

  /**
   * For a pod with no running container, returns why the kubelet would not set the phase that
   * matches the work's result.
   */
  private Optional<String> whyKubeletResultIsWrong() {
    for (ClassifiedContainer sidecar : roles.in(Role.SIDECAR)) {
      if (!sidecar.container().done(pod.restartPolicy())) {
        return Optional.of(
            sidecar.name() + (sidecar.container().swapped() ? " has stopped" : " is not running"));
      } else if (sidecar.state().failed() && roles.result() == Phase.SUCCEEDED) {
        return Optional.of(sidecar.name() + " exited " + sidecar.state().exitCode());
      }
    }
    return roles.result() == Phase.FAILED && pod.resultLatched()
        ? Optional.of("the label " + Names.RESULT + " is wrong")
        : Optional.empty();
  }

  private StopStep stage(Sidecar.Kind stage) {
    List<ClassifiedContainer> sidecars = Lists.filter(live, sidecar -> sidecar.stage() == stage);
    List<StopStep> steps =
        sidecars.stream().flatMap(sidecar -> stopStep(sidecar).stream()).toList();
    for (Step step : List.of(Step.QUIT, Step.EXEC, Step.SWAP)) {
      List<String> names =
          steps.stream()
              .filter(next -> next.step() == step)
              .flatMap(next -> next.containers().stream())
              .toList();
      if (!names.isEmpty()) {
        return StopStep.step(step, names, describe(step, String.join(", ", names)));
      }
    }
    return steps.stream()
        .min(Comparator.comparing(next -> requireNonNull(next.until())))
        .orElseGet(() ->
            conclude(
                "no other stop method is available for " + String.join(", ", names(sidecars))));
  }

  private Optional<StopStep> stopStep(ClassifiedContainer sidecar) {
    return lingering(List.of(sidecar))
        .or(() -> new StopMethodSelector(roles, settings, sidecar, now).next());
  }

  private static String describe(Step step, String containers) {
    return switch (step) {
      case QUIT -> "asking " + containers + " to quit";
      case EXEC -> "running the stop command in " + containers;
      default -> "swapping the image of " + containers + " for one that cannot start";
    };
  }

  /** Conclude signals all sidecars together, so it waits until none of them lingers. */
  private StopStep conclude(String why) {
    List<String> running = names(Lists.filter(live, sidecar -> sidecar.state().running()));
    StopStep step =
        settings.ways().contains(StopMethod.CONCLUDE)
            ? StopStep.step(
                Step.CONCLUDE, running, why + ", so concluding the pod as " + roles.result())
            : StopStep.waiting(
                DecisionReason.NO_WAY, running, why + ", and conclude is switched off", null);
    return lingering(live).orElse(step);
  }

  private Optional<StopStep> lingering(List<ClassifiedContainer> among) {
    List<ClassifiedContainer> sidecars =
        Lists.filter(among, sidecar -> !sidecar.container().swapped());
    Duration longest =
        sidecars.stream().map(linger).max(Comparator.naturalOrder()).orElse(Duration.ZERO);
    // The kubelet truncates exit times to seconds, so add one. With a zero linger, ignore the time,
    // since the node's clock may differ from ours.
    Instant until = pod.lastExit(roles.needed()).plus(longest).plusSeconds(1);
    if (longest.isZero() || !now.isBefore(until)) {
      return Optional.empty();
    }
    String text =
        "letting "
            + String.join(", ", names(sidecars))
            + " run on for "
            + Durations.format(longest);
    return Optional.of(StopStep.waiting(DecisionReason.LINGERING, names(sidecars), text, until));
  }

  private static List<String> names(List<ClassifiedContainer> sidecars) {
    return Lists.map(sidecars, ClassifiedContainer::name);
  }
}
