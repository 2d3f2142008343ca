package dev.lastcall.core.stuck;

import dev.lastcall.core.pod.Condition;
import dev.lastcall.core.pod.Pod;
import dev.lastcall.core.rules.Cause;
import java.time.Instant;
import java.util.HexFormat;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A pod condition that records when a cause began. One for another cause or subject is ignored, so
 * the delay restarts when the pod makes progress and when an outage ends.
 *
 * @param subject the {@link Subject#key} of what is stuck
 * @param detail the kubelet's own explanation
 */
public record WaitingCondition(
    String type, Cause cause, boolean outage, String subject, String detail, Instant since) {
  private static final String OUTAGE = "Outage";

  /** A pod has one start failure at a time, so those share a type. Each other cause has its own. */
  public static String type(Cause cause) {
    return cause.stuck() ? Condition.WAITING : Condition.WAITING_FOR + cause;
  }

  /** For a rule that has a timer of its own. A rule's name may be any text, and a type may not. */
  public static String type(Cause cause, String rule) {
    return Condition.WAITING_FOR + cause + "-" + HexFormat.of().toHexDigits(rule.hashCode());
  }

  public static Stream<WaitingCondition> all(Pod pod) {
    return pod.conditions().stream().filter(Condition::isTimer).flatMap(each -> of(each).stream());
  }

  private static Optional<WaitingCondition> of(Condition stamp) {
    boolean outage = stamp.reason().endsWith(OUTAGE);
    String[] parts = stamp.message().split(": ", 2);
    return Cause.of(stamp.reason().replace(OUTAGE, ""))
        .map(cause ->
            new WaitingCondition(
                stamp.type(), cause, outage, parts[0], parts[parts.length - 1], stamp.since()));
  }

  public Condition stamp() {
    return new Condition(
        type, true, cause + (outage ? OUTAGE : ""), subject + ": " + detail, since);
  }
}
