package dev.lastcall.actuator;

import static java.util.Objects.requireNonNullElse;

import dev.lastcall.actuator.gate.LivePod;
import dev.lastcall.actuator.hold.Placeholder;
import dev.lastcall.bus.Flusher;
import dev.lastcall.bus.RecordPublisher;
import dev.lastcall.bus.Topic;
import dev.lastcall.core.pod.Pod;
import dev.lastcall.core.pod.Requests;
import dev.lastcall.core.record.ActionReason;
import dev.lastcall.core.record.ActionRecord;
import dev.lastcall.core.record.Decision;
import dev.lastcall.core.record.Outcome;
import dev.lastcall.core.record.RecordFormatter;
import dev.lastcall.core.record.Records;
import dev.lastcall.core.record.Rejection;
import dev.lastcall.core.record.Step;
import dev.lastcall.core.rules.Reason;
import dev.lastcall.core.text.Text;
import dev.lastcall.core.text.UserException;
import dev.lastcall.core.time.Backoff;
import dev.lastcall.service.health.NamespaceCounter;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes the record of every action to Kafka, the log and the metrics. */
final class ActionRecorder {
  private static final Logger log = LoggerFactory.getLogger(ActionRecorder.class);
  private static final Backoff RETRY = new Backoff(Duration.ofMillis(200), Duration.ofSeconds(5));

  /**
   * How a step went.
   *
   * @param live what the gate found, if the live pod calls for the step
   */
  record Result(@Nullable LivePod live, Outcome outcome, String reason, String message) {
    static Result of(LivePod live, Outcome outcome) {
      return new Result(live, outcome, live.plan().reason().toString(), live.plan().message());
    }

    static Result of(@Nullable LivePod live, ActionReason reason, String message) {
      return new Result(live, reason.outcome(), reason.toString(), message);
    }
  }

  private final RecordPublisher publisher;
  private final Flusher flusher;
  private final InstantSource clock;
  private final MeterRegistry meters;
  private final Counter rejected;
  private final Timer reaction;

  private final NamespaceCounter freed;
  private final NamespaceCounter ended;

  ActionRecorder(
      RecordPublisher publisher, Flusher flusher, InstantSource clock, MeterRegistry meters) {
    this.flusher = flusher;
    this.publisher = publisher;
    this.clock = clock;
    this.meters = meters;
    rejected = meters.counter("lastcall.rejected.records");
    reaction =
        Timer.builder("lastcall.reaction")
            .serviceLevelObjectives(
                IntStream.of(5, 10, 20, 50, 100, 250, 500, 1000, 2500, 10_000, 60_000)
                    .mapToObj(Duration::ofMillis)
                    .toArray(Duration[]::new))
            .register(meters);
    freed = new NamespaceCounter(meters, "lastcall.freed.requests", clock);
    ended = new NamespaceCounter(meters, "lastcall.ended.pods", clock);
  }

  /** Blocks until Kafka has the record, so that no call is made without one. */
  void starting(Decision decision, LivePod live) {
    CompletableFuture<Boolean> recorded = new CompletableFuture<>();
    deliver(
        Topic.ACTIONS,
        decision.uid(),
        Records.write(record(decision, Result.of(live, Outcome.STARTED), List.of())),
        1,
        recorded);
    if (live.step().urgent()) {
      flusher.sentUrgent();
    }
    recorded.join();
    // The time comes from a record, which may say anything.
    Duration taken = Duration.between(decision.observed(), clock.instant());
    if (taken.abs().toDays() == 0) {
      reaction.record(taken);
    }
  }

  void finished(
      Decision decision, Result result, List<String> calls, CompletableFuture<Boolean> recorded) {
    publish(record(decision, result, calls), recorded);
  }

  /** For a decision that {@code next} replaced in the queue. A repeat shares its record. */
  void replaced(Decision decision, Decision next, CompletableFuture<Boolean> recorded) {
    if (decision.step() == Step.NONE || (next.attempt() > 1 && next.step() == decision.step())) {
      recorded.complete(true);
      return;
    }
    Result result =
        decision.dryRun()
            ? new Result(null, Outcome.DRY_RUN, decision.reason(), decision.message())
            : Result.of(null, ActionReason.NOT_WARRANTED, "A later decision replaced this one.");
    finished(decision, result, List.of(), recorded);
  }

