package dev.lastcall.e2e.bench;

import static dev.lastcall.e2e.cluster.Wait.within;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import dev.lastcall.e2e.cluster.Command;

/** The launcher's class archives, which {@code dev/bench} keeps in a folder that starts empty. */
final class ClassCache {
  private ClassCache() {}

  /** Waits until no archive is being made, except for a program that still runs. */
  static void await() {
    // The process that makes one looks once a second for the end of its program.
    Bench.rest(ofSeconds(2));
    within(ofMinutes(2), "the class archives")
        .until(() -> Command.of("pgrep", "-f", "Xshare:dump").run().out().isBlank());
  }
}
