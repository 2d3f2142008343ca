package dev.lastcall.core.text;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;

/**
 * {@link Instant#parse}, with a short cut for times in UTC. The JDK's formatter takes a fifth of
 * the time of reading a record.
 */
public final class Timestamps {
  /** A digit stands for any digit. A fraction may follow, and then comes the Z. */
  private static final String SHAPE = "0000-00-00T00:00:00";

  private static final int FRACTION_DIGITS = 9;

  private Timestamps() {}

  /** Throws {@link DateTimeException} for text that is no time. */
  public static Instant parse(String text) {
    int zone = text.length() - 1;
    // Hour 24 and second 60 are valid too, and rare.
    if (!hasUsualShape(text) || text.startsWith("24", 11) || text.startsWith("60", 17)) {
      return Instant.parse(text);
    }
    int nanos = 0;
    for (int i = SHAPE.length() + 1; i <= SHAPE.length() + FRACTION_DIGITS; i++) {
      nanos = nanos * 10 + (i < zone ? text.charAt(i) - '0' : 0);
    }
    return LocalDateTime.of(
            number(text, 0, 4),
            number(text, 5, 7),
            number(text, 8, 10),
            number(text, 11, 13),
            number(text, 14, 16),
            number(text, 17, 19),
            nanos)
        .toInstant(ZoneOffset.UTC);
  }

  private static boolean hasUsualShape(String text) {
    int zone = text.length() - 1;
    if (zone < SHAPE.length()
        || zone > SHAPE.length() + 1 + FRACTION_DIGITS
        || text.charAt(zone) != 'Z') {
      return false;
    }
    for (int i = 0; i < zone; i++) {
      char expected = i < SHAPE.length() ? SHAPE.charAt(i) : i == SHAPE.length() ? '.' : '0';
      char found = text.charAt(i);
      if (expected == '0' ? found < '0' || found > '9' : found != expected) {
        return false;
      }
    }
    return true;
  }

  private static int number(String text, int from, int to) {
    return Integer.parseInt(text, from, to, 10);
  }
}
