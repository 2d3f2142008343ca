package dev.lastcall.policy;

import dev.lastcall.core.decision.Verdict;
import dev.lastcall.core.record.Decision;
import dev.lastcall.core.record.RecordFormatter;
import dev.lastcall.core.record.Rejection;
import dev.lastcall.core.text.Durations;
import dev.lastcall.service.health.Meters;
import dev.lastcall.service.health.NamespaceCounter;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.annotation.Scheduled;

/** The metrics and the log of the processors of all partitions. */
final class PolicyMetrics {
  private static final Logger log = LoggerFactory.getLogger(PolicyMetrics.class);

  private final MeterRegistry meters;
  private final Counter ruleErrors;
  private final Counter rejected;
  private final Set<DecisionProcessor> processors = ConcurrentHashMap.newKeySet();
  private final InstantSource clock;
  private final NamespaceCounter held;
  private final MultiGauge reportedPods;
  private final MultiGauge reportedRequests;
  private final MultiGauge oldestReported;
  private volatile long ticked = System.nanoTime();

  PolicyMetrics(MeterRegistry meters, InstantSource clock) {
    this.meters = meters;
    this.clock = clock;
    held = new NamespaceCounter(meters, "lastcall.hung.request.seconds", clock);
    reportedPods = MultiGauge.builder("lastcall.reported.pods").register(meters);
    reportedRequests = MultiGauge.builder("lastcall.reported.requests").register(meters);
    oldestReported = MultiGauge.builder("lastcall.oldest.reported.seconds").register(meters);
    ruleErrors = meters.counter("lastcall.rule.errors");
    rejected = meters.counter("lastcall.rejected.records");
    Meters.gauge(
        meters,
        "lastcall.timers",
        () -> processors.stream().mapToInt(DecisionProcessor::timers).sum());
    Meters.gauge(
        meters,
        "lastcall.overdue.pods",
        () -> processors.stream().mapToInt(DecisionProcessor::overdue).sum());
  }

  Set<DecisionProcessor> processors() {
    return processors;
  }

  HungPods newHungPods() {
    return new HungPods(held);
  }

  @Scheduled(fixedDelay = 1000)
  void measureHungPods() {
    Instant now = clock.instant();
    Map<Tags, Double> counts = new HashMap<>();
    Map<Tags, Double> requests = new HashMap<>();
    Map<Tags, Double> ages = new HashMap<>();
    for (DecisionProcessor processor : processors) {
      for (HungPods.HungPod pod : processor.hung().measure(now)) {
        Tags namespace = Tags.of("namespace", pod.namespace());
        Tags cause = namespace.and("cause", pod.hang().cause());
        counts.merge(cause, 1.0, Double::sum);
        ages.merge(cause, Durations.seconds(pod.hang().since(), now), Math::max);
        pod.hang()
            .requests()
            .byResource()
            .forEach((name, amount) ->
                requests.merge(namespace.and("resource", name), amount, Double::sum));
      }
    }
    Meters.show(reportedPods, counts);
    Meters.show(reportedRequests, requests);
    Meters.show(oldestReported, ages);
  }

  void tick() {
    ticked = System.nanoTime();
  }

  boolean tickedWithin(Duration limit) {
    return processors.isEmpty() || System.nanoTime() - ticked < limit.toNanos();
  }

  void decided(Decision decision, Verdict verdict) {
    Tags step = Tags.of("action", decision.action().toString(), "step", decision.step().toString());
    meters.counter("lastcall.decisions", step.and("reason", decision.reason())).increment();
    if (!verdict.ruleErrors().isEmpty()) {
      ruleErrors.increment();
    }
    if (log.isInfoEnabled()) {
      log.info("{}", RecordFormatter.of(decision));
    }
  }

  void rejected(Rejection rejection) {
    rejected.increment();
    log.warn("{}", RecordFormatter.of(rejection));
  }
}
