package dev.lastcall.cli.run;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.lastcall.cli.options.ClusterOptions;
import dev.lastcall.cli.options.KafkaOptions;
import dev.lastcall.cli.options.RulesOptions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Runs the watcher, the policy and the actuator in this process. */
@Command(description = "Run Lastcall against a cluster, in this one process.")
public final class Run implements Callable<Integer> {
  @Mixin private final ClusterOptions cluster = new ClusterOptions();
  @Mixin private final KafkaOptions kafka = new KafkaOptions();
  @Mixin private final RulesOptions rules = new RulesOptions();
  @Spec private @Nullable CommandSpec command;

  @Option(
      names = {"-n", "--namespace"},
      paramLabel = "NAME",
      description = "Only these namespaces. By default, all but the system's.")
  private List<String> namespaces = new ArrayList<>();

  @Option(
      names = {"-A", "--all-namespaces"},
      description = "All but the system's namespaces, whatever else is set.")
  private boolean all;

  @Option(
      names = "--dry-run",
      description = "Decide and record, and change nothing in the cluster.")
  private boolean dryRun;

  @Option(
      names = "--port",
      description = "The loopback port for health and metrics; by default a free one.")
  private @Nullable Integer port;

  @Override
  public Integer call() throws InterruptedException {
    Map<String, String> given = rules.given();
    // An unset shell variable must not turn one namespace into all of them.
    if (namespaces.stream()
        .flatMap(list -> Arrays.stream(list.split(",", -1)))
        .anyMatch(String::isBlank)) {
      throw new CommandLine.ParameterException(
          requireNonNull(command).commandLine(),
          "--namespace is empty. Name one, or leave it out to cover them all.");
    }
    if (all || !namespaces.isEmpty()) {
      given.put("namespaces", all ? "" : String.join(",", namespaces));
    }
    if (dryRun) {
      given.put("dry-run", "true");
    }
    String scope =
        given.getOrDefault(
            "namespaces", requireNonNullElse(System.getenv("LASTCALL_NAMESPACES"), ""));
    given.put(
        "actuator.status-config-map",
        "lastcall-run-" + HexFormat.of().toHexDigits(scope.hashCode()));
    if (port != null) {
      given.put("port", port.toString());
    }
    Logs.silence();
    // The JVM refuses a hook once it is shutting down, which can begin during the start.
    AtomicReference<Runnable> onShutdown = new AtomicReference<>(() -> {});
    Runtime.getRuntime().addShutdownHook(new Thread(() -> requireNonNull(onShutdown.get()).run()));
    AllInOne lastcall = AllInOne.start(cluster.connect(), given, kafka.outside(), kafka.folder());
    onShutdown.set(lastcall::close);
    if (lastcall.awaitReady()) {
      System.out.println("Lastcall is ready. " + lastcall.summary());
    }
    Thread.currentThread().join();
    return 0;
  }
}