  /** Nothing is done for it, so it is recorded as it came. */
  void noLongerHung(Decision decision, CompletableFuture<Boolean> recorded) {
    finished(
        decision,
        new Result(null, Outcome.DONE, decision.reason(), decision.message()),
        List.of(),
        recorded);
  }

  /** The decision is not trusted, so it is quoted only where the gate turned it down. */
  private ActionRecord record(Decision decision, Result result, List<String> calls) {
    LivePod live = result.live();
    return new ActionRecord(
        Records.SCHEMA_VERSION,
        clock.instant(),
        decision.uid(),
        decision.namespace(),
        decision.pod(),
        live == null ? decision.owner() : live.pod().owner(),
        decision.step().action(),
        decision.step(),
        live == null ? decision.containers() : live.plan().containers(),
        result.outcome(),
        result.reason(),
        Text.shortened(result.message(), 4000),
        live == null ? decision.rule() : live.verdict().ruleName(),
        calls,
        result.outcome() == Outcome.DONE && live != null
            ? live.verdict().hang(clock.instant())
            : result.outcome() == Outcome.DRY_RUN ? decision.hang() : null);
  }

  /** Holds are released with no help from Kafka, so this record is not waited for. */
  void released(Placeholder placeholder, Reason reason) {
    publish(
        new ActionRecord(
            Records.SCHEMA_VERSION,
            clock.instant(),
            placeholder.podUid(),
            placeholder.podNamespace(),
            placeholder.pod(),
            null,
            Step.RELEASE.action(),
            Step.RELEASE,
            List.of(),
            Outcome.DONE,
            reason.toString(),
            "The pod's room is no longer held.",
            "",
            List.of("delete the pod " + placeholder.name() + " on the node " + placeholder.node()),
            null),
        new CompletableFuture<>());
  }

  private void publish(ActionRecord record, CompletableFuture<Boolean> recorded) {
    Tags tags = Tags.of("step", record.step().toString(), "outcome", record.outcome().toString());
    meters.counter("lastcall.actions", tags).increment();
    log.info("{}", RecordFormatter.of(record));
    deliver(Topic.ACTIONS, record.uid(), Records.write(record), 1, recorded);
  }

  void reject(
      ConsumerRecord<String, byte[]> record, String cause, CompletableFuture<Boolean> recorded) {
    Rejection rejection =
        Rejection.of(
            record.topic(),
            record.partition(),
            record.offset(),
            requireNonNullElse(record.value(), new byte[0]),
            cause,
            clock.instant());
    rejected.increment();
    log.warn("{}", RecordFormatter.of(rejection));
    deliver(Topic.REJECTED, Rejection.key(record.key()), Records.write(rejection), 1, recorded);
  }

  /**
   * Counts a pod once, at the first step that ends it. One with no node frees nothing but quota.
   */
  void freed(LivePod live) {
    Pod pod = live.pod();
    if (live.step().ends() && live.firstStep() && !pod.phase().isFinal()) {
      ended.add(pod.namespace(), Tags.of("cause", live.plan().reason().toString()), 1);
      freed.add(
          pod.namespace(), Tags.empty(), pod.node().isEmpty() ? Requests.NONE : pod.requests());
    }
  }

  /**
   * Tries until Kafka has the record. One that is too large would never be taken, and stays only in
   * the log.
   */
  private void deliver(
      Topic topic, String key, byte[] value, int attempt, CompletableFuture<Boolean> recorded) {
    var _ =
        publisher
            .send(topic, key, value)
            .whenComplete((_, failure) -> {
              if (failure == null
                  || UserException.rootOf(failure) instanceof RecordTooLargeException) {
                recorded.complete(true);
              } else {
                CompletableFuture.delayedExecutor(
                        RETRY.after(attempt).toMillis(),
                        TimeUnit.MILLISECONDS,
                        Thread::startVirtualThread)
                    .execute(() -> deliver(topic, key, value, attempt + 1, recorded));
              }
            });
  }
}
