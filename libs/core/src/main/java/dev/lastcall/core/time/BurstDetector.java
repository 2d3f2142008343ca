package dev.lastcall.core.time;

import java.time.Duration;
import java.time.InstantSource;

/** Tells whether things are happening so fast that throughput matters more than latency. */
public final class BurstDetector {
  private static final int PER_SECOND = 64;
  private static final int AT_ONCE = 25;

  /** A burst is over when the rate has stayed below the limit for this long. */
  private static final Duration LULL = Duration.ofSeconds(1);

  private final InstantSource clock;
  private final TokenBucket allowance;
  private volatile long endsAtMillis = Long.MIN_VALUE;

  public BurstDetector(InstantSource clock) {
    this.clock = clock;
    allowance = new TokenBucket(PER_SECOND, AT_ONCE, clock);
  }

  /** Counts one occurrence. */
  public synchronized void count() {
    if (allowance.hasToken()) {
      allowance.take();
    } else {
      begin();
    }
  }

  /** Begins or prolongs a burst, whatever the rate. */
  public void begin() {
    endsAtMillis = clock.millis() + LULL.toMillis();
  }

  public boolean active() {
    return clock.millis() < endsAtMillis;
  }
}
