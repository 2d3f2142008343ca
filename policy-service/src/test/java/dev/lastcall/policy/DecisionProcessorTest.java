package dev.lastcall.policy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lastcall.bus.Flusher;
import dev.lastcall.bus.Topic;
import dev.lastcall.core.rules.Rules;
import dev.lastcall.core.rules.Settings;
import dev.lastcall.core.text.Json;
import dev.lastcall.core.text.Resources;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.TopologyTestDriver;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

class DecisionProcessorTest {
  private static final Instant START = Instant.parse("2027-01-01T00:00:00Z");

  private Instant now = START;
  private Rules rules = Rules.defaults(Settings.DEFAULTS);

  private final SimpleMeterRegistry meters = new SimpleMeterRegistry();
  private final PolicyMetrics metrics = new PolicyMetrics(meters, () -> now);
  @AutoClose private final TopologyTestDriver driver = driver();

  private TopologyTestDriver driver() {

    var definition =
        new DecisionTopology(
            Topic::name,
            () ->
                new DecisionProcessor(
                    () -> rules, () -> now, metrics, new Flusher(() -> {}, () -> now)));
    StreamsBuilder builder = new StreamsBuilder();
    definition.configureBuilder(builder);
    Topology topology = builder.build();
    definition.configureTopology(topology);
    return new TopologyTestDriver(topology);
  }

  private void publish(byte[] snapshot) {
    driver
        .createInputTopic("PODS", new StringSerializer(), new ByteArraySerializer())
        .pipeInput("uid", snapshot);
  }

  private void publish(String mode, String containers) {
    publish(Snapshots.of("uid", mode, START, containers));
  }

  private void pass(int seconds) {
    for (int i = 0; i < seconds; i++) {
      now = now.plusSeconds(1);
      driver.advanceWallClockTime(Duration.ofSeconds(1));
    }
  }

  private List<JsonNode> read(String topic) {
    return driver
        .createOutputTopic(topic, new StringDeserializer(), new ByteArrayDeserializer())
        .readValuesToList()
        .stream()
        .map(Json.MAPPER::readTree)
        .toList();
  }

  private List<String> decisions() {
    return read("DECISIONS").stream()
        .map(each -> each.path("step").asString() + " " + each.path("reason").asString())
        .toList();
  }

  @Test
  void aPodWithNothingAmissHasNoDecision() {
    publish("", Snapshots.running("main"));
    pass(10);
    assertThat(decisions()).isEmpty();
  }

  @Test
  void aWaitIsSaidOnceAndEndsByItsTimer() {
    publish("", Snapshots.ended(START, "otc-container"));
    publish("", Snapshots.ended(START, "otc-container"));
    pass(5);
    assertThat(decisions()).containsExactly("latch Lingering");
    pass(1);
    assertThat(decisions()).containsExactly("swap WorkEnded");
  }

  @Test
  void aStepThatDoesNotShowUpIsDecidedAgainEverMoreSlowlyUntilThePodIsGone() {
    publish("", Snapshots.ended(START, "istio-proxy"));
    pass(200);
    List<Instant> times =
        read("DECISIONS").stream().map(each -> Instant.parse(each.path("at").asString())).toList();
    assertThat(
            IntStream.range(1, times.size())
                .mapToObj(i -> Duration.between(times.get(i - 1), times.get(i))))
        .hasSize(4)
        .doesNotHaveDuplicates()
        .isSorted();
    publish(null);
    pass(1000);
    assertThat(decisions()).isEmpty();
  }

  @Test
  void inADryRunThePolicyKeepsTheTimeAndRepeatsNothing() {
    publish("observe", Snapshots.stuck());
    pass(299);
    assertThat(decisions()).containsExactly("mark ImageNotFound", "warn ImageNotFound");
    pass(1000);
    assertThat(decisions()).containsExactly("fail ImageNotFound");
    publish("enforce", Snapshots.stuck());
    assertThat(decisions()).containsExactly("mark ImageNotFound");
  }

