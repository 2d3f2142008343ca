package dev.lastcall.service.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lastcall.core.rules.Glob;
import dev.lastcall.core.rules.Mode;
import dev.lastcall.core.rules.Settings;
import dev.lastcall.core.text.UserException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.core.env.MapPropertySource;

class SettingsBinderTest {
  private static LastcallProperties shared(
      Map<String, String> options, Map<String, String> environment) {
    return SettingsBinder.of(options, environment).bind(LastcallProperties.class);
  }

  @Test
  void withNothingSetTheSettingsAreTheDefaults() {
    assertThat(shared(Map.of(), Map.of("LASTCALL_KAFKA_PORT", "tcp://a-service")).settings())
        .isEqualTo(Settings.DEFAULTS);
  }

  @ParameterizedTest
  @CsvSource({
    "LASTCALL_NAMESPACE, team, LASTCALL_NAMESPACES?",
    "LASTCALL_DRYRUN, true, LASTCALL_DRY_RUN?",
    "LASTCALL_DRY_RUN, maybe, maybe",
    "LASTCALL_DRY_RUN, '', LASTCALL_DRY_RUN",
    "LASTCALL_RETENTION_FAILED, 3600, a number and a unit",
    "LASTCALL_RETENTION_FAILED, 5us, a number and a unit",
    "LASTCALL_MODE, obsrve, \"observe\"?",
    "LASTCALL_WAYS, 'quit,swop', \"swap\"?",
    "LASTCALL_NAMESPACES, team-*, not the name of a namespace"
  })
  void aMistypedSettingIsRefused(String variable, String value, String hint) {
    assertThatThrownBy(() -> shared(Map.of(), Map.of(variable, value)).settings())
        .isInstanceOf(UserException.class)
        .hasMessageContaining(hint);
  }

  @Test
  void aPropertyWithAMistypedPrefixIsRefused() {
    assertThatThrownBy(() ->
            new SettingsBinder(
                List.of(new MapPropertySource("test", Map.of("lastcal.dry-run", "true")))))
        .hasMessageContaining("lastcall.dry-run");
  }

  @Test
  void variablesAreReadAsPeopleWriteThem() {
    SettingsBinder binder =
        SettingsBinder.of(
            Map.of("mode", "Observe"),
            Map.of(
                "LASTCALL_MODE",
                "off",
                "LASTCALL_EXCLUDED_NAMESPACES",
                "a-*, b c,",
                "LASTCALL_WAYS",
                "",
                "LASTCALL_RETENTION_FAILED",
                "1h30m",
                "LASTCALL_RETENTION_SUCCEEDED",
                "off",
                "LASTCALL_KAFKA_PASSWORD",
                "${LASTCALL_MODE}\n",
                "LASTCALL_KAFKA_REPLICATION_FACTOR",
                "",
                "LASTCALL_KAFKA_TOPIC_PREFIX",
                ""));

    assertThat(binder.bind(LastcallProperties.class).settings())
        .isEqualTo(
            new Settings(
                List.of(),
                List.of(new Glob("a-*"), new Glob("b"), new Glob("c")),
                Mode.OBSERVE,
                false,
                Set.of(),
                null,
                Duration.ofMinutes(90)));
    assertThat(binder.bind(KafkaProperties.class))
        .extracting(
            KafkaProperties::password,
            KafkaProperties::replicationFactor,
            KafkaProperties::topicPrefix)
        .containsExactly("${LASTCALL_MODE}", null, "");
  }

  @ParameterizedTest
  @CsvSource({"0", "-1", "many", "''"})
  void aCountMustBeAboveZero(String value) {
    assertThatThrownBy(() ->
            SettingsBinder.of(Map.of("actuator.budget-overall", value), Map.of())
                .bind(ActuatorProperties.class))
        .isInstanceOf(UserException.class)
        .hasMessageContaining("LASTCALL_ACTUATOR_BUDGET_OVERALL");
  }

  @Test
  void theManualListsEverySetting() throws IOException {
    String manual = Files.readString(Path.of("../../docs/settings.md"));
    assertThat(SettingsBinder.names())
        .allSatisfy(setting ->
            assertThat(manual)
                .contains("`" + setting.substring(SettingsBinder.PREFIX.length()) + "`"));
  }

  @Test
  void aRulesFileTakesEffectOnceItHasSettledAndABadOneNever(@TempDir Path folder)
      throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("rules.yaml"),
            "rules: [{name: first, match: {labels: a}, action: ignore}]");
    LiveRules rules = new LiveRules(shared(Map.of("rules-file", file.toString()), Map.of()));
    Supplier<String> afterAReload =
        () -> {
          rules.reload();
          return rules.get().rules().getFirst().name() + " " + rules.valid();
        };

    Files.writeString(file, "");
    assertThat(List.of(afterAReload.get(), afterAReload.get(), afterAReload.get()))
        .containsExactly("first true", "first false", "first false");
    Files.writeString(file, "rules: [{name: second, match: {labels: a}, action: ignore}]");
    assertThat(List.of(afterAReload.get(), afterAReload.get()))
        .containsExactly("first false", "second true");
    Files.writeString(file, "rules: [{name: third, match: {label: a}, action: ignore}]");
    assertThat(List.of(afterAReload.get(), afterAReload.get()))
        .containsExactly("second true", "second false");
    Files.delete(file);
    assertThat(afterAReload.get()).isEqualTo("second false");
    Files.writeString(file, "{}");
    assertThat(List.of(afterAReload.get(), afterAReload.get())).last().isEqualTo("work-ended true");
  }
}
