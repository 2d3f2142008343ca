package dev.lastcall.e2e.faults;

import static dev.lastcall.e2e.cluster.Wait.within;

import dev.lastcall.e2e.cluster.Io;
import dev.lastcall.e2e.workload.Kind;
import dev.lastcall.e2e.workload.PodLife;
import dev.lastcall.e2e.workload.Scratch;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.ReentrantLock;

/** A steady stream of Jobs of every kind. */
final class Traffic implements AutoCloseable {
  /** The node has room for this many that have not ended. */
  private static final int MOST_AT_ONCE = 25;

  record Sent(String name, Kind kind, PodLife pod) {}

  private final Scratch scratch;
  private final List<Sent> sent = new CopyOnWriteArrayList<>();
  private final ReentrantLock turn = new ReentrantLock(true);
  private final CompletableFuture<Void> flow;
  private volatile boolean closed;

  Traffic(Scratch scratch, Random random, Duration gap) {
    this.scratch = scratch;
    flow = CompletableFuture.runAsync(() -> flow(random, gap), Thread::startVirtualThread);
  }

  private void flow(Random random, Duration gap) {
    List<Kind> round = new ArrayList<>();
    while (!closed) {
      if (round.isEmpty()) {
        round.addAll(List.of(Kind.values()));
        Collections.shuffle(round, random);
      }
      if (sent.stream().filter(each -> !each.pod().isFinished()).count() < MOST_AT_ONCE) {
        send(round.removeLast());
      }
      Io.run(() -> Thread.sleep(gap));
    }
  }

  /** Adds one Job to the stream. */
  PodLife send(Kind kind) {
    turn.lock();
    try {
      String name = "task-" + sent.size();
      PodLife pod = scratch.createJob(name, kind.task(name));
      sent.add(new Sent(name, kind, pod));
      return pod;
    } finally {
      turn.unlock();
    }
  }

  void pausedDuring(Runnable action) {
    turn.lock();
    try {
      action.run();
    } finally {
      turn.unlock();
    }
  }

  /**
   * Runs the action while no pod is starting. A kubelet that is killed as it creates a container
   * counts a restart, which fails an OnFailure Job with no part of Lastcall's.
   */
  void betweenStarts(Runnable action) {
    pausedDuring(() -> {
      within(Duration.ofMinutes(3), "the pods to start")
          .until(() ->
              sent.stream()
                  .noneMatch(each -> each.kind().runs() && each.pod().phase().equals("Pending")));
      action.run();
    });
  }

  String log(PodLife pod, String container) {
    return scratch.log(pod, container);
  }

  List<Sent> sent() {
    return sent;
  }

  @Override
  public void close() {
    closed = true;
    flow.join();
  }
}
