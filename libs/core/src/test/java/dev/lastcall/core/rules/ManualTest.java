package dev.lastcall.core.rules;

import static dev.lastcall.core.PodFixture.exited;
import static dev.lastcall.core.PodFixture.running;
import static dev.lastcall.core.PodFixture.waiting;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.lastcall.core.PodFixture;
import dev.lastcall.core.pod.Owner;
import dev.lastcall.core.pod.Phase;
import dev.lastcall.core.text.Durations;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The manual's rules files are run, and its schema and its tables are held against the code. */
class ManualTest {
  private static final Path DOCS = Path.of("../../docs");
  private static final Schema SCHEMA =
      SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
          .getSchema(RulesSchema.text());

  static List<String> examples() throws IOException {
    return Pattern.compile("```yaml\n(.*?)```", Pattern.DOTALL)
        .matcher(Files.readString(DOCS.resolve("rules.md")))
        .results()
        .map(match -> match.group(1))
        .toList();
  }

  private static Rules example(String name) throws IOException {
    String file =
        examples().stream()
            .filter(text -> text.contains("name: " + name))
            .findFirst()
            .orElseThrow();
    return Rules.of(
        name, file.getBytes(UTF_8), PodFixture.settings(EnumSet.allOf(StopMethod.class), null));
  }

  private static PodFixture finished(Phase phase, Owner owner) {
    return new PodFixture()
        .with("main", exited(phase == Phase.FAILED ? 1 : 0))
        .but(pod -> pod.phase = phase)
        .but(pod -> pod.owner = owner);
  }

  @ParameterizedTest
  @MethodSource("examples")
  void eachExampleIsAcceptedByTheParserAndTheSchema(String example) {
    assertThat(PodFixture.rules(example).version()).isNotEqualTo(PodFixture.RULES.version());
    assertThat(SCHEMA.validate(example, InputFormat.YAML)).isEmpty();
  }

  @Test
  void thePublishedSchemaIsTheCodes() throws IOException {
    assertThat(DOCS.resolve("rules.schema.json")).hasContent(RulesSchema.text());
    assertThat(SCHEMA.validate(Rules.DEFAULTS, InputFormat.YAML)).isEmpty();
    assertThat(
            SCHEMA.validate(
                "rules: [{name: a, match: {namespace: x}, action: wait}]", InputFormat.YAML))
        .isNotEmpty();
  }

  @Test
  void theFirstExampleProtectsAndHurries() throws IOException {
    Rules rules = example("debugging");
    Supplier<PodFixture> typo =
        () ->
            new PodFixture()
                .with("main", waiting("ErrImagePull", "x: not found"))
                .but(pod -> pod.owner = PodFixture.JOB);
    assertThat(typo.get().but(pod -> pod.namespaceName = "ci-7").marked(rules, 0).next(rules, 60))
        .isEqualTo("fail-job ImageNotFound");
    assertThat(typo.get().marked(rules, 0).next(rules, 60)).isEqualTo("warn ImageNotFound");
    assertThat(typo.get().but(pod -> pod.labels.put("debug", "true")).next(rules, 9999))
        .isEqualTo("none Ignored");
  }

  @Test
  void podLifeTime() throws IOException {
    PodFixture pod = new PodFixture().with("main", running());
    assertThat(pod.next(example("pod-life-time"), 86_399)).isEqualTo("none Unfinished");
    assertThat(pod.next(example("pod-life-time"), 86_400)).isEqualTo("delete Unfinished");
  }

  @Test
  void removeFailedPods() throws IOException {
    Rules rules = example("remove-failed-pods");
    assertThat(finished(Phase.FAILED, null).next(rules, 3600)).isEqualTo("delete Failed");
    assertThat(finished(Phase.FAILED, PodFixture.JOB).next(rules, 3600)).isEqualTo("none Failed");
  }

  @Test
  void kubeCleanupOperator() throws IOException {
    Rules rules = example("delete-successful-after");
    assertThat(finished(Phase.SUCCEEDED, PodFixture.JOB).next(rules, 900))
        .isEqualTo("delete Succeeded");
    assertThat(finished(Phase.FAILED, PodFixture.JOB).next(rules, 3600)).isEqualTo("delete Failed");
    assertThat(finished(Phase.SUCCEEDED, null).next(rules, 3599)).isEqualTo("none Succeeded");
    assertThat(finished(Phase.SUCCEEDED, null).next(rules, 3600)).isEqualTo("delete Succeeded");
    PodFixture pending =
        new PodFixture().with("main", PodFixture.UNREPORTED).but(pod -> pod.phase = Phase.PENDING);
    assertThat(pending.next(rules, 3600)).isEqualTo("delete Unfinished");
    assertThat(pending.with("second", running()).next(rules, 3600)).isEqualTo("none Working");
  }

  @Test
  void aSidecarAndAnEngineOfOnesOwn() throws IOException {
    assertThat(
            new PodFixture()
                .with("main", exited(0))
                .with("audit", running())
                .next(example("audit-agent"), 11))
        .isEqualTo("exec audit WorkEnded");
    PodFixture pod =
        new PodFixture()
            .with("runner", exited(0))
            .with("cache", running())
            .but(p -> p.owner = Owner.controller("ci.example.com/v1", "Build", "b", "u"));
    assertThat(pod.next(example("build"), 31)).isEqualTo("swap cache WorkEnded");
  }

  @Test
  void theDefaultsPageListsEveryCauseWithItsDelay() throws IOException {
    List<String> rows = Files.readAllLines(DOCS.resolve("defaults.md"));
    for (Rule rule : PodFixture.RULES.rules()) {
      for (Cause cause : rule.match().cause()) {
        boolean timed = rule.action().acts() && rule.delay() != null;
        String what =
            !timed
                ? ""
                : rule.action()
                    + (rule.delay().isZero()
                        ? " at once"
                        : " after " + Durations.format(rule.delay()));
        assertThat(rows)
            .as("the row of %s", cause)
            .anyMatch(row ->
                row.startsWith("| `" + cause + "`") && row.toLowerCase(Locale.ROOT).contains(what));
      }
    }
  }
}
