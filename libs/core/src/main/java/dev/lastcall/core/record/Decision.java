package dev.lastcall.core.record;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import dev.lastcall.core.pod.Owner;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The value in {@code lastcall.decisions}. It names no command, address or image: the actuator
 * takes those from its own rules and from the live pod.
 *
 * @param containers those that the step is for
 * @param waitUntil when the wait ends, if it does
 * @param attempt starts at 1, and rises each time the step is decided again because no snapshot
 *     showed its effect
 * @param observed when the snapshot was published, or the timer expired, that triggered this
 *     decision
 * @param hang only for a step that reports or ends a hung pod
 */
public record Decision(
    int schemaVersion,
    Instant at,
    String uid,
    String namespace,
    String pod,
    @Nullable Owner owner,
    Step.Action action,
    Step step,
    List<String> containers,
    String reason,
    String message,
    String rule,
    String rulesVersion,
    List<Evidence> evidence,
    @Nullable Instant waitUntil,
    String outage,
    List<String> warnings,
    boolean dryRun,
    int attempt,
    Instant observed,
    @Nullable Hang hang)
    implements Entry {

  private static final int MAX_NAME = 253;
  private static final CharMatcher ALPHANUMERIC =
      CharMatcher.inRange('a', 'z').or(CharMatcher.inRange('0', '9'));
  private static final CharMatcher IN_A_NAME = ALPHANUMERIC.or(CharMatcher.anyOf("-."));

  public Decision {
    requireNonNull(at);
    requireNonNull(action);
    requireNonNull(step);
    requireNonNull(observed);
    // These become a record's key and part of a request's path.
    if (!isName(uid) || !isName(namespace) || !isName(pod)) {
      throw new IllegalArgumentException("not the name of a pod");
    }
  }

  public static boolean isName(String name) {
    return !name.isEmpty()
        && name.length() <= MAX_NAME
        && ALPHANUMERIC.matches(name.charAt(0))
        && IN_A_NAME.matchesAllOf(name);
  }

  /** Says that a pod which was reported has recovered, finished or gone. */
  public static Decision noLongerHung(
      String uid, String namespace, String pod, @Nullable Owner owner, Instant now) {
    return new Decision(
        Records.SCHEMA_VERSION,
        now,
        uid,
        namespace,
        pod,
        owner,
        Step.Action.WAIT,
        Step.NONE,
        List.of(),
        DecisionReason.NO_LONGER_HUNG.toString(),
        "The pod is no longer hung.",
        "",
        "",
        List.of(),
        null,
        "",
        List.of(),
        false,
        1,
        now,
        null);
  }
}
