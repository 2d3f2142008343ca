package dev.lastcall.bus;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class FlusherTest {
  private Instant now = Instant.EPOCH;
  private final Semaphore flushes = new Semaphore(0);
  private final Flusher flusher = new Flusher(flushes::release, () -> now);

  private void sendAndAwaitFlush() throws InterruptedException {
    flusher.sentUrgent();
    assertThat(flushes.tryAcquire(10, TimeUnit.SECONDS)).as("flushed").isTrue();
  }

  @Test
  void atFiftyASecondEachRecordIsFlushed() throws InterruptedException {
    for (int i = 0; i < 500; i++) {
      now = now.plusMillis(20);
      sendAndAwaitFlush();
    }
    assertThat(flusher.inBurst()).isFalse();
  }

  @Test
  void fallingBehindIsABurstAtAnyRate() throws InterruptedException {
    flusher.fellBehind();
    now = now.plusMillis(999);
    assertThat(flusher.inBurst()).isTrue();

    now = now.plusMillis(1);
    sendAndAwaitFlush();
  }

  @Test
  void inABurstNoneIsUntilASecondAfterIt() throws InterruptedException {
    for (int i = 0; i < 25; i++) {
      sendAndAwaitFlush();
    }
    for (int i = 0; i < 500; i++) {
      flusher.sentUrgent();
      assertThat(flusher.inBurst()).isTrue();
      now = now.plusMillis(5);
    }
    assertThat(flushes.availablePermits()).isZero();

    now = now.plusSeconds(1);
    sendAndAwaitFlush();
  }
}
