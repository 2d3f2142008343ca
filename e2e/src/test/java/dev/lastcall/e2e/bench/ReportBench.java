package dev.lastcall.e2e.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lastcall.e2e.cluster.Checkout;
import dev.lastcall.e2e.cluster.Command;
import dev.lastcall.e2e.cluster.Io;
import dev.lastcall.e2e.product.Lastcall;
import dev.lastcall.e2e.product.Product;
import dev.lastcall.e2e.product.Topics;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Map;

/** {@code status}, and {@code report} over a month's records. The page is left with the logs. */
final class ReportBench {
  private static final int PODS = 100_000;
  private static final int FEW = 50;

  private ReportBench() {}

  static void run() {
    try (Product product = Product.run()) {
      Topics topics =
          new Topics(Io.get(() -> Files.readString(product.dataDir().resolve("address"))));
      CommandsBench.firstRun("`status`, no pods", "status");
      topics.sendAll(ActionHistory.of(0, FEW, Duration.ofDays(30)));
      CommandsBench.firstRun(
          "`report`, %d ended pods".formatted(FEW),
          "report",
          "--data-dir",
          product.dataDir().toString(),
          "--since",
          "31d");
      topics.sendAll(ActionHistory.of(FEW, PODS, Duration.ofDays(30)));
      time(product, "label:team", "--html", Checkout.LOGS.resolve("report.html").toString());
      time(product, "owner");
    }
  }

  private static void time(Product product, String grouping, String... more) {
    Command report =
        Lastcall.command(
                "report",
                "--data-dir",
                product.dataDir().toString(),
                "--since",
                "31d",
                "--by",
                grouping)
            .with(more)
            .env(Map.of("LASTCALL_JAVA_OPTIONS", "-Xmx256m"));
    long start = System.nanoTime();
    Command.Result result = report.run();
    double seconds = (System.nanoTime() - start) / 1e9;
    assertThat(result.err()).contains("records...").doesNotContain("Left out");
    assertThat(result.out().lines().filter(line -> line.startsWith("(total)")))
        .singleElement()
        .asString()
        .containsPattern("^\\(total\\) +" + PODS + " ");
    Bench.report(
        "`report --by %s`, %,d ended pods, 256 MiB of heap".formatted(grouping, PODS),
        "%.1f s".formatted(seconds));
  }
}
