package dev.lastcall.core.sidecar;

import static dev.lastcall.core.sidecar.ClassifiedContainer.needed;
import static dev.lastcall.core.sidecar.ClassifiedContainer.presumedSidecar;
import static dev.lastcall.core.sidecar.ClassifiedContainer.sidecar;
import static java.util.Objects.requireNonNullElse;

import dev.lastcall.core.pod.Container;
import dev.lastcall.core.pod.Image;
import dev.lastcall.core.pod.Lists;
import dev.lastcall.core.pod.Names;
import dev.lastcall.core.pod.Pod;
import dev.lastcall.core.record.Role;
import dev.lastcall.core.rules.Engine;
import dev.lastcall.core.rules.Glob;
import dev.lastcall.core.rules.Rules;
import dev.lastcall.core.rules.Sidecar;
import dev.lastcall.core.rules.ThirdPartyConvention;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Classifies containers as work, helpers or sidecars. A container is work unless there is evidence
 * to the contrary.
 */
final class ContainerClassifier {
  /** For a sidecar that is not in the catalogue, and may be about to exit by itself. */
  private static final Duration UNKNOWN_LINGER = Duration.ofSeconds(30);

  /** For an injected container that shows no sign of being a daemon, such as an uploader. */
  static final Duration MAY_BE_WORK_LINGER = Duration.ofMinutes(5);

  /**
   * The containers that a marker or an engine names as the work. If {@code exclusive}, the others
   * are sidecars.
   */
  private record WorkSelection(
      String source, Set<String> work, boolean exclusive, Duration linger) {}

  private final Pod pod;
  private final PodOverrides overrides;
  private final List<Engine> engines;
  private final Rules rules;
  private final List<Container> containers;
  private final List<WorkSelection> selections = new ArrayList<>();

  ContainerClassifier(Pod pod, PodOverrides overrides, List<Engine> engines, Rules rules) {
    this.pod = pod;
    this.overrides = overrides;
    this.engines = engines;
    this.rules = rules;
    containers = pod.containers(Container.Kind.ORDINARY);
    for (ThirdPartyConvention marker : rules.markers()) {
      selectWork(
          "the " + marker.name() + " marker",
          container -> marker.namesMain(pod, container),
          true,
          Duration.ZERO);
    }
    for (Engine engine : rules.engines()) {
      String named =
          engine.workAnnotation() == null ? null : pod.annotations().get(engine.workAnnotation());
      boolean runs = engines.contains(engine);
      if (named != null || runs) {
        selectWork(
            engine.name() + "'s convention",
            container ->
                container.name().equals(named)
                    || (runs && Glob.any(engine.work(), container.name())),
            !engine.declaredMayBeWork(),
            requireNonNullElse(engine.linger(), UNKNOWN_LINGER));
      }
    }
  }

  private void selectWork(
      String source, Predicate<Container> isWork, boolean exclusive, Duration linger) {
    Set<String> work = new HashSet<>();
    for (Container container : containers) {
      if (isWork.test(container)) {
        work.add(container.name());
      }
    }
    if (!work.isEmpty()) {
      selections.add(new WorkSelection(source, work, exclusive, linger));
    }
  }

  List<ClassifiedContainer> classify() {
    List<ClassifiedContainer> all = Lists.map(containers, this::classified);
    Set<String> workVolumes = new HashSet<>();
    for (ClassifiedContainer classified : all) {
      if (classified.role() == Role.WORK) {
        workVolumes.addAll(classified.container().volumes());
      }
    }
    return Lists.map(
        all,
        each ->
            each.role() == Role.SIDECAR
                    && each.entry() == null
                    && !Collections.disjoint(each.container().volumes(), workVolumes)
                ? each.asShipper(UNKNOWN_LINGER)
                : each);
  }

  private ClassifiedContainer classified(Container container) {
    Sidecar entry = entry(container);
    ClassifiedContainer classified =
        isHelper(container) || isInjectedHelper(container, entry)
            ? needed(container, Role.HELPER, "an engine's helper, which must finish")
            : byAnnotation(container, entry)
                .or(() -> byConvention(container, entry))
                .or(() -> byCatalogue(container, entry))
                .or(() -> byInjection(container, entry))
                .or(() -> byHelpersExit(container))
                .orElseGet(() ->
                    ClassifiedContainer.presumedWork(
                        container, "nothing shows it to be a sidecar"));
    // A swapped container stays a sidecar even if the rules or annotations have changed since,
    // because Lastcall caused its exit.
    return container.swapped() && classified.role() != Role.SIDECAR
        ? sidecar(container, "stopped by Lastcall", entry, Duration.ZERO)
        : classified;
  }

  private boolean isHelper(Container container) {
    return Glob.any(rules.helpers(), container.name())
        || Lists.any(engines, engine -> Glob.any(engine.helpers(), container.name()));
  }

  private boolean isInjectedHelper(Container container, @Nullable Sidecar entry) {
    return container.injected()
        && entry == null
        && !container.serves()
        && !overrides.sidecars().contains(container.name())
        && anyEngineHas(Engine.Injected.AWAITED);
  }

