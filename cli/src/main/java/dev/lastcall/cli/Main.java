package dev.lastcall.cli;

import dev.lastcall.broker.BrokerException;
import dev.lastcall.cli.control.PauseCommand;
import dev.lastcall.cli.control.ReleaseHolds;
import dev.lastcall.cli.control.Status;
import dev.lastcall.cli.demo.Demo;
import dev.lastcall.cli.history.Decisions;
import dev.lastcall.cli.history.Report;
import dev.lastcall.cli.inspect.Explain;
import dev.lastcall.cli.inspect.RulesCommand;
import dev.lastcall.cli.inspect.Scan;
import dev.lastcall.cli.run.BrokerCommand;
import dev.lastcall.cli.run.Run;
import dev.lastcall.core.rules.Rules;
import dev.lastcall.core.rules.Settings;
import dev.lastcall.core.text.UserException;
import java.util.List;
import java.util.Set;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The {@code lastcall} command. */
@Command(
    name = "lastcall",
    description = "Ends Kubernetes pods properly.",
    mixinStandardHelpOptions = true,
    versionProvider = Main.Version.class,
    scope = CommandLine.ScopeType.INHERIT,
    usageHelpAutoWidth = true)
public final class Main {
  /** Reading a command's annotations takes time, so only the one that was asked for is added. */
  private static final List<String> COMMANDS =
      List.of(
          "demo",
          "scan",
          "run",
          "explain",
          "status",
          "report",
          "decisions",
          "rules",
          "pause",
          "resume",
          "release-holds",
          "broker",
          "completion");

  private static final Set<String> LOGGING = Set.of("demo", "run", "broker");

  private static final Set<String> JUDGING = Set.of("scan", "explain", "rules");

  private Main() {}

  public static void main(String[] args) {
    String asked = args.length == 0 ? "" : args[0];
    if (!LOGGING.contains(asked)) {
      System.setProperty("slf4j.provider", "org.slf4j.helpers.NOP_FallbackServiceProvider");
      System.setProperty("slf4j.internal.verbosity", "ERROR");
    }
    if (JUDGING.contains(asked)) {
      // The built-in rules are read while the arguments are parsed and the cluster is reached.
      Thread.ofPlatform().daemon().start(() -> Rules.defaults(Settings.DEFAULTS));
    }
    System.exit(commandLine(asked).execute(args));
  }

  static CommandLine commandLine(String asked) {
    CommandLine line = new CommandLine(new Main());
    boolean one = !asked.equals("completion") && COMMANDS.contains(asked);
    for (String name : one ? List.of(asked) : COMMANDS) {
      line.addSubcommand(name, command(name));
    }
    line.getCommandSpec()
        .usageMessage()
        .footer(
            "",
            "One service as a process of its own: lastcall watcher|policy|actuator|admission",
            "Exit codes: 0 done, 1 could not be done, 2 wrong usage. See status for its own.");
    return line.setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExecutionExceptionHandler((failure, command, _) -> {
          if (!(failure instanceof UserException || failure instanceof BrokerException)) {
            throw failure;
          }
          command.getErr().println("lastcall: " + failure.getMessage());
          return 1;
        });
  }

  private static Object command(String name) {
    return switch (name) {
      case "demo" -> new Demo();
      case "scan" -> new Scan();
      case "run" -> new Run();
      case "explain" -> new Explain();
      case "status" -> new Status();
      case "report" -> new Report();
      case "decisions" -> new Decisions();
      case "rules" -> new RulesCommand();
      case "pause" -> new PauseCommand();
      case "resume" -> new PauseCommand.Resume();
      case "release-holds" -> new ReleaseHolds();
      case "broker" -> new BrokerCommand();
      case "completion" -> new AutoComplete.GenerateCompletion();
      default -> throw new IllegalArgumentException(name);
    };
  }

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"lastcall " + Main.class.getPackage().getImplementationVersion()};
    }
  }
}
