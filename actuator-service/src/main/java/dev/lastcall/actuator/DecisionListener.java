package dev.lastcall.actuator;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.lastcall.core.record.Decision;
import dev.lastcall.core.record.DecisionReason;
import dev.lastcall.core.record.Records;
import dev.lastcall.core.record.Step;
import dev.lastcall.kube.api.ApiClient;
import dev.lastcall.service.health.FailureLog;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.DoubleConsumer;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.springframework.kafka.core.ConsumerFactory;
import org.springframework.kafka.listener.AcknowledgingMessageListener;
import org.springframework.kafka.listener.CommonContainerStoppingErrorHandler;
import org.springframework.kafka.listener.ConsumerAwareRebalanceListener;
import org.springframework.kafka.listener.ContainerProperties;
import org.springframework.kafka.listener.KafkaMessageListenerContainer;
import org.springframework.kafka.support.Acknowledgment;
import org.springframework.scheduling.annotation.Scheduled;

/** Puts decisions in the work queue, and commits each one's offset once its outcome is in Kafka. */
final class DecisionListener
    implements AcknowledgingMessageListener<String, byte[]>, ConsumerAwareRebalanceListener {

  /**
   * Reading pauses at this many unfinished bytes, which bounds memory while Kafka or the cluster is
   * slow.
   */
  private static final long MAX_UNFINISHED = 32 << 20;

  /** What a record costs in memory besides its own bytes. */
  private static final int OVERHEAD = 1000;

  private final WorkQueue<PodReconciler.Request> queue;
  private final ActionRecorder recorder;
  private final DoubleConsumer share;
  private final String topic;
  private final KafkaMessageListenerContainer<String, byte[]> container;
  private final Map<TopicPartition, Offsets> offsets = new ConcurrentHashMap<>();
  private final AtomicLong unfinished = new AtomicLong();
  private volatile boolean joined;

  /** {@code share} is told what fraction of all partitions this actuator has. */
  DecisionListener(
      ConsumerFactory<String, byte[]> consumers,
      String topic,
      WorkQueue<PodReconciler.Request> queue,
      ActionRecorder recorder,
      DoubleConsumer share) {
    this.topic = topic;
    this.queue = queue;
    this.recorder = recorder;
    this.share = share;
    ContainerProperties properties = new ContainerProperties(topic);
    properties.setMessageListener(this);
    properties.setConsumerRebalanceListener(this);
    properties.setAckMode(ContainerProperties.AckMode.MANUAL);
    properties.setAssignmentCommitOption(ContainerProperties.AssignmentCommitOption.NEVER);
    properties.setSyncCommits(false);
    properties.setCommitCallback((_, failure) -> {
      if (failure != null) {
        FailureLog.warn("Cannot commit offsets, so some decisions may be read again.", failure);
      }
    });
    properties.setMicrometerEnabled(false);
    properties.setPollTimeout(500);
    properties.setShutdownTimeout(2000);
    container = new KafkaMessageListenerContainer<>(consumers, properties);
    container.setCommonErrorHandler(new CommonContainerStoppingErrorHandler());
    container.setAutoStartup(false);
  }

  KafkaMessageListenerContainer<String, byte[]> container() {
    return container;
  }

  boolean joined() {
    return joined && container.isRunning();
  }

  /** Forgets the last consumer's partitions, before a new one starts. */
  void reset() {
    joined = false;
    offsets.clear();
  }

  @Override
  public void onMessage(
      ConsumerRecord<String, byte[]> record, @Nullable Acknowledgment acknowledgment) {
    Offsets partition =
        offsets.computeIfAbsent(new TopicPartition(topic, record.partition()), _ -> new Offsets());
    long offset = record.offset();
    int cost = record.serializedValueSize() + OVERHEAD;
    partition.start(offset, requireNonNull(acknowledgment));
    if (unfinished.addAndGet(cost) > MAX_UNFINISHED) {
      container.pause();
    }
    CompletableFuture<Boolean> recorded = new CompletableFuture<>();
    var _ =
        recorded.thenRun(() -> {
          partition.finish(offset);
          unfinished.addAndGet(-cost);
        });
    try {
      Decision decision = Records.decision(requireNonNullElse(record.value(), new byte[0]));
      if (decision.step() == Step.NONE
          && decision.reason().equals(DecisionReason.NO_LONGER_HUNG.toString())) {
        recorder.noLongerHung(decision, recorded);
        return;
      }
      queue
          .add(
              decision.uid(),
              new PodReconciler.Request(decision, ApiClient.MONOTONIC.instant(), recorded))
          .ifPresent(
              replaced -> recorder.replaced(replaced.decision(), decision, replaced.recorded()));
    } catch (Records.Unreadable e) {
      recorder.reject(record, String.valueOf(e.getMessage()), recorded);
    }
  }

  @Scheduled(fixedDelay = 1000)
  void acknowledgeFinished() {
    offsets.values().forEach(Offsets::acknowledgeFinished);
  }

  @Scheduled(fixedDelay = 100)
  void resumeWhenThereIsRoom() {
    if (container.isPauseRequested() && unfinished.get() < MAX_UNFINISHED) {
      container.resume();
    }
  }

  @Override
  public void onPartitionsAssigned(Consumer<?, ?> consumer, Collection<TopicPartition> partitions) {
    share.accept((double) consumer.assignment().size() / consumer.partitionsFor(topic).size());
    joined = true;
  }

  @Override
  public void onPartitionsRevokedBeforeCommit(
      Consumer<?, ?> consumer, Collection<TopicPartition> partitions) {
    acknowledgeFinished();
    onPartitionsLost(consumer, partitions);
  }

  @Override
  public void onPartitionsLost(Consumer<?, ?> consumer, Collection<TopicPartition> partitions) {
    partitions.forEach(offsets::remove);
  }
}
