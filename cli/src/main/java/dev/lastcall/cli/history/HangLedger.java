package dev.lastcall.cli.history;

import static com.google.common.collect.Comparators.max;
import static com.google.common.collect.Comparators.min;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import dev.lastcall.core.pod.Requests;
import dev.lastcall.core.record.ActionRecord;
import dev.lastcall.core.record.DecisionReason;
import dev.lastcall.core.record.Hang;
import dev.lastcall.core.record.Outcome;
import dev.lastcall.core.record.Step;
import dev.lastcall.core.rules.Cause;
import dev.lastcall.core.text.Durations;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** Adds up action records, so that each pod counts once. A pod's records must come in order. */
final class HangLedger {
  private static final String NO_LONGER_HUNG = DecisionReason.NO_LONGER_HUNG.toString();

  /** A pod counts as the first of these that applies. */
  private enum Result {
    ENDED,
    WOULD_END,
    REPORTED,
    /** Its first step came after the period, so only its hours count. */
    ONLY_LATER
  }

  /** What is known of one pod. */
  private static final class Account {
    String group = "";
    Result result = Result.REPORTED;
    Requests requests = Requests.NONE;
    boolean scheduled;
    boolean measured;

    /** The time up to which its hours are counted. */
    Instant countedUntil;

    /** It was still hung at its last record, and Lastcall had not begun to end it. */
    boolean open;

    /** A dry run would have ended it by {@link #countedUntil}. */
    boolean avoidable;

    boolean inPeriod;
    boolean endedEarlier;
    Totals.Hours node = Totals.Hours.NONE;
    Totals.Hours quota = Totals.Hours.NONE;
    Totals.Hours afterDryRun = Totals.Hours.NONE;

    Account(Instant since) {
      countedUntil = since;
    }
  }

  private final Grouping grouping;
  private final Instant from;
  private final Instant until;
  private final Map<String, Account> pods = new HashMap<>();

  /** When each pod's last hang ended. That record can overtake the one that reports the hang. */
  private final Map<String, Instant> recovered = new HashMap<>();

  private final Interner<String> groups = Interners.newStrongInterner();
  private Instant lastRecord = Instant.EPOCH;

  HangLedger(Grouping grouping, Instant from, Instant until) {
    this.grouping = grouping;
    this.from = from;
    this.until = until;
  }

  /**
   * Most records say nothing for a report, and looking for these words takes far less time than
   * parsing.
   */
  static boolean mayCount(byte[] record) {
    String text = new String(record, ISO_8859_1);
    int step = text.indexOf("\"step\":");
    return !text.startsWith("\"step\":\"restore\"", step)
        && !text.startsWith("\"step\":\"release\"", step)
        && !text.startsWith("\"outcome\":\"started\"", text.indexOf("\"outcome\":", step));
  }

  void add(ActionRecord record) {
    lastRecord = max(lastRecord, record.at());
    if (record.outcome() != Outcome.DONE && record.outcome() != Outcome.DRY_RUN) {
      return;
    }
    Account account = pods.get(record.uid());
    if (record.reason().equals(NO_LONGER_HUNG)) {
      recovered.put(record.uid(), record.at());
      if (account != null) {
        count(account, record.at());
        account.open = false;
        account.avoidable = false;
      }
    } else if (concernsAHang(record)) {
      account =
          pods.computeIfAbsent(
              record.uid(),
              _ -> new Account(record.hang() == null ? record.at() : record.hang().since()));
      step(account, record);
    }
    if (account != null && !account.open && !account.inPeriod && !account.endedEarlier) {
      pods.remove(record.uid());
    }
  }

  /** Release 0.1.0 recorded no hang, so there the cause must do. */
  private static boolean concernsAHang(ActionRecord record) {
    return record.hang() != null
        || Cause.of(record.reason())
            .filter(cause ->
                record.step().ends()
                    ? cause.unfinished() || cause == Cause.WORK_ENDED
                    : record.step() == Step.WARN && cause.stuck())
            .isPresent();
  }

  private void step(Account account, ActionRecord record) {
    Result result = resultOf(record);
    if (account.group.isEmpty() || result.compareTo(account.result) < 0) {
      account.result = result;
      account.group = groups.intern(grouping.of(record));
      account.endedEarlier = result == Result.ENDED && record.at().isBefore(from);
    }
    if (record.hang() != null) {
      measure(account, record.hang());
    }
    count(account, record.at());
    boolean overtaken =
        record.hang() != null
            && record.hang().since().isBefore(recovered.getOrDefault(record.uid(), Instant.MIN));
    account.open = account.measured && account.result != Result.ENDED && !overtaken;
    account.avoidable |= result == Result.WOULD_END;
  }

  private Result resultOf(ActionRecord record) {
    if (record.at().isAfter(until)) {
      return Result.ONLY_LATER;
    } else if (!record.step().ends()) {
      return Result.REPORTED;
    }
    return record.outcome() == Outcome.DONE ? Result.ENDED : Result.WOULD_END;
  }

  /** The time before this hang began counts with what the pod held then. */
  private void measure(Account account, Hang hang) {
    if (account.open) {
      count(account, hang.since());
    }
    account.countedUntil = max(account.countedUntil, hang.since());
    // A finished pod's record has no requests, and must not replace those that it held.
    if (!hang.requests().equals(Requests.NONE)) {
      account.requests = hang.requests();
    }
    account.scheduled = hang.scheduled();
    account.measured = true;
  }

  private void count(Account account, Instant to) {
    double seconds = Durations.seconds(max(account.countedUntil, from), min(to, until));
    if (seconds > 0) {
      Totals.Hours hours = Totals.Hours.of(account.requests, seconds);
      if (account.scheduled) {
        account.node = account.node.plus(hours);
        account.afterDryRun =
            account.avoidable ? account.afterDryRun.plus(hours) : account.afterDryRun;
      } else {
        account.quota = account.quota.plus(hours);
      }
    }
    account.inPeriod |= !to.isBefore(from) && !account.countedUntil.isAfter(until);
    account.countedUntil = max(account.countedUntil, to);
  }

  /**
   * A pod that is still hung counts until the period's end, or only until the last record if
   * Lastcall has stopped.
   */
  List<Totals> close(BooleanSupplier lastcallRuns) {
    boolean anyOpen = pods.values().stream().anyMatch(account -> account.open);
    Instant end = anyOpen && lastcallRuns.getAsBoolean() ? until : min(until, lastRecord);
    Map<String, Totals> rows = new HashMap<>();
    for (Account account : pods.values()) {
      if (account.open) {
        count(account, end);
      }
      if (account.inPeriod) {
        rows.merge(account.group, totals(account), Totals::plus);
      }
    }
    return rows.values().stream()
        .filter(row -> !row.equals(Totals.none(row.group())))
        .sorted(
            Comparator.comparingDouble((Totals row) -> row.nodeHours().gpu())
                .thenComparingDouble(row -> row.nodeHours().cpu())
                .thenComparingInt(Totals::pods)
                .reversed()
                .thenComparing(Totals::group))
        .toList();
  }

  private static Totals totals(Account account) {
    return new Totals(
        account.group,
        account.result == Result.ENDED && !account.endedEarlier ? 1 : 0,
        account.result == Result.WOULD_END ? 1 : 0,
        account.result == Result.REPORTED ? 1 : 0,
        account.node,
        account.quota,
        account.afterDryRun);
  }

  /** The pods whose records give no requests and no start. */
  long unmeasured() {
    return pods.values().stream().filter(account -> account.inPeriod && !account.measured).count();
  }
}
