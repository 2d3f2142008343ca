package dev.lastcall.core.sidecar;

import dev.lastcall.core.pod.Container;
import dev.lastcall.core.pod.Lists;
import dev.lastcall.core.pod.Names;
import dev.lastcall.core.pod.Namespace;
import dev.lastcall.core.pod.Pod;
import dev.lastcall.core.pod.Snapshot;
import dev.lastcall.core.rules.Mode;
import dev.lastcall.core.rules.Rules;
import dev.lastcall.core.text.Durations;
import dev.lastcall.core.text.Text;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The settings in the annotations and labels of a pod and its namespace. An invalid value gives a
 * warning, and is interpreted so that Lastcall does as little as possible.
 *
 * @param mainUnclear {@code lastcall.dev/main} is misspelled, misplaced, empty or names an unknown
 *     container
 */
public record PodOverrides(
    Mode mode,
    boolean skip,
    List<String> main,
    boolean mainUnclear,
    List<String> sidecars,
    DurationOverride linger,
    DurationOverride stuckGrace,
    List<String> warnings) {

  private static final int MAX_WARNINGS = 5;

  public static PodOverrides of(Snapshot snapshot, Rules rules) {
    return new Parser(snapshot).overrides(rules);
  }

  /** Whether steps are only recorded, whatever the rule. */
  public boolean observing(Rules rules) {
    return rules.settings().dryRun() || mode == Mode.OBSERVE;
  }

  private static final class Parser {
    private final Namespace namespace;
    private final Pod pod;
    private final List<MisplacedKey> misplaced;
    private final List<String> warnings = new ArrayList<>();

    Parser(Snapshot snapshot) {
      namespace = snapshot.namespace();
      pod = snapshot.pod();
      misplaced = MisplacedKey.in(snapshot);
    }

    PodOverrides overrides(Rules rules) {
      Mode mode = mode(rules.settings().mode());
      misplaced.forEach(each -> warn(Text.shortened(each.key(), 100), each.problem()));
      boolean skip = skip() || Lists.any(misplaced, MisplacedKey::optsOut);
      List<String> main = list(Names.MAIN);
      List<String> sidecars = list(Names.SIDECARS);
      boolean mainUnclear =
          pod.annotations().containsKey(Names.MAIN)
              ? !allExist(
                  Names.MAIN,
                  main,
                  Container.Kind.ORDINARY,
                  "No container is treated as a sidecar.")
              : isMisplaced(MisplacedKey.Intent.MAIN);
      if (pod.annotations().containsKey(Names.SIDECARS)) {
        allExist(Names.SIDECARS, sidecars, Container.Kind.NATIVE_SIDECAR, "That name is ignored.");
      }
      sidecars.stream()
          .filter(main::contains)
          .forEach(name ->
              warn(Names.SIDECARS, quoted(name) + " is also named as main, so it counts as work."));
      DurationOverride linger =
          duration(Names.LINGER, MisplacedKey.Intent.LINGER, rules.lingerCeiling());
      DurationOverride stuckGrace =
          duration(Names.STUCK_GRACE, MisplacedKey.Intent.STUCK_GRACE, rules.stuckGraceCeiling());
      return new PodOverrides(
          mode, skip, main, mainUnclear, sidecars, linger, stuckGrace, List.copyOf(warnings));
    }

    private boolean isMisplaced(MisplacedKey.Intent intent) {
      return Lists.any(misplaced, each -> each.intent() == intent);
    }

    private Mode mode(Mode defaultMode) {
      if (namespace.mode().isEmpty()) {
        return defaultMode;
      }
      Optional<Mode> mode = Mode.of(namespace.mode());
      if (mode.isEmpty()) {
        warn(
            Names.MODE,
            "The namespace's " + quoted(namespace.mode()) + " is not enforce, observe or off.");
      }
      return mode.orElse(defaultMode == Mode.OFF ? Mode.OFF : Mode.OBSERVE);
    }

    private boolean skip() {
      String value = pod.annotations().getOrDefault(Names.SKIP, "false").strip();
      if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
        warn(Names.SKIP, quoted(value) + " is not true or false. The pod is left alone.");
      }
      return !value.equalsIgnoreCase("false");
    }

    private List<String> list(String key) {
      String value = pod.annotations().get(key);
      return value == null ? List.of() : Text.items(value);
    }

    private boolean allExist(
        String key, List<String> names, Container.Kind also, String consequence) {
      List<String> known =
          pod.containers().stream()
              .filter(container ->
                  container.kind() == Container.Kind.ORDINARY || container.kind() == also)
              .map(Container::name)
              .toList();
      Optional<String> unknown =
          names.isEmpty() ? Optional.of("") : Lists.first(names, name -> !known.contains(name));
      unknown.ifPresent(name ->
          warn(
              key,
              "There is no container "
                  + quoted(name)
                  + ". "
                  + Text.suggestion(name, known)
                  + " "
                  + consequence));
      return unknown.isEmpty();
    }

    private DurationOverride duration(String key, MisplacedKey.Intent intent, Duration ceiling) {
      String value = pod.annotations().getOrDefault(key, namespace.annotations().get(key));
      if (!pod.annotations().containsKey(key) && isMisplaced(intent)) {
        return new DurationOverride(ceiling, true);
      } else if (value == null) {
        return DurationOverride.NONE;
      }
      String problem;
      try {
        Duration asked = Durations.parse(value);
        if (asked.compareTo(ceiling) <= 0) {
          return new DurationOverride(asked, false);
        }
        problem = quoted(value) + " is more than is allowed.";
      } catch (IllegalArgumentException e) {
        problem = String.valueOf(e.getMessage());
      }
      warn(key, problem + " The ceiling of " + Durations.format(ceiling) + " applies.");
      return new DurationOverride(ceiling, true);
    }

    private void warn(String key, String problem) {
      if (warnings.size() < MAX_WARNINGS) {
        warnings.add(key + ": " + problem);
      }
    }

    private static String quoted(String value) {
      return "\"" + Text.shortened(value, 63) + "\"";
    }
  }
}
