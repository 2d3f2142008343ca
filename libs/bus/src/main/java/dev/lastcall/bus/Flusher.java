package dev.lastcall.bus;

import dev.lastcall.core.time.BurstDetector;
import java.time.Duration;
import java.time.InstantSource;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Sends urgent records without waiting for their producer's {@code linger.ms}. In a burst they wait
 * like the others, since a request to the broker costs far more than a record does.
 */
public final class Flusher {
  static final Duration LINGER = Duration.ofMillis(50);

  private final Runnable flush;
  private final BurstDetector burst;

  /** A flush that has yet to begin covers every record before it, so one waits at most. */
  private final Executor flushes =
      new ThreadPoolExecutor(
          0,
          1,
          1,
          TimeUnit.MINUTES,
          new ArrayBlockingQueue<>(1),
          Thread.ofPlatform().name("flusher").daemon().factory(),
          new ThreadPoolExecutor.DiscardPolicy());

  /** {@code flush} flushes the producer. */
  public Flusher(Runnable flush, InstantSource clock) {
    this.flush = flush;
    burst = new BurstDetector(clock);
  }

  /** To be called after sending a record that a pod is waiting for. It does not block. */
  public void sentUrgent() {
    burst.count();
    if (!burst.active()) {
      flushes.execute(this::flush);
    }
  }

  /** A service that is short of CPU falls behind before it can send at the rate of a burst. */
  public void fellBehind() {
    burst.begin();
  }

  /** Whether urgent records are being sent at the rate of a burst, or the service is behind. */
  public boolean inBurst() {
    return burst.active();
  }

  private void flush() {
    try {
      flush.run();
    } catch (RuntimeException e) {
      // Each record reports its own failure.
    }
  }
}
