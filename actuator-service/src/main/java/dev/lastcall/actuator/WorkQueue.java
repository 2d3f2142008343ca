package dev.lastcall.actuator;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.springframework.scheduling.annotation.Scheduled;

/**
 * Processes the latest item of each key, by priority, and never two of one key at once. Losing it
 * loses nothing, since the policy repeats a decision until its step shows on the pod.
 */
final class WorkQueue<T> implements AutoCloseable {
  private static final int MAX_DELAYED = 20_000;

  /** A delayed item is then processed whatever its condition, since its pod may be gone. */
  private static final Duration MAX_DELAY = Duration.ofMinutes(10);

  /** How long low priority gives way to a burst. */
  private static final Duration LOW_WAITS = Duration.ofSeconds(30);

  /** After an item of high priority, fewer of normal priority run at once for this long. */
  private static final Duration MAKE_WAY = Duration.ofSeconds(1);

  enum Priority {
    /** For an item that makes no call. */
    TRIVIAL,
    HIGH,
    NORMAL,
    BELOW_NORMAL,
    LOW
  }

  /** Asks for the item to be processed again after the delay, once {@code ready} is true. */
  record Requeue(Duration delay, BooleanSupplier ready) {}

  interface Processor<T> {
    /** {@code freeWorker} lets another item start, for when this one is about to wait. */
    Optional<Requeue> process(T item, Runnable freeWorker);
  }

  private record Delayed<T>(T item, Instant since, Requeue requeue) {}

  private final int workers;
  private final Function<T, Priority> priority;
  private final BooleanSupplier inBurst;
  private final Runnable onBacklog;
  private final Processor<T> processor;
  private final Executor threads;
  private final InstantSource clock;
  private final Map<String, T> pending = new HashMap<>();
  private final Map<Priority, SequencedSet<String>> ready = new EnumMap<>(Priority.class);
  private final Map<String, Delayed<T>> delayed = new LinkedHashMap<>();
  private final Set<String> processing = new HashSet<>();
  private final Set<String> holdingWorker = new HashSet<>();
  private Instant lowLastEmpty;
  private Instant makingWayUntil = Instant.MIN;
  private boolean closed;

  /** {@code onBacklog} is called again and again while more items wait than there are workers. */
  WorkQueue(
      int workers,
      Function<T, Priority> priority,
      BooleanSupplier inBurst,
      Runnable onBacklog,
      Processor<T> processor,
      Executor threads,
      InstantSource clock) {
    this.workers = workers;
    this.priority = priority;
    this.inBurst = inBurst;
    this.onBacklog = onBacklog;
    this.processor = processor;
    this.threads = threads;
    this.clock = clock;
    lowLastEmpty = clock.instant();
  }

  /** Returns the item that this one replaces, if that had yet to be processed. */
  synchronized Optional<T> add(String key, T item) {
    delayed.remove(key);
    if (priority.apply(item) == Priority.HIGH) {
      makingWayUntil = clock.instant().plus(MAKE_WAY);
    }
    T replaced = pending.put(key, item);
    if (replaced != null && priority.apply(replaced) != priority.apply(item)) {
      queueOf(priority.apply(replaced)).remove(key);
    }
    if (!processing.contains(key)) {
      queueOf(priority.apply(item)).add(key);
      dispatch();
    }
    return Optional.ofNullable(replaced);
  }

  private SequencedSet<String> queueOf(Priority level) {
    return ready.computeIfAbsent(level, _ -> new LinkedHashSet<>());
  }

  private void dispatch() {
    for (Priority level : Priority.values()) {
      SequencedSet<String> keys = queueOf(level);
      int limit = limit(level);
      while (!closed && !keys.isEmpty() && holdingWorker.size() < limit) {
        String key = keys.removeFirst();
        T item = requireNonNull(pending.remove(key));
        processing.add(key);
        holdingWorker.add(key);
        threads.execute(() -> process(key, item));
      }
    }
    if (queueOf(Priority.HIGH).size() + queueOf(Priority.NORMAL).size() > workers) {
      onBacklog.run();
    }
  }

  /** An item starts only while fewer workers than this are busy. */
  private int limit(Priority level) {
    return switch (level) {
      // It has spare workers, so that it does not wait for slow calls of the others.
      case TRIVIAL, HIGH -> workers + Math.ceilDiv(workers, 2);
      // Each swap may be followed by a conclude, and too many at once would make those late.
      case NORMAL -> clock.instant().isBefore(makingWayUntil) ? Math.ceilDiv(workers, 3) : workers;
      // These can all wait for one slow list of Events, so they leave workers for the others.
      case BELOW_NORMAL -> Math.ceilDiv(limit(Priority.NORMAL), 2);
      case LOW -> {
        if (queueOf(level).isEmpty()) {
          lowLastEmpty = clock.instant();
        }
        boolean overdue = lowLastEmpty.plus(LOW_WAITS).isBefore(clock.instant());
        yield overdue ? workers : inBurst.getAsBoolean() ? 0 : Math.ceilDiv(workers, 4);
      }
    };
  }

  private void process(String key, T item) {
    Optional<Requeue> requeue = Optional.empty();
    try {
      requeue = processor.process(item, () -> freeWorker(key));
    } finally {
      finish(key, item, requeue);
    }
  }

  private synchronized void freeWorker(String key) {
    holdingWorker.remove(key);
    dispatch();
  }

  private synchronized void finish(String key, T item, Optional<Requeue> requeue) {
    processing.remove(key);
    T next = pending.get(key);
    if (next != null) {
      queueOf(priority.apply(next)).add(key);
    } else if (requeue.isPresent() && delayed.size() < MAX_DELAYED) {
      delayed.put(key, new Delayed<>(item, clock.instant(), requeue.get()));
    }
    freeWorker(key);
    notifyAll();
  }

  @Scheduled(fixedDelay = 200)
  synchronized void requeueDue() {
    Instant now = clock.instant();
    for (String key : List.copyOf(delayed.keySet())) {
      Delayed<T> each = requireNonNull(delayed.get(key));
      if (each.since().plus(MAX_DELAY).isBefore(now)
          || (!each.since().plus(each.requeue().delay()).isAfter(now)
              && each.requeue().ready().getAsBoolean())) {
        var _ = add(key, each.item());
      }
    }
    // A burst may have ended.
    dispatch();
  }

  synchronized int delayedCount() {
    return delayed.size();
  }

  /**
   * Gives the items in process 5 s to finish. The others have no committed offset, and are read
   * again.
   */
  @Override
  public synchronized void close() throws InterruptedException {
    closed = true;
    for (int waits = 0; waits < 100 && !processing.isEmpty(); waits++) {
      wait(50);
    }
  }
}
