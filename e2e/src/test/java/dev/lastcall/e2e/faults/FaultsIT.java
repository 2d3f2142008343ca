package dev.lastcall.e2e.faults;

import static dev.lastcall.e2e.cluster.Wait.within;
import static dev.lastcall.e2e.workload.Containers.proxy;
import static dev.lastcall.e2e.workload.Containers.sh;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lastcall.e2e.cluster.Cluster;
import dev.lastcall.e2e.cluster.NeedsCluster;
import dev.lastcall.e2e.product.ApiProxy;
import dev.lastcall.e2e.product.Product;
import dev.lastcall.e2e.product.Service;
import dev.lastcall.e2e.product.Topics;
import dev.lastcall.e2e.workload.Containers;
import dev.lastcall.e2e.workload.Kind;
import dev.lastcall.e2e.workload.PodLife;
import dev.lastcall.e2e.workload.Scratch;
import dev.lastcall.e2e.workload.Task;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;

/**
 * Nothing is lost or done twice, whatever breaks. {@code -Dseed=N} repeats a run's order of faults
 * and tasks.
 */
@NeedsCluster
class FaultsIT {
  @Test
  @DisabledIfSystemProperty(named = "long", matches = ".*", disabledReason = "everyFault covers it")
  void aSlice() {
    survives(
        Long.getLong("seed", 20270101),
        20,
        (faults, random) ->
            List.of(
                faults.kill(Service.ACTUATOR, List.of("hold", "conclude").get(random.nextInt(2))),
                faults
                    .kills(random.nextBoolean() ? Service.WATCHER : Service.POLICY)
                    .get(random.nextInt(8)),
                faults.races().get(0),
                faults.races().get(1),
                faults.races().get(2),
                faults.brief().get(random.nextInt(faults.brief().size()))));
  }

  @Test
  @Tag("long")
  @Tag("paired")
  void everyFault() {
    survives(
        Long.getLong("seed", 998_347),
        200,
        (faults, _) ->
            Stream.concat(
                    Stream.of(Service.values()).map(faults::kills),
                    Stream.of(faults.brief(), faults.lengthy(), faults.races()))
                .flatMap(List::stream)
                .toList());
  }

  private static void survives(
      long seed, int pods, BiFunction<Faults, Random, List<Fault>> choice) {
    System.out.println("Fault suite: seed " + seed);
    Random random = new Random(seed);
    try (ApiProxy proxy = new ApiProxy();
        Scratch scratch = new Scratch("faults");
        Scratch beside = new Scratch("bystanders");
        Product product = Product.separate(proxy.env())) {
      List<PodLife> bystanders = bystanders(beside);
      Traffic traffic = new Traffic(scratch, new Random(seed), Duration.ofMillis(1500));
      Faults faults = new Faults(product, proxy, traffic);
      List<Fault> order = new ArrayList<>(choice.apply(faults, random));
      try (traffic) {
        Collections.shuffle(order, random);
        for (Fault fault : order) {
          System.out.println(
              "Fault suite: " + fault.name() + ", after " + traffic.sent().size() + " pods");
          fault.strike().run();
        }
        // One of each kind comes after the last fault, so that some records outlive a loss of data.
        int enough = Math.max(pods, traffic.sent().size() + Kind.values().length);
        within(ofMinutes(10), enough + " pods").until(() -> traffic.sent().size() >= enough);
      }
      assertEachEndedOnceWithItsResult(scratch, traffic.sent());
      within(ofMinutes(2), "the holds to end")
          .untilAsserted(() -> assertThat(Cluster.holds()).isEmpty());
      assertOnRecord(new Topics(product.bootstrapServers()), traffic.sent(), faults.dataLost());
      assertThat(bystanders).allSatisfy(FaultsIT::assertUntouched);
      System.out.printf(
          "Fault suite: %d pods came through %d faults with seed %d%n",
          traffic.sent().size(), order.size(), seed);
    }
  }

  private static List<PodLife> bystanders(Scratch scratch) {
    return List.of(
        scratch.createPod(
            "working",
            Task.of(sh("main", "serve"), sh("prepare", "true"), Containers.istio("port=15020"))),
        scratch.createPod(
            "service",
            Task.of(sh("main", "serve"), Containers.istio("port=15020"))
                .spec(spec -> spec.withRestartPolicy("Always"))),
        scratch.createPod("skipped", Kind.QUIT.task("ran").annotated("lastcall.dev/skip", "true")));
  }

  private static void assertUntouched(PodLife pod) {
    assertThat(pod.running()).contains("istio-proxy");
    assertThat(pod.restarts("istio-proxy")).isZero();
    assertThat(stepsShown(pod.latest())).isEmpty();
    assertThat(pod.isGone()).isFalse();
  }

  private static void assertEachEndedOnceWithItsResult(Scratch scratch, List<Traffic.Sent> sent) {
    within(ofMinutes(6), "every pod to end")
        .untilAsserted(
            () -> assertThat(sent).filteredOn(each -> !each.pod().isFinished()).isEmpty());
    assertThat(sent)
        .filteredOn(each -> !each.pod().phase().equals(each.kind().result))
        .as("pods with the wrong result")
        .isEmpty();
    scratch.history().assertSound();
    within(ofMinutes(2), "the images to be restored")
        .untilAsserted(() -> assertThat(sent).allMatch(each -> each.pod().hasOwnImages()));
    assertThat(sent).as("pods that were deleted").noneMatch(each -> each.pod().isGone());
    assertThat(scratch.marks())
        .containsExactlyInAnyOrderElementsOf(
            sent.stream().filter(each -> each.kind().runs()).map(Traffic.Sent::name).toList());
  }

  private static void assertOnRecord(Topics topics, List<Traffic.Sent> sent, Instant dataLost) {
    Set<String> recorded =
        topics.records("actions").stream()
            .map(record ->
                record.key() + " " + Topics.stepAndOutcome(Topics.JSON.readTree(record.value())))
            .collect(Collectors.toSet());
    List<String> shown =
        sent.stream()
            .filter(each -> each.pod().versions().getFirst().at().isAfter(dataLost))
            .flatMap(each ->
                stepsShown(each.pod().latest())
                    .map(step -> each.pod().uid() + " " + step + " started"))
            .toList();
    assertThat(shown).isNotEmpty().isSubsetOf(recorded);
  }

  /** The steps that have left a trace on the pod. */
  private static Stream<String> stepsShown(Pod pod) {

    boolean concluded = pod.getMetadata().getLabels().containsKey("lastcall.dev/concluded");
    return Stream.concat(
        PodLife.stampedSteps(pod),
        Stream.ofNullable(
            !concluded ? null : pod.getStatus().getReason() == null ? "conclude" : "fail"));
  }
}
