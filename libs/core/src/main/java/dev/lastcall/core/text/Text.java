package dev.lastcall.core.text;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringTokenizer;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.apache.commons.text.similarity.DamerauLevenshteinDistance;

/** String helpers, mostly for storing and printing untrusted text from pods. */
public final class Text {
  private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");
  private static final int MAX_NAMES = 10;
  private static final Map<Enum<?>, String> WORDS = new ConcurrentHashMap<>();
  private static final Map<Enum<?>, String> UPPER_CAMEL = new ConcurrentHashMap<>();

  private Text() {}

  /**
   * Replaces control and formatting characters with spaces, so that the text cannot move a
   * terminal's cursor, reorder its output or forge a log entry.
   */
  public static String printable(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) < ' ' || text.charAt(i) > '~') {
        return UNPRINTABLE.matcher(text).replaceAll(" ");
      }
    }
    return text;
  }

  /**
   * Shortens to at most {@code limit} characters. It cuts out the middle, since error messages end
   * with their cause.
   */
  public static String shortened(String text, int limit) {
    if (text.length() <= limit) {
      return text;
    }
    int half = (limit - 3) / 2;
    return text.substring(0, half) + "..." + text.substring(text.length() - half);
  }

  /** Lists the first ten names, and counts the rest. */
  public static String firstNames(Collection<String> names) {
    String more = names.size() > MAX_NAMES ? " and " + (names.size() - MAX_NAMES) + " more" : "";
    return names.stream().limit(MAX_NAMES).collect(joining(", ")) + more;
  }

  /** With at most three decimals, and no zeros at the end. */
  public static String number(double amount) {
    return BigDecimal.valueOf(Math.round(amount * 1000), 3).stripTrailingZeros().toPlainString();
  }

  /** Adds the name of the rule that a message follows from, if there is one. */
  public static String byRule(String message, String rule) {
    return rule.isEmpty() ? message : (message + " (rule " + shortened(rule, 100) + ")").strip();
  }

  public static String capitalized(String text) {
    return Character.toUpperCase(text.charAt(0)) + text.substring(1);
  }

  /** How an enum constant is written in files, records and metrics: {@code dry-run}. */
  public static String word(Enum<?> constant) {
    return WORDS.computeIfAbsent(
        constant, each -> each.name().toLowerCase(Locale.ROOT).replace('_', '-'));
  }

  /** How an enum constant is written as a Kubernetes reason: {@code ImageNotFound}. */
  public static String upperCamel(Enum<?> constant) {
    return UPPER_CAMEL.computeIfAbsent(
        constant,
        each ->
            Arrays.stream(each.name().split("_"))
                .map(word -> word.charAt(0) + word.substring(1).toLowerCase(Locale.ROOT))
                .collect(joining()));
  }

  /** The items of a comma-separated list, however it is spaced. */
  public static List<String> items(String list) {
    return Collections.list(new StringTokenizer(list, ", \t\r\n\u00a0")).stream()
        .map(Object::toString)
        .toList();
  }

  /**
   * Returns a sentence that suggests the choice closest to a misspelled word, or else lists all
   * choices.
   */
  public static String suggestion(String typed, Collection<String> choices) {
    return choices.stream()
        .filter(choice -> distance(typed, choice) <= Math.max(2, choice.length() / 3))
        .min(Comparator.comparingInt(choice -> distance(typed, choice)))
        .map(choice -> "Did you mean \"" + choice + "\"?")
        .orElseGet(() -> "Use one of: " + shortened(String.join(", ", choices), 500) + ".");
  }

  /**
   * Returns the choice with this name, ignoring case, or throws {@link IllegalArgumentException}.
   */
  public static <T> T choice(String typed, List<T> choices) {
    for (T choice : choices) {
      if (choice.toString().equalsIgnoreCase(typed)) {
        return choice;
      }
    }
    List<String> words = choices.stream().map(Object::toString).toList();
    throw new IllegalArgumentException(
        "Unknown value \"" + shortened(typed, 60) + "\". " + suggestion(typed, words));
  }

  /**
   * Returns the edit distance, counting insertions, deletions, substitutions and transpositions.
   */
  public static int distance(String first, String second) {
    return new DamerauLevenshteinDistance(null)
        .apply(
            shortened(first, 80).toLowerCase(Locale.ROOT),
            shortened(second, 80).toLowerCase(Locale.ROOT));
  }
}
