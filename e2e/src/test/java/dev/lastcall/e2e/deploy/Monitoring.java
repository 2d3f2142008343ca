package dev.lastcall.e2e.deploy;

import dev.lastcall.e2e.cluster.Io;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.yaml.snakeyaml.Yaml;

/** The chart's dashboard and alerts. */
final class Monitoring {
  private Monitoring() {}

  static List<String> alerts() {
    return values("alert", read("alerts.yaml")).toList();
  }

  /** Every query of both, with Grafana's variables filled in. */
  static List<String> queries() {
    return values("expr", List.of(read("alerts.yaml"), read("dashboard.json")))
        .map(query ->
            query
                .replace("$__rate_interval", "5m")
                .replace("$__range", "1h")
                .replace("$namespace", ".*"))
        .toList();
  }

  private static Object read(String file) {
    return new Yaml()
        .load(Io.get(() -> Files.readString(Chart.FOLDER.resolve("files").resolve(file))));
  }

  private static Stream<String> values(String key, Object tree) {
    return switch (tree) {
      case Map<?, ?> map when map.get(key) instanceof String value -> Stream.of(value);
      case Map<?, ?> map -> map.values().stream().flatMap(child -> values(key, child));
      case List<?> list -> list.stream().flatMap(child -> values(key, child));
      case null, default -> Stream.empty();
    };
  }
}
