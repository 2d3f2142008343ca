package dev.lastcall.e2e.bench;

import static dev.lastcall.e2e.cluster.Wait.within;
import static java.time.Duration.ofMinutes;
import static java.util.stream.Collectors.joining;

import dev.lastcall.e2e.cluster.Cluster;
import dev.lastcall.e2e.cluster.Io;
import dev.lastcall.e2e.product.Lastcall;
import dev.lastcall.e2e.product.Product;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Each command through the launcher, from a cold start, on small and large inputs. */
final class CommandsBench {
  private static final int PODS = 10_000;

  private CommandsBench() {}

  static void run() {
    Fleet.addNodes();
    Fleet fleet = new Fleet("default-team");
    Path folder = Cluster.newFolder("commands");
    String small = write(folder.resolve("small.yaml"), rules(1, "labels: team=ml"));
    String large = write(folder.resolve("large.yaml"), rules(500, "when: pod.requests.gpu > 1"));
    fleet.add(0, 1, "Never", 8);
    firstRun("`rules check`, one rule", "rules", "check", small);
    time("`rules check`, 500 rules with CEL", "rules", "check", large);
    time("`rules defaults`", "rules", "defaults");
    firstRun("`explain -f`, one pod", "explain", "-f", save(folder, "yaml"));
    firstRun("`scan`, one pod", "scan");
    fleet.add(1, PODS, "Never", 8);
    Bench.inParallel(8, PODS / 5, fleet::endWork);
    time("`scan`, 10,000 pods", "scan");
    time("`rules diff`, 10,000 pods", "rules", "diff", small);
    time("`explain POD`", "explain", "task-7", "-n", "default-team");
    time("`explain -f`, 10,000 pods as JSON", "explain", "-f", save(folder, "json"));
    time("`explain -f`, 10,000 pods as YAML", "explain", "-f", save(folder, "yaml"));
    time("`pause`", "pause");
    time("`resume`", "resume");
    time("`release-holds`, 50 nodes", "release-holds");
    String data;
    try (Product product = Product.run("--rules", large)) {
      data = product.dataDir().toString();
      within(ofMinutes(2), "the records")
          .until(() -> Lastcall.metric(product.broker(), "lastcall_actions_total") >= PODS / 5.0);
      firstRun("`status`, 10,000 pods and 500 rules", "status");
      firstRun("`decisions`, of 2,000 pods", "decisions", "--data-dir", data);
    }
    time("`decisions POD`, starting the broker", "decisions", "task-7", "--data-dir", data);
  }

  private static String rules(int count, String match) {
    return IntStream.range(0, count)
        .mapToObj(i -> "  - {name: rule-%d, action: wait, match: {%s}}\n".formatted(i, match))
        .collect(joining("", "rules:\n", ""));
  }

  private static String write(Path file, String text) {
    return Io.get(() -> Files.writeString(file, text)).toString();
  }

  private static String save(Path folder, String format) {
    return write(
        folder.resolve("pods." + format),
        Cluster.kubectl("get", "pods", "-A", "--show-managed-fields", "-o", format).succeed());
  }

  /** The median of three runs, or one run if that is over 3 s. */
  static void time(String what, String... args) {
    Supplier<Double> run = () -> Bench.secondsOf(Lastcall.command(args)::succeed);
    double first = run.get();
    Bench.report(
        what,
        "%.2f s"
            .formatted(
                first > 3
                    ? first
                    : Sample.of(Stream.of(first, run.get(), run.get())).percentile(50)));
  }

  /** Times a first run, and then lets the launcher finish the command's class archive. */
  static void firstRun(String what, String... args) {
    Bench.report(
        what + ", the first time",
        "%.2f s".formatted(Bench.secondsOf(Lastcall.command(args)::succeed)));
    ClassCache.await();
    Lastcall.command(args).succeed();
    ClassCache.await();
    time(what, args);
  }
}
