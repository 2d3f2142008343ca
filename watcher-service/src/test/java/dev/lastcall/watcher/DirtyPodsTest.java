package dev.lastcall.watcher;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lastcall.testkit.TestClock;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DirtyPodsTest {
  private final TestClock clock = new TestClock();
  private boolean inBurst;
  private final DirtyPods dirty = new DirtyPods(() -> inBurst, clock);

  /** Those that are due, with a mark after the urgent ones. */
  private List<String> take() {
    return Stream.generate(() -> dirty.next(System.nanoTime() + 100_000_000))
        .takeWhile(Objects::nonNull)
        .map(change -> change.uid() + (change.urgent() ? "!" : ""))
        .toList();
  }

  @Test
  void eachPodComesOnceAndTheUrgentComeFirst() {
    dirty.add("a");
    dirty.add("b");
    dirty.add("c");
    dirty.add("a");
    dirty.addUrgent("b");
    dirty.add("b");

    assertThat(take()).containsExactly("b!", "a", "c");
  }

  @Test
  void aBurstHoldsBackAllButTheUrgentUntilItEnds() {
    inBurst = true;
    dirty.add("a");
    dirty.addUrgent("b");
    assertThat(take()).containsExactly("b!");

    inBurst = false;
    assertThat(take()).containsExactly("a", "b");
  }

  @Test
  void theEffectOfAStepIsPublishedBeforeThePolicyWouldRepeatIt() {
    inBurst = true;
    dirty.addUrgent("a");
    assertThat(take()).containsExactly("a!");
    clock.advance(Duration.ofSeconds(5));
    dirty.add("a");
    assertThat(take()).isEmpty();

    clock.advance(Duration.ofSeconds(1));
    assertThat(take()).containsExactly("a");
  }
}
