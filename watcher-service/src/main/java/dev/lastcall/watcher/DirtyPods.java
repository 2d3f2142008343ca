package dev.lastcall.watcher;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.SequencedMap;
import java.util.SequencedSet;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The pods whose snapshots may have changed, each at most once: the urgent ones, and then the
 * oldest. In a burst the others are held back, so that a pod's next few changes share one record.
 */
final class DirtyPods {
  /** Under the 10 s after which the policy repeats a step that no snapshot has shown. */
  private static final Duration HOLD_BACK = Duration.ofSeconds(6);

  record Change(String uid, boolean urgent) {}

  private final BooleanSupplier inBurst;
  private final InstantSource clock;
  private final SequencedSet<String> urgent = new LinkedHashSet<>();
  private final SequencedMap<String, Instant> others = new LinkedHashMap<>();

  DirtyPods(BooleanSupplier inBurst, InstantSource clock) {
    this.inBurst = inBurst;
    this.clock = clock;
  }

  synchronized void add(String uid) {
    if (!urgent.contains(uid)) {
      others.putIfAbsent(uid, clock.instant());
    }
    if (!inBurst.getAsBoolean()) {
      notifyAll();
    }
  }

  /** For a change that is likely to call for a step at once. */
  synchronized void addUrgent(String uid) {
    others.remove(uid);
    urgent.add(uid);
    notifyAll();
  }

  /** Waits for one, and gives null once {@link System#nanoTime} has reached {@code deadline}. */
  synchronized @Nullable Change next(long deadline) {
    try {
      for (long left = deadline - System.nanoTime();
          left > 0;
          left = deadline - System.nanoTime()) {
        if (!urgent.isEmpty()) {
          String uid = urgent.removeFirst();
          if (inBurst.getAsBoolean()) {
            // The policy's time for the step begins now, and so must the time for which its effect
            // is held back.
            others.put(uid, clock.instant());
          }
          return new Change(uid, true);
        } else if (!others.isEmpty() && isDue(others.firstEntry().getValue())) {
          return new Change(others.pollFirstEntry().getKey(), false);
        }
        TimeUnit.NANOSECONDS.timedWait(this, left);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return null;
  }

  private boolean isDue(Instant since) {
    return !inBurst.getAsBoolean() || !since.plus(HOLD_BACK).isAfter(clock.instant());
  }
}
