package dev.lastcall.actuator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lastcall.core.record.Step;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Decisions that need Events at the same time share one list of their namespace. */
class SharedEventsTest extends ActuatorFixture {
  private final List<String> lists = new CopyOnWriteArrayList<>();
  private Instant received;

  /**
   * Five decisions arrive together, and the first one's list lasts until the others wait for it.
   */
  @BeforeEach
  void checkSeveralAtOnce() throws InterruptedException {
    stuckPod();
    received = clock.instant();
    clock.advance(Duration.ofMillis(1));
    List<Thread> workers =
        IntStream.range(0, 5)
            .mapToObj(_ -> new Thread(() -> take(decision(Step.UNMARK, "{}"), received)))
            .toList();
    cluster.on(
        "GET .*/events.*involvedObject.uid.*",
        () -> {
          if (lists.isEmpty()) {
            await().until(() -> workers.stream().filter(this::waitsForALock).count() == 4);
          }
          lists.add("pod");
          return 0;
        });
    cluster.on(
        "GET .*/events.*involvedObject.kind.*",
        () -> {
          lists.add("namespace");
          return 0;
        });
    workers.forEach(Thread::start);
    for (Thread worker : workers) {
      worker.join();
    }
  }

  private boolean waitsForALock(Thread thread) {
    return String.valueOf(LockSupport.getBlocker(thread)).contains("ReentrantLock");
  }

  private void pullAgain() {
    cluster.apply(
        NAMESPACE + "/events/pulling",
        """
        involvedObject: {kind: Pod, uid: task-uid, fieldPath: 'spec.containers{main}'}
        reason: Pulling
        lastTimestamp: '%s'
        """
            .formatted(clock.instant()));
  }

  @Test
  void oneListServesEveryDecisionThatArrivedBeforeIt() {
    assertThat(take(decision(Step.UNMARK, "{}"), received)).isEqualTo("refused NotWarranted");
    assertThat(lists).containsExactly("pod", "namespace");
  }

  @Test
  void aLaterDecisionHasItsOwnList() {
    clock.advance(Duration.ofMillis(1));
    take(Step.UNMARK);
    assertThat(lists).containsExactly("pod", "namespace", "pod");
  }

  @Test
  void anOldListServesNoDecision() {
    clock.advance(Duration.ofSeconds(31));
    take(decision(Step.UNMARK, "{}"), received);
    assertThat(lists).containsExactly("pod", "namespace", "pod");
  }

  @Test
  void aPodIsFailedOnItsCurrentEvents() {
    assertThat(take(decision(Step.FAIL, "{}"), received)).isEqualTo("done ImageNotFound");
    assertThat(lists).containsExactly("pod", "namespace", "pod");
  }

  @Test
  void aPullThatBeganAfterTheSharedListSavesThePod() {
    pullAgain();
    assertThat(take(decision(Step.FAIL, "{}"), received)).isEqualTo("refused NotWarranted");
    assertThat(records.getLast().message()).contains("A pull is under way");
    assertThat(writes()).isEmpty();
  }
}
