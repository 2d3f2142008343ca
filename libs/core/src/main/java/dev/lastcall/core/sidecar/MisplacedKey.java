package dev.lastcall.core.sidecar;

import dev.lastcall.core.pod.Names;
import dev.lastcall.core.pod.Snapshot;
import dev.lastcall.core.text.Text;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * A label or annotation that looks meant for Lastcall, and that is misspelled or in the wrong
 * place.
 *
 * @param where such as "the pod's label"
 */
record MisplacedKey(String where, String key, String value) {
  /** What its author probably wanted. */
  enum Intent {
    OPT_OUT(
        Names.SKIP
            + ": \"true\" as an annotation of the pod, or "
            + Names.MODE
            + "=off as a label of the namespace"),
    MAIN(Names.MAIN + " as an annotation of the pod"),
    SIDECARS(Names.SIDECARS + " as an annotation of the pod"),
    LINGER(Names.LINGER + " as an annotation"),
    STUCK_GRACE(Names.STUCK_GRACE + " as an annotation"),
    OTHER("one of these annotations: " + String.join(", ", Names.POD_ANNOTATIONS));

    private final String correctForm;

    Intent(String correctForm) {
      this.correctForm = correctForm;
    }
  }

  private static final Pattern OPT_OUT =
      Pattern.compile(
          "skip|mode|pause|ignore|able|exclude|exempt|off|opt-?out|protect|keep|observe|dry");
  private static final Set<String> POD_LABELS =
      Set.of(Names.CONCLUDED, Names.RESULT, Names.RESULT_UID);
  private static final Set<String> NAMESPACE_LABELS = Set.of(Names.SHUTDOWN_ORDER);
  private static final Set<String> NAMESPACE_ANNOTATIONS = Set.of(Names.LINGER, Names.STUCK_GRACE);

  static List<MisplacedKey> in(Snapshot snapshot) {
    List<MisplacedKey> found = new ArrayList<>();
    add(found, "the pod's annotation", snapshot.pod().annotations(), Names.POD_ANNOTATIONS);
    add(found, "the pod's label", snapshot.pod().labels(), POD_LABELS);
    add(
        found,
        "the namespace's annotation",
        snapshot.namespace().annotations(),
        NAMESPACE_ANNOTATIONS);
    add(found, "the namespace's label", snapshot.namespace().labels(), NAMESPACE_LABELS);
    return found;
  }

  private static void add(
      List<MisplacedKey> found, String where, Map<String, String> given, Collection<String> known) {
    given.forEach((key, value) -> {
      if (!known.contains(key) && Names.resemblesOurs(key)) {
        found.add(new MisplacedKey(where, key, value.strip()));
      }
    });
  }

  Intent intent() {
    String name = Names.afterPrefix(key);
    if (isNear(name, "main")) {
      return Intent.MAIN;
    } else if (OPT_OUT.matcher(name).find() || isNear(name, "skip") || isNear(name, "mode")) {
      return Intent.OPT_OUT;
    } else if (isNear(name, "sidecars")) {
      return Intent.SIDECARS;
    } else if (isNear(name, "linger")) {
      return Intent.LINGER;
    }
    return isNear(name, "stuck-grace") || name.contains("grace")
        ? Intent.STUCK_GRACE
        : Intent.OTHER;
  }

  private static boolean isNear(String name, String expected) {
    return name.contains(expected) || Text.distance(name, expected) <= expected.length() / 3;
  }

  /**
   * Whether the key is taken as an opt-out. Any value counts, except those that clearly ask for the
   * default.
   */
  boolean optsOut() {
    String setting = Names.afterPrefix(key) + "=" + value.toLowerCase(Locale.ROOT);
    return intent() == Intent.OPT_OUT
        && !Set.of("skip=false", "mode=enforce", "enabled=true").contains(setting);
  }

  String problem() {
    String consequence =
        switch (intent()) {
          case OPT_OUT -> optsOut() ? "The pod is left alone." : "It is ignored.";
          case MAIN -> "No container is treated as a sidecar.";
          case LINGER, STUCK_GRACE -> "The ceiling applies.";
          case SIDECARS, OTHER -> "It is ignored.";
        };
    return "Lastcall does not read %s of this name. %s Write %s."
        .formatted(where, consequence, intent().correctForm);
  }
}