  private boolean anyEngineHas(Engine.Injected handling) {
    return Lists.any(engines, engine -> engine.injected() == handling);
  }

  private @Nullable Sidecar entry(Container container) {
    Image image = Image.of(container.ownImage());
    for (Sidecar entry : rules.sidecars()) {
      if (entry.matches(container, image)) {
        return entry;
      }
    }
    return null;
  }

  private Optional<ClassifiedContainer> byAnnotation(Container container, @Nullable Sidecar entry) {
    if (overrides.mainUnclear()) {
      return Optional.of(needed(container, Role.WORK, Names.MAIN + " cannot be understood"));
    } else if (overrides.main().contains(container.name())) {
      return Optional.of(needed(container, Role.WORK, "named in " + Names.MAIN));
    } else if (overrides.sidecars().contains(container.name())) {
      return Optional.of(sidecar(container, "named in " + Names.SIDECARS, entry, Duration.ZERO));
    } else if (!overrides.main().isEmpty()) {
      return Optional.of(
          sidecar(
              container,
              "not named in " + Names.MAIN,
              entry,
              container.injected() ? UNKNOWN_LINGER : Duration.ZERO));
    }
    return Optional.empty();
  }

  /** Where another tool's marker and an engine disagree, the container is work. */
  private Optional<ClassifiedContainer> byConvention(Container container, @Nullable Sidecar entry) {
    for (WorkSelection selection : selections) {
      if (selection.work().contains(container.name())) {
        return Optional.of(needed(container, Role.WORK, "the work by " + selection.source()));
      }
    }
    for (ThirdPartyConvention marker : rules.markers()) {
      if (marker.namesSidecar(pod, container)) {
        String because = "named by the " + marker.name() + " marker";
        // Argo's annotation only says how to signal a container, and a work container in a
        // container set can have it too.
        boolean mayBeWork =
            marker.sidecarPrefix() != null && entry == null && !container.injected();
        return Optional.of(
            mayBeWork
                ? presumedSidecar(container, because, Duration.ZERO)
                : sidecar(container, because, entry, Duration.ZERO));
      }
    }
    return Lists.first(selections, WorkSelection::exclusive)
        .map(selection ->
            sidecar(
                container,
                "not the work by " + selection.source(),
                entry,
                container.injected() ? UNKNOWN_LINGER : selection.linger()));
  }

  private Optional<ClassifiedContainer> byCatalogue(Container container, @Nullable Sidecar entry) {
    if (entry == null || !identifiesSidecar(entry, container)) {
      return Optional.empty();
    }
    return Optional.of(
        entry.canBeWork() && isFirstWorkCandidate(container)
            ? ClassifiedContainer.presumedWork(
                container,
                entry.name() + " can be the work, and its place in the pod suggests that it is")
            : sidecar(
                container, "the catalogue knows it as " + entry.name(), entry, Duration.ZERO));
  }

  /**
   * A pod's author can give a work container any name. So a name identifies a sidecar only if the
   * container was injected, or the entry is from the user's own rules.
   */
  private boolean identifiesSidecar(Sidecar entry, Container container) {
    return entry.identifiesSidecar(
        container, container.injected() || rules.ownSidecars().contains(entry.name()));
  }

  /**
   * Whether it is the first declared container that could be the work. Under an engine with {@code
   * declaredMayBeWork}, every declared container counts.
   */
  private boolean isFirstWorkCandidate(Container container) {
    if (container.injected()) {
      return false;
    }
    return Lists.any(engines, Engine::declaredMayBeWork)
        || containers.stream()
            .takeWhile(earlier -> !earlier.name().equals(container.name()))
            .noneMatch(this::couldBeWork);
  }

  private boolean couldBeWork(Container container) {
    Sidecar entry = entry(container);
    return !container.injected()
        && !isHelper(container)
        && !overrides.sidecars().contains(container.name())
        && (entry == null || entry.canBeWork() || !identifiesSidecar(entry, container));
  }

  private Optional<ClassifiedContainer> byInjection(Container container, @Nullable Sidecar entry) {
    if (!container.injected()) {
      return Optional.empty();
    }
    Duration linger =
        container.serves() || anyEngineHas(Engine.Injected.DISREGARDED)
            ? UNKNOWN_LINGER
            : MAY_BE_WORK_LINGER;
    Duration ofImage =
        entry == null ? Duration.ZERO : requireNonNullElse(entry.linger(), Duration.ZERO);
    return Optional.of(
        presumedSidecar(
            container, "injected by a webhook", Collections.max(List.of(linger, ofImage))));
  }

  /**
   * A container that has already exited stays work: it may have been work whose status was reported
   * late.
   */
  private Optional<ClassifiedContainer> byHelpersExit(Container container) {
    if (container.state().terminated()) {
      return Optional.empty();
    }
    return containers.stream()
        .filter(helper -> helper.state().terminated() && !helper.state().failed())
        .filter(
            helper -> Lists.any(engines, engine -> Glob.any(engine.sidecarsAfter(), helper.name())))
        .findFirst()
        .map(helper ->
            presumedSidecar(
                container, "still there after " + helper.name() + " has exited", UNKNOWN_LINGER));
  }
}
