package dev.lastcall.core.rules;

import dev.lastcall.core.pod.Container;
import dev.lastcall.core.pod.Lists;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Matches one annotation, label, env variable or command-line flag of a container or its pod.
 *
 * @param value the required value, ignoring case; if null, any value matches
 */
public record ContainerMatcher(
    @Nullable String annotation,
    @Nullable String label,
    @Nullable String env,
    @Nullable String flag,
    @Nullable String value) {

  public ContainerMatcher {
    if (Stream.of(annotation, label, env, flag).filter(Objects::nonNull).count() != 1) {
      throw new IllegalArgumentException("Give exactly one of annotation, label, env and flag.");
    }
  }

  /** Returns the ID under which a match is listed in {@link Container#signs}. */
  public String id() {
    String place =
        annotation != null
            ? "annotation " + annotation
            : label != null ? "label " + label : env != null ? "env " + env : "flag " + flag;
    return value == null ? place : place + "=" + value;
  }

  public static boolean any(List<ContainerMatcher> signs, Container container) {
    return !container.signs().isEmpty()
        && Lists.any(signs, sign -> container.signs().contains(sign.id()));
  }
}
