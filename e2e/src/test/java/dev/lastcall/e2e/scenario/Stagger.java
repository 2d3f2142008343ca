package dev.lastcall.e2e.scenario;

import dev.lastcall.e2e.cluster.Io;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;

/**
 * Spaces the starts of scenarios. A kubelet that is short of CPU skips status updates, and a
 * scenario then shows the limit in docs/reliability.md instead of its own outcome.
 */
final class Stagger {
  private static final Duration STEP = Duration.ofSeconds(1);
  private static final int MAX_STEPS = 4;
  private static final double BUSY = 0.85;

  /** The machine's CPU time so far. What runs at a low priority counts as spare. */
  private record Ticks(long all, long spare) {
    static Ticks now() {
      String line = Io.get(() -> Files.readAllLines(Path.of("/proc/stat"))).getFirst();
      // The fields begin with user, nice, system and idle.
      long[] fields = Arrays.stream(line.split(" +")).skip(1).mapToLong(Long::parseLong).toArray();
      return new Ticks(Arrays.stream(fields).sum(), fields[1] + fields[3]);
    }
  }

  private Stagger() {}

  /** Waits a second, and a few more while the cores are full. */
  static void await() {
    for (int step = 0; step < MAX_STEPS; step++) {
      Ticks before = Ticks.now();
      Io.run(() -> Thread.sleep(STEP));
      Ticks after = Ticks.now();
      if (after.spare() - before.spare() > (1 - BUSY) * (after.all() - before.all())) {
        return;
      }
    }
  }
}
