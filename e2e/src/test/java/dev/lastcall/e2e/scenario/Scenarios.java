package dev.lastcall.e2e.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lastcall.e2e.cluster.Checkout;
import dev.lastcall.e2e.cluster.Cluster;
import dev.lastcall.e2e.workload.Injector;
import dev.lastcall.e2e.workload.Scratch;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.regex.Pattern;
import org.junit.jupiter.api.DynamicTest;

/** Plays scenario files against whatever is running in the cluster: start the product first. */
public final class Scenarios {
  /** The files that any installation must pass, and that are quick enough for every build. */
  public static final List<String> STANDARD =
      List.of(
          // The slowest come first.
          "repeats.yaml",
          "hangs.yaml",
          "gentle.yaml",
          "wanted.yaml",
          "sidecars.yaml",
          "untouched.yaml",
          "stuck.yaml",
          "awkward-sidecars.yaml",
          "conventions.yaml",
          "owners.yaml",
          "engines.yaml");

  private static final Path FOLDER = Checkout.ROOT.resolve("e2e/src/test/resources/scenarios");

  private Scenarios() {}

  /**
   * Plays all scenarios side by side, or those that {@code -Dscenarios=REGEX} finds. It returns
   * when all are over, so the product may be stopped before the tests report their results.
   */
  public static List<DynamicTest> play(List<String> files) {
    Pattern only = Pattern.compile(System.getProperty("scenarios", ""));
    List<Scenario> scenarios =
        files.stream()
            .flatMap(file -> Scenario.read(FOLDER.resolve(file)).stream())
            .filter(scenario -> only.matcher(scenario.name()).find())
            .toList();
    assertThat(scenarios).as("scenarios in %s that match '%s'", files, only).isNotEmpty();
    Cluster.installEngineCrds();

    List<DynamicTest> tests = new ArrayList<>();
    try (Injector injector = new Injector();
        ExecutorService threads = Executors.newCachedThreadPool()) {
      for (Scenario scenario : scenarios) {
        Future<List<String>> faults = threads.submit(() -> playOne(scenario, injector));
        tests.add(
            DynamicTest.dynamicTest(
                scenario.name(),
                () ->
                    assertThat(faults.get())
                        .withFailMessage("%s: %s", scenario.name(), faults.get())
                        .isEmpty()));
        Stagger.await();
      }
    }
    return tests;
  }

  private static List<String> playOne(Scenario scenario, Injector injector) {
    try (Scratch scratch = new Scratch(scenario.name(), scenario.namespaceLabels())) {
      return new Play(scenario, scratch).run(injector);
    } catch (RuntimeException e) {
      return List.of("could not be played: " + e);
    }
  }
}
