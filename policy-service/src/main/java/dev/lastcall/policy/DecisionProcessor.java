package dev.lastcall.policy;

import static java.util.Objects.requireNonNull;

import dev.lastcall.bus.Flusher;
import dev.lastcall.bus.Topic;
import dev.lastcall.core.pod.Snapshot;
import dev.lastcall.core.record.Decision;
import dev.lastcall.core.record.Hang;
import dev.lastcall.core.record.Records;
import dev.lastcall.core.record.Rejection;
import dev.lastcall.core.record.Step;
import dev.lastcall.core.rules.Rules;
import dev.lastcall.core.time.Backoff;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.ContextualProcessor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.processor.api.RecordMetadata;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.ValueAndTimestamp;
import org.jspecify.annotations.Nullable;

/**
 * Decides for the pods of one partition: on a new snapshot, when a timer runs out, and when the
 * rules change. Timers follow from the two stores, so deciding for every pod once restores them.
 */
final class DecisionProcessor
    extends ContextualProcessor<String, byte @Nullable [], String, byte[]> {
  private static final Duration TICK = Duration.ofMillis(100);
  private static final Backoff RETRY = new Backoff(Duration.ofSeconds(10), Duration.ofMinutes(5));
  private static final int OVERDUE_ATTEMPTS = 5;

  private final Supplier<Rules> rules;
  private final InstantSource clock;
  private final PolicyMetrics metrics;
  private final Flusher flusher;
  private final HungPods hung;
  private final PodTimers timers = new PodTimers();
  private final Set<String> overdue = ConcurrentHashMap.newKeySet();
  private @Nullable KeyValueStore<String, ValueAndTimestamp<byte[]>> snapshots;
  private @Nullable KeyValueStore<String, byte[]> verdicts;
  private String rulesVersion = "";

  DecisionProcessor(
      Supplier<Rules> rules, InstantSource clock, PolicyMetrics metrics, Flusher flusher) {
    this.flusher = flusher;
    this.rules = rules;
    this.clock = clock;
    this.metrics = metrics;
    hung = metrics.newHungPods();
  }

  @Override
  public void init(ProcessorContext<String, byte[]> context) {
    super.init(context);
    snapshots = context.getStateStore(DecisionTopology.SNAPSHOTS);
    verdicts = context.getStateStore(DecisionTopology.VERDICTS);
    rulesVersion = "";
    context.schedule(TICK, PunctuationType.WALL_CLOCK_TIME, _ -> tick());
    metrics.processors().add(this);
  }

  @Override
  public void process(Record<String, byte @Nullable []> record) {
    byte[] value = record.value();
    if (value == null) {
      forget(record.key());
      return;
    }
    try {
      decide(record.key(), read(record.key(), value), Instant.ofEpochMilli(record.timestamp()));
    } catch (Records.Unreadable e) {
      RecordMetadata source = context().recordMetadata().orElseThrow();
      Rejection rejection =
          Rejection.of(
              source.topic(),
              source.partition(),
              source.offset(),
              value,
              String.valueOf(e.getMessage()),
              now());
      send(Topic.REJECTED, Rejection.key(record.key()), Records.write(rejection));
      metrics.rejected(rejection);
    }
  }

  private void tick() {
    metrics.tick();
    String version = rules.get().version();
    if (!version.equals(rulesVersion)) {
      rulesVersion = version;
      try (KeyValueIterator<String, ValueAndTimestamp<byte[]>> all =
          requireNonNull(snapshots).all()) {
        all.forEachRemaining(pod -> decideAgain(pod.key, pod.value, now()));
      }
    }
    for (PodTimers.Due due : timers.due(now())) {
      decideAgain(due.uid(), requireNonNull(snapshots).get(due.uid()), due.at());
    }
  }

  private void decideAgain(
      String uid, @Nullable ValueAndTimestamp<byte[]> stored, Instant observed) {
    try {
      if (stored != null) {
        decide(uid, read(uid, stored.value()), observed);
      }
    } catch (Records.Unreadable e) {
      // It was rejected when it came, and the watcher replaces it.
      forget(uid);
    }
  }

  private static Snapshot read(String uid, byte[] value) throws Records.Unreadable {
    Snapshot snapshot = Records.snapshot(value);
    if (!snapshot.pod().uid().equals(uid)) {
      throw new Records.Unreadable("Its key is not its pod's UID.");
    }
    return snapshot;
  }

  private void decide(String uid, Snapshot snapshot, Instant observed) throws Records.Unreadable {
    DecisionState state = DecisionState.read(requireNonNull(verdicts).get(uid));
    DecisionTracker tracker;
    try {
      tracker = DecisionTracker.of(snapshot, state, rules.get(), RETRY, observed, now());
    } catch (RuntimeException e) {
      throw new Records.Unreadable(
          "It does not describe a valid pod (" + e.getClass().getSimpleName() + ").");
    }
    Decision decision = tracker.decision();
    if (decision != null) {
      byte[] value = Records.write(decision);
      if (value.length > Records.MAX_BYTES) {
        throw new Records.Unreadable("Its decision would be over " + Records.MAX_BYTES + " bytes.");
      }
      send(Topic.DECISIONS, uid, value);
      metrics.decided(decision, tracker.verdict());
    }
    DecisionState next = followHang(uid, state, tracker);
    if (!Objects.equals(next, state)) {
      requireNonNull(verdicts).put(uid, next == null ? null : Records.write(next));
    }
    if (next != null && next.attempt() >= OVERDUE_ATTEMPTS) {
      overdue.add(uid);
    } else {
      overdue.remove(uid);
    }
    timers.set(uid, tracker.next());
    if (decision != null && decision.step().urgent()) {
      flusher.sentUrgent();
    }
  }

  /**
   * A pod that is only reported gets no further step, so a decision of its own marks the end of its
   * hang.
   */
  private @Nullable DecisionState followHang(
      String uid, @Nullable DecisionState state, DecisionTracker tracker) {
    DecisionState.Reported reported = state == null ? null : state.reported();
    DecisionState next = tracker.state();
    if (reported != null && (next == null || tracker.verdict().hung().isEmpty())) {
      noLongerHung(uid, reported);
      reported = null;
    }
    Decision decision = tracker.decision();
    Hang hang = decision == null ? null : decision.hang();
    hung.update(
        tracker.verdict(), reported != null ? now() : hang == null ? null : hang.since(), now());
    if (decision != null && hang != null && (decision.dryRun() || decision.step() == Step.WARN)) {
      reported = new DecisionState.Reported(decision.namespace(), decision.pod(), decision.owner());
    }
    return next == null ? null : next.with(next.dryRunTimers(), reported);
  }

  private void noLongerHung(String uid, DecisionState.Reported pod) {
    send(
        Topic.DECISIONS,
        uid,
        Records.write(Decision.noLongerHung(uid, pod.namespace(), pod.name(), pod.owner(), now())));
  }

  private void forget(String uid) {
    byte[] stored = requireNonNull(verdicts).get(uid);
    if (stored != null) {
      verdicts.delete(uid);
      Optional.ofNullable(DecisionState.read(stored))
          .map(DecisionState::reported)
          .ifPresent(pod -> noLongerHung(uid, pod));
    }
    hung.remove(uid, now());
    overdue.remove(uid);
    timers.set(uid, null);
  }

  private void send(Topic topic, String key, byte[] value) {
    context().forward(new Record<>(key, value, now().toEpochMilli()), topic.name());
  }

  private Instant now() {
    return clock.instant().truncatedTo(ChronoUnit.MICROS);
  }

  HungPods hung() {
    return hung;
  }

  int timers() {
    return timers.size();
  }

  int overdue() {
    return overdue.size();
  }

  @Override
  public void close() {
    metrics.processors().remove(this);
  }
}
