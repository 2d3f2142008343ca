package dev.lastcall.bus;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.common.Uuid;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.Lifecycle;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.scheduling.annotation.Scheduled;

/**
 * Starts a service's consumers once the topics exist, and again when one has failed. New topic IDs
 * mean that Kafka has lost its data and that every offset is meaningless, so all clients are then
 * restarted.
 */
public final class KafkaSupervisor {
  private static final Logger log = LoggerFactory.getLogger(KafkaSupervisor.class);
  private static final Duration INTERVAL = Duration.ofSeconds(3);

  private final Topics topics;
  private final Runnable resetProducer;
  private final Map<Lifecycle, Runnable> consumers = new ConcurrentHashMap<>();
  private List<Uuid> ids = List.of();
  private long nextCheck = System.nanoTime();
  private volatile boolean up;
  private volatile boolean closed;

  KafkaSupervisor(Topics topics, Runnable resetProducer) {
    this.topics = topics;
    this.resetProducer = resetProducer;
  }

  public <T extends Lifecycle> T supervise(T consumer) {
    return supervise(consumer, () -> {});
  }

  public <T extends Lifecycle> T supervise(T consumer, Runnable beforeStart) {
    consumers.put(consumer, beforeStart);
    return consumer;
  }

  @EventListener(ContextClosedEvent.class)
  void contextClosed() {
    closed = true;
  }

  @Scheduled(fixedDelay = 200)
  void check() {
    if (System.nanoTime() - nextCheck < 0) {
      return;
    }
    List<Uuid> found = List.of();
    try {
      nextCheck = System.nanoTime() + Duration.ofSeconds(1).toNanos();
      found = topics.ensure();
      nextCheck = System.nanoTime() + (found.isEmpty() ? 0 : INTERVAL.toNanos());
      if (!found.isEmpty() && !found.equals(ids)) {
        up = false;
        if (!ids.isEmpty()) {
          log.warn("Kafka's topics are new. Starting afresh from the state of the cluster");
          consumers.keySet().forEach(Lifecycle::stop);
          resetProducer.run();
        }
        topics.repairConfiguration();
        ids = found;
      }
    } finally {
      up = !found.isEmpty();
    }
    consumers.forEach((consumer, beforeStart) -> {
      if (up && !closed && !consumer.isRunning()) {
        beforeStart.run();
        consumer.start();
      }
    });
  }

  /** The broker answers and the topics exist. */
  public boolean up() {
    return up;
  }
}
