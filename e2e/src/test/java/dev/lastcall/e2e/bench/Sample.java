package dev.lastcall.e2e.bench;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Measurements of one thing. */
record Sample(List<Double> sorted) {
  static Sample of(Stream<Double> values) {
    return new Sample(values.sorted().toList());
  }

  /** In seconds, for each pod that has a start. The times are by {@link System#nanoTime}. */
  static Sample between(Map<Integer, Long> starts, Map<Integer, Long> ends) {
    return of(
        starts.entrySet().stream()
            .map(start -> (ends.get(start.getKey()) - start.getValue()) / 1e9));
  }

  /** By nearest rank. */
  double percentile(int percent) {
    return sorted.get((int) Math.ceil(percent / 100.0 * sorted.size()) - 1);
  }

  String summary(String unit) {
    return "p50 %.2f %s, p99 %.2f %s, of %d"
        .formatted(percentile(50), unit, percentile(99), unit, sorted.size());
  }
}
