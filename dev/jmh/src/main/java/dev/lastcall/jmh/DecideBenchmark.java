package dev.lastcall.jmh;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lastcall.core.decision.Decider;
import dev.lastcall.core.decision.Verdict;
import dev.lastcall.core.pod.Namespace;
import dev.lastcall.core.pod.OwnerState;
import dev.lastcall.core.pod.Snapshot;
import dev.lastcall.core.rules.Rules;
import dev.lastcall.core.rules.Settings;
import dev.lastcall.core.text.Json;
import dev.lastcall.kube.read.Pods;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/**
 * The decision function over the pods that were captured from a real kubelet. Run it from the
 * checkout's root.
 */
@State(Scope.Thread)
public class DecideBenchmark {
  @Param({
    "",
    "rules: [{name: cel, match: {when: \"pod.containers.exists(c, c.image.contains('gpu'))\"},"
        + " action: wait}]"
  })
  public String file = "";

  private final List<Snapshot> snapshots = new ArrayList<>();
  private final Instant now = Instant.now();
  private Rules rules = Rules.defaults(Settings.DEFAULTS);
  private int next;

  @Setup
  public void load() throws IOException {
    rules = Rules.of("rules", file.getBytes(UTF_8), Settings.DEFAULTS);
    try (Stream<Path> files = Files.list(Path.of("libs/kube/src/test/resources/captured"))) {
      files
          .map(Json.MAPPER::readTree)
          .map(list -> Pods.read(list.path("items").path(0), rules))
          .forEach(pod ->
              snapshots.add(Snapshot.of(pod, Namespace.PLAIN, OwnerState.ACTIVE, null, List.of())));
    }
  }

  @Benchmark
  public Verdict decide() {
    next = (next + 1) % snapshots.size();
    return Decider.decide(snapshots.get(next), rules, now);
  }
}
