package dev.lastcall.actuator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lastcall.testkit.TestClock;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class WorkQueueTest {
  private final TestClock clock = new TestClock();
  private final Queue<Runnable> threads = new ArrayDeque<>();
  private final List<String> processed = new ArrayList<>();
  private Optional<WorkQueue.Requeue> requeue = Optional.empty();
  private Consumer<Runnable> whileProcessing = _ -> {};

  private boolean inBurst;
  private int backlogs;
  private final WorkQueue<String> queue =
      new WorkQueue<>(
          1,
          item ->
              switch (item.charAt(0)) {
                case '!' -> WorkQueue.Priority.HIGH;
                case '_' -> WorkQueue.Priority.LOW;
                default -> WorkQueue.Priority.NORMAL;
              },
          () -> inBurst,
          () -> backlogs++,
          (item, freeWorker) -> {
            processed.add(item);
            whileProcessing.accept(freeWorker);
            return requeue;
          },
          threads::add,
          clock);

  private List<String> runAll() {
    queue.requeueDue();
    while (!threads.isEmpty()) {
      threads.remove().run();
    }
    return processed;
  }

  @Test
  void theLatestItemOfAKeyWinsAndHighPriorityGoesFirst() {
    queue.add("a", "a1");
    queue.add("b", "b1");
    queue.add("c", "c1");

    assertThat(queue.add("a", "a2")).isEmpty();
    assertThat(queue.add("a", "a3")).contains("a2");
    assertThat(queue.add("c", "!c2")).contains("c1");
    assertThat(threads).as("a1, and c2 on the spare worker").hasSize(2);
    assertThat(runAll()).containsExactly("a1", "!c2", "b1", "a3");
  }

  @Test
  void normalPriorityMakesWayForASecondAfterHighPriority() {
    var wide =
        new WorkQueue<String>(
            6,
            key -> key.equals("!") ? WorkQueue.Priority.HIGH : WorkQueue.Priority.NORMAL,
            () -> false,
            () -> {},
            (_, _) -> Optional.empty(),
            threads::add,
            clock);
    List.of("!", "a", "b", "c", "d", "e", "f").forEach(key -> wide.add(key, key));
    assertThat(threads).hasSize(2);

    clock.advance(Duration.ofSeconds(1));
    wide.requeueDue();
    assertThat(threads).hasSize(6);
  }

  @Test
  void belowNormalPriorityLeavesHalfOfTheWorkersFree() {
    var wide =
        new WorkQueue<String>(
            4,
            key ->
                key.startsWith("-") ? WorkQueue.Priority.BELOW_NORMAL : WorkQueue.Priority.NORMAL,
            () -> false,
            () -> {},
            (_, _) -> Optional.empty(),
            threads::add,
            clock);
    List.of("-a", "-b", "-c", "-d").forEach(key -> wide.add(key, key));
    assertThat(threads).hasSize(2);

    List.of("a", "b").forEach(key -> wide.add(key, key));
    assertThat(threads).hasSize(4);
  }

  @Test
  void lowPriorityWaitsForTheEndOfABurst() {
    inBurst = true;
    queue.add("a", "_a");
    queue.add("b", "b");
    assertThat(runAll()).containsExactly("b");

    inBurst = false;
    assertThat(runAll()).containsExactly("b", "_a");
  }

  @Test
  void aBacklogIsReportedWhileMoreUrgentItemsWaitThanThereAreWorkers() {
    List.of("a", "b", "_c", "_d").forEach(item -> queue.add(item, item));
    assertThat(backlogs).isZero();

    queue.add("e", "e");
    queue.requeueDue();
    assertThat(backlogs).isEqualTo(2);

    runAll();
    backlogs = 0;
    queue.requeueDue();
    assertThat(backlogs).isZero();
  }

  @Test
  void aBurstThatLastsDoesNotStarveLowPriority() {
    inBurst = true;
    clock.advance(Duration.ofHours(1));
    runAll();
    queue.add("a", "_a");
    clock.advance(Duration.ofSeconds(30));
    assertThat(runAll()).isEmpty();

    clock.advance(Duration.ofSeconds(1));
    assertThat(runAll()).containsExactly("_a");
  }

  @Test
  void anItemThatWaitsLetsAnotherKeyStartButNotItsOwn() {
    queue.add("a", "a1");
    queue.add("a", "a2");
    queue.add("b", "b1");
    whileProcessing =
        freeWorker -> {
          whileProcessing = _ -> {};
          assertThat(threads).isEmpty();
          freeWorker.run();
          assertThat(runAll()).containsExactly("a1", "b1");
        };

    assertThat(runAll()).containsExactly("a1", "b1", "a2");
  }

  @Test
  void aRequeuedItemWaitsForItsDelayAndItsCondition() {
    AtomicBoolean ready = new AtomicBoolean(true);
    requeue = Optional.of(new WorkQueue.Requeue(Duration.ofSeconds(2), ready::get));
    queue.add("a", "a1");
    runAll();
    assertThat(runAll()).hasSize(1);

    ready.set(false);
    clock.advance(Duration.ofSeconds(2));
    assertThat(runAll()).hasSize(1);
    ready.set(true);
    assertThat(runAll()).hasSize(2);
  }

  @Test
  void aDelayedItemIsReplacedByANewOneOrProcessedAgainInTheEnd() {
    requeue = Optional.of(new WorkQueue.Requeue(Duration.ZERO, () -> false));
    queue.add("a", "a1");
    runAll();
    queue.add("a", "a2");
    assertThat(runAll()).containsExactly("a1", "a2");
    assertThat(queue.delayedCount()).isEqualTo(1);

    clock.advance(Duration.ofMinutes(11));
    requeue = Optional.empty();
    assertThat(runAll()).containsExactly("a1", "a2", "a2");
    assertThat(queue.delayedCount()).isZero();
  }
}
