package dev.lastcall.watcher;

import dev.lastcall.bus.Flusher;
import dev.lastcall.bus.RecordPublisher;
import dev.lastcall.bus.Topic;
import dev.lastcall.core.pod.Snapshot;
import dev.lastcall.core.record.Records;
import dev.lastcall.core.rules.Rules;
import dev.lastcall.core.stuck.OutageDetector;
import dev.lastcall.kube.api.ApiClient;
import dev.lastcall.service.health.Meters;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.annotation.Scheduled;

/**
 * Keeps {@code lastcall.pods} equal to the cluster. A change only marks a pod as dirty, and one
 * thread builds its latest snapshot, so a slow or absent broker costs one key per pod and no more.
 */
final class SnapshotPublisher implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(SnapshotPublisher.class);
  private static final Duration BATCH = Duration.ofMillis(100);
  private static final Duration REVIEW = Duration.ofSeconds(1);

  private final ApiClient api;
  private final RecordPublisher publisher;
  private final Supplier<Rules> rules;
  private final DriftDetector drift;
  private final BooleanSupplier mayPublish;
  private final OutageDetector outages;
  private final StuckPods stuck;
  private final Flusher flusher;
  private final DirtyPods dirty;
  private final Counter snapshots;
  private final Counter repairs;
  private volatile InformerReader cluster;

  /**
   * The {@link DriftDetector#epoch} of the last catch-up, or 0 while this watcher does not publish.
   */
  private int epoch;

  private long reviewed = System.nanoTime();

  SnapshotPublisher(
      ApiClient api,
      RecordPublisher publisher,
      Flusher flusher,
      Supplier<Rules> rules,
      DriftDetector drift,
      BooleanSupplier mayPublish,
      OutageDetector outages,
      MeterRegistry meters) {
    this.api = api;
    this.publisher = publisher;
    this.flusher = flusher;
    dirty = new DirtyPods(flusher::inBurst, ApiClient.MONOTONIC);
    this.rules = rules;
    this.drift = drift;
    this.mayPublish = mayPublish;
    this.outages = outages;
    stuck = new StuckPods(outages, meters);
    snapshots = meters.counter("lastcall.snapshots");
    repairs = meters.counter("lastcall.snapshot.repairs");
    cluster = new InformerReader(api, rules.get(), outages, dirty);
    Meters.gauge(meters, "lastcall.pods", () -> cluster.uids().size());
  }

  boolean ready() {
    return cluster.synced() && drift.epoch() != 0;
  }

  @Scheduled(fixedDelay = 1, timeUnit = TimeUnit.MICROSECONDS)
  void publish() {
    if (!cluster.trimsLike(rules.get())) {
      log.info("The rules now read other parts of pods. Listing them again");
      cluster.close();
      cluster = new InformerReader(api, rules.get(), outages, dirty);
      epoch = 0;
    }
    if (!cluster.sync()) {
      LockSupport.parkNanos(BATCH.toNanos() / 4);
      return;
    }
    int current = mayPublish.getAsBoolean() ? drift.epoch() : 0;
    if (current != 0 && current != epoch) {
      catchUp();
    }
    epoch = current;
    long end = System.nanoTime() + BATCH.toNanos();
    for (var change = dirty.next(end); change != null; change = dirty.next(end)) {
      refresh(change.uid());
      if (change.urgent() && epoch != 0) {
        flusher.sentUrgent();
      }
    }
    if (System.nanoTime() - reviewed > REVIEW.toNanos()) {
      reviewed = System.nanoTime();
      stuck.review().forEach(dirty::add);
      stuck.measure(mayPublish.getAsBoolean());
      List<String> drifted = drift.takeDrifted();
      repairs.increment(epoch == 0 ? 0 : drifted.size());
      drifted.forEach(dirty::add);
    }
  }

  /** Outages are found first: a snapshot that left one out would restart its pod's timer. */
  private void catchUp() {
    cluster.uids().forEach(this::snapshot);
    stuck.review();
    cluster.uids().forEach(dirty::add);
    drift.adopt().forEach(dirty::add);
  }

  private Optional<Snapshot> snapshot(String uid) {
    Optional<Snapshot> snapshot =
        cluster.snapshot(uid).map(plain -> stuck.track(plain, rules.get()));
    if (snapshot.isEmpty()) {
      stuck.forget(uid);
    }
    return snapshot;
  }

  private void refresh(String uid) {
    Optional<Snapshot> snapshot = snapshot(uid);
    if (!mayPublish.getAsBoolean()) {
      epoch = 0;
    }
    byte[] value = epoch == 0 ? null : snapshot.flatMap(SnapshotPublisher::encoded).orElse(null);
    if (epoch != 0 && drift.sending(uid, DriftDetector.hash(value))) {
      snapshots.increment();
      // A record that is lost shows as drift, and is sent again.
      var _ =
          publisher
              .send(Topic.PODS, uid, value)
              .whenComplete((_, failure) -> drift.settled(uid, failure == null));
    }
  }

  private static Optional<byte[]> encoded(Snapshot snapshot) {
    byte[] value = Records.write(snapshot);
    if (value.length > Records.MAX_BYTES) {
      log.warn(
          "Leaving {}/{} alone: its snapshot is over {} bytes",
          snapshot.pod().namespace(),
          snapshot.pod().name(),
          Records.MAX_BYTES);
      return Optional.empty();
    }
    return Optional.of(value);
  }

  @Override
  public void close() {
    cluster.close();
  }
}
