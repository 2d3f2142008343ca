package dev.lastcall.e2e.bench;

import dev.lastcall.e2e.cluster.Command;
import dev.lastcall.e2e.cluster.Io;
import dev.lastcall.e2e.product.Child;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** What a process uses. */
final class Usage {
  private Usage() {}

  static long residentMib(long pid) {
    return statusMib(pid, "VmRSS:");
  }

  static long peakResidentMib(long pid) {
    return statusMib(pid, "VmHWM:");
  }

  private static long statusMib(long pid, String label) {
    return kibAfter(label, Io.get(() -> Files.readString(Path.of("/proc/" + pid + "/status"))))
        >> 10;
  }

  /** After a full collection. */
  static long liveHeapMib(Child child) {
    String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
    List<String> total =
        List.of(
            Command.of(jcmd, "" + child.pid(), "GC.class_histogram")
                .succeed()
                .strip()
                .split("\\s+"));
    return Long.parseLong(total.getLast()) >> 20;
  }

  static double cpuSeconds(Child child) {
    return ProcessHandle.of(child.pid())
            .flatMap(process -> process.info().totalCpuDuration())
            .orElseThrow()
            .toMillis()
        / 1000.0;
  }

  private static long kibAfter(String label, String text) {
    return Pattern.compile(label + "\\s*(\\d+)")
        .matcher(text)
        .results()
        .mapToLong(match -> Long.parseLong(match.group(1)))
        .sum();
  }
}