  @Test
  void aReportedPodIsInTheMetricsAtOnceAndItsEndIsMarked() {
    String hung = Snapshots.ended(START, "airflow-xcom-sidecar");
    publish("", hung);
    pass(10);
    metrics.measureHungPods();
    assertThat(decisions()).isEmpty();
    assertThat(
            meters.get("lastcall.reported.pods").tag("cause", "HelperAfterSuccess").gauge().value())
        .isOne();
    assertThat(meters.get("lastcall.oldest.reported.seconds").gauge().value()).isEqualTo(10);

    pass(390);
    assertThat(decisions()).containsExactly("warn HelperAfterSuccess");
    publish(null);
    metrics.measureHungPods();
    assertThat(decisions()).containsExactly("none NoLongerHung");
    assertThat(meters.find("lastcall.reported.pods").gauges()).isEmpty();
    assertThat(
            meters
                .get("lastcall.hung.request.seconds")
                .tags("resource", "cpu", "held", "node")
                .counter()
                .count())
        .isEqualTo(2 * 400);
  }

  @Test
  void aDryRuleKeepsItsOwnTimer() {
    rules =
        Rules.of(
            "f",
            "rules: [{name: try, match: {cause: Unfinished, when: 'true'}, since: when, delay: 1m, action: delete, dryRun: true}]"
                .getBytes(UTF_8),
            Settings.DEFAULTS);
    pass(1000);
    publish("", Snapshots.running("main"));
    pass(59);
    assertThat(decisions()).containsExactly("mark Unfinished");
    pass(2);
    assertThat(read("DECISIONS"))
        .singleElement()
        .satisfies(each ->
            assertThat(each.path("step").asString() + each.path("dryRun")).isEqualTo("deletetrue"));
  }

  @Test
  void theSingleTimerThatTheFirstReleaseStoredIsRead() {
    String stored =
        "{\"gist\": \"\", \"dryClock\": {\"type\": \"LastcallWaiting\", \"since\":"
            + " \"2027-01-01T00:00:00Z\"}}";
    assertThat(DecisionState.read(stored.getBytes(UTF_8)).dryRunTimers())
        .singleElement()
        .satisfies(timer -> assertThat(timer.since()).isEqualTo(START));
  }

  @Test
  void newRulesApplyToThePodsAlreadyKnown() {
    publish("", Snapshots.running("main"));
    pass(100);
    rules =
        Rules.of(
            "f",
            "rules: [{name: brief, match: {cause: Unfinished}, delay: 1m, action: delete}]"
                .getBytes(UTF_8),
            Settings.DEFAULTS);
    pass(1);
    JsonNode decision = read("DECISIONS").getFirst();
    assertThat(
            Stream.of("step", "rule", "rulesVersion").map(field -> decision.path(field).asString()))
        .containsExactly("delete", "brief", rules.version());
  }

  @Test
  void theFirstFormatOfItsStateIsRead() {
    assertThat(Resources.text(getClass(), "/formats/1/verdicts.jsonl").lines())
        .isNotEmpty()
        .allSatisfy(line ->
            assertThat(DecisionState.read(line.getBytes(UTF_8)).fingerprint())
                .isEqualTo(Json.MAPPER.readTree(line).path("gist").asString()));
  }

  static Stream<byte[]> unreadable() {
    return Stream.of(
        new byte[0],
        "null".getBytes(UTF_8),
        "{\"schemaVersion\": 1}".getBytes(UTF_8),
        "{\"schemaVersion\": 2}".getBytes(UTF_8),
        "[".repeat(100_000).getBytes(UTF_8),
        new byte[600_000],
        Snapshots.of("other", "", START, Snapshots.stuck()),
        Snapshots.of("uid", "", START, "null"),
        Snapshots.of("uid", "", START, Snapshots.ended(Instant.MAX, "otc-container")),
        Snapshots.of(
            "uid", "", START, Snapshots.ended(START, "consul-dataplane-" + "x".repeat(400_000))));
  }

  @ParameterizedTest
  @MethodSource("unreadable")
  void aRecordThatCannotBeReadIsRejectedAndBlocksNothing(byte[] value) {
    publish(value);
    pass(1);
    publish("", Snapshots.ended(START, "istio-proxy"));
    assertThat(read("REJECTED"))
        .singleElement()
        .satisfies(each -> assertThat(each.path("bytes").asInt()).isEqualTo(value.length));
    assertThat(decisions()).containsExactly("quit WorkEnded");
  }
}
