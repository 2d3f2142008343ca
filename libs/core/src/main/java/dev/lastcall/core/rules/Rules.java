package dev.lastcall.core.rules;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.lastcall.core.pod.Lists;
import dev.lastcall.core.pod.Names;
import dev.lastcall.core.pod.Pod;
import dev.lastcall.core.text.Resources;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Everything that a decision depends on besides the pod and the time: the user's rules file merged
 * with the built-in one, and the settings.
 *
 * @param version changes whenever either file does
 * @param signs every matcher whose result a snapshot records for each container
 * @param ownSidecars the names of the catalogue entries that the user added
 * @param annotations the annotations whose values an entry or an expression reads
 * @param annotationKeys the annotations that an expression only tests for presence
 */
public record Rules(
    Settings settings,
    String version,
    List<Rule> rules,
    List<Sidecar> sidecars,
    Set<String> ownSidecars,
    List<ThirdPartyConvention> markers,
    List<Engine> engines,
    List<Glob> helpers,
    Duration lingerCeiling,
    Duration stuckGraceCeiling,
    Duration outageCeiling,
    List<ContainerMatcher> signs,
    Set<String> annotations,
    Set<String> annotationKeys) {

  public static final int MAX_BYTES = 1024 * 1024;

  /** The built-in rules, catalogue and engines, as one rules file. */
  public static final String DEFAULTS =
      Stream.of("rules", "sidecars", "engines")
          .map(name -> Resources.text(Rules.class, "/dev/lastcall/core/" + name + ".yaml"))
          .collect(joining("\n"));

  private static final RulesFile BUILT_IN =
      RulesParser.parse("built-in rules", DEFAULTS.getBytes(UTF_8));

  public static Rules defaults(Settings settings) {
    return of("", new byte[0], settings);
  }

  /** Throws {@link InvalidRulesException}, naming {@code file}, if the content is refused. */
  public static Rules of(String file, byte[] content, Settings settings) {
    RulesFile own = RulesParser.parse(file, content);
    List<Rule> rules = new ArrayList<>(own.rules());
    retention("retention-succeeded", Cause.SUCCEEDED, settings.keepSucceeded())
        .ifPresent(rules::add);
    retention("retention-failed", Cause.FAILED, settings.keepFailed()).ifPresent(rules::add);
    rules.addAll(BUILT_IN.rules());
    List<Sidecar> sidecars = merge(own.sidecars(), BUILT_IN.sidecars());
    List<ThirdPartyConvention> markers = merge(own.markers(), BUILT_IN.markers());
    List<Engine> engines = merge(own.engines(), BUILT_IN.engines());
    Set<ContainerMatcher> signs =
        new LinkedHashSet<>(sidecars.stream().flatMap(Sidecar::signs).toList());
    Set<String> annotations = new HashSet<>(Names.POD_ANNOTATIONS);
    for (ThirdPartyConvention marker : markers) {
      signs.addAll(marker.sidecarIf());
      signs.addAll(marker.mainIf());
      annotations.addAll(marker.sidecarsIn());
    }
    engines.stream()
        .flatMap(engine -> Stream.ofNullable(engine.workAnnotation()))
        .forEach(annotations::add);
    annotations.add(Names.MODE);
    Set<String> annotationKeys = new HashSet<>();
    for (Rule rule : rules) {
      Expression when = rule.match().when();
      if (when != null) {
        annotations.addAll(when.annotations().values());
        annotationKeys.addAll(when.annotations().keys());
      }
    }
    CRC32C version = new CRC32C();
    version.update(DEFAULTS.getBytes(UTF_8));
    version.update(content);
    return new Rules(
        settings,
        HexFormat.of().toHexDigits((int) version.getValue()),
        List.copyOf(rules),
        sidecars,
        own.sidecars().stream()
            .map(Sidecar::name)
            .filter(
                name -> BUILT_IN.sidecars().stream().noneMatch(entry -> entry.name().equals(name)))
            .collect(Collectors.toUnmodifiableSet()),
        markers,
        engines,
        Stream.concat(own.helpers().stream(), BUILT_IN.helpers().stream()).toList(),
        ceiling(own, RulesFile.Ceilings::linger),
        ceiling(own, RulesFile.Ceilings::stuckGrace),
        ceiling(own, RulesFile.Ceilings::outage),
        List.copyOf(signs),
        Set.copyOf(annotations),
        Set.copyOf(annotationKeys));
  }

  private static Optional<Rule> retention(String name, Cause cause, @Nullable Duration keep) {
    Rule.Match match = new Rule.Match(List.of(cause), List.of(), null, null, List.of(), null, null);
    return Optional.ofNullable(keep)
        .map(delay -> new Rule(name, match, delay, null, null, Rule.Action.DELETE, false));
  }

  private static <T extends Named> List<T> merge(List<T> own, List<T> builtIn) {
    Set<String> replaced = own.stream().map(Named::name).collect(Collectors.toSet());
    return Stream.concat(
            own.stream(), builtIn.stream().filter(entry -> !replaced.contains(entry.name())))
        .toList();
  }

  private static Duration ceiling(
      RulesFile own, Function<RulesFile.Ceilings, @Nullable Duration> which) {
    Duration given = own.ceilings() == null ? null : which.apply(own.ceilings());
    return given != null ? given : requireNonNull(which.apply(requireNonNull(BUILT_IN.ceilings())));
  }

  /** Whether a file holds no YAML document at all, as one does while it is being rewritten. */
  public static boolean isEmpty(String file, byte[] content) {
    return RulesParser.hasNoDocument(file, content);
  }

  /** Whether a snapshot needs all the labels of its namespace. */
  public boolean readsNamespaceLabels() {
    return rules.stream()
        .map(Rule::match)
        .anyMatch(match -> match.namespaceLabels() != null || match.when() != null);
  }

  public List<Engine> enginesOf(Pod pod) {
    return Lists.filter(engines, engine -> engine.runs(pod));
  }

  /**
   * Whether the annotation's presence matters, so that a snapshot keeps its key without the value.
   */
  public boolean readsKey(String annotation) {
    return Names.resemblesOurs(annotation)
        || Lists.any(
            markers,
            marker ->
                marker.sidecarPrefix() != null && annotation.startsWith(marker.sidecarPrefix()));
  }
}
