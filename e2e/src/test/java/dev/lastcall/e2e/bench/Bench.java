package dev.lastcall.e2e.bench;

import dev.lastcall.e2e.cluster.Io;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/**
 * Measures one row of the performance table on the cluster that it runs in. {@code dev/bench}
 * starts it.
 */
public final class Bench {
  private static final Map<String, Runnable> ROWS =
      Map.ofEntries(
          Map.entry("kubelet", KubeletBench::latency),
          Map.entry("cost", KubeletBench::cost),
          Map.entry("reaction", ReactionBench::run),
          Map.entry("burst", BurstBench::run),
          Map.entry("conclude", BurstBench::killed),
          Map.entry("stuck", StuckBench::run),
          Map.entry("size", SizeBench::run),
          Map.entry("policy", PolicyBench::run),
          Map.entry("footprint", FootprintBench::run),
          Map.entry("webhook", WebhookBench::run),
          Map.entry("commands", CommandsBench::run),
          Map.entry("report", ReportBench::run));

  private Bench() {}

  public static void main(String[] args) {
    try {
      ROWS.get(args[0]).run();
      // An archive that is still being made would take CPU from the next row.
      ClassCache.await();
    } catch (RuntimeException | AssertionError e) {
      e.printStackTrace();
      System.exit(1);
    }
    System.exit(0);
  }

  static void report(String measure, String figures) {
    System.out.println("| " + measure + " | " + figures + " |");
  }

  static void rest(Duration time) {
    Io.run(() -> Thread.sleep(time));
  }

  static double secondsOf(Runnable work) {
    long start = System.nanoTime();
    work.run();
    return (System.nanoTime() - start) / 1e9;
  }

  /**
   * Starts one task at each tick of a steady rate, whether or not the earlier ones have finished.
   */
  static void atRate(int perSecond, int count, IntConsumer task) {
    long start = System.nanoTime();
    List<CompletableFuture<Void>> tasks = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      int index = i;
      rest(
          Duration.ofNanos(
              Math.max(0, start + i * 1_000_000_000L / perSecond - System.nanoTime())));
      tasks.add(CompletableFuture.runAsync(() -> task.accept(index), Thread::startVirtualThread));
    }
    tasks.forEach(CompletableFuture::join);
  }

  /** Does so many tasks, so many at a time. */
  static void inParallel(int width, int count, IntConsumer task) {
    AtomicInteger next = new AtomicInteger();
    Runnable worker =
        () ->
            IntStream.iterate(next.getAndIncrement(), i -> i < count, _ -> next.getAndIncrement())
                .forEach(task);
    IntStream.range(0, width)
        .mapToObj(_ -> CompletableFuture.runAsync(worker, Thread::startVirtualThread))
        .toList()
        .forEach(CompletableFuture::join);
  }
}
