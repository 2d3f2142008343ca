package dev.lastcall.bus;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.lastcall.service.health.FailureLog;
import java.time.Duration;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.jspecify.annotations.Nullable;

/** The topics whose latest write failed, such as for a missing ACL or too few replicas. */
public final class FailedWrites {
  private static final String KEY = FailedWrites.class.getName();

  /** A write that still matters is tried again well within this. */
  private final Cache<String, Boolean> topics =
      Caffeine.newBuilder().expireAfterWrite(Duration.ofMinutes(3)).build();

  /** The defaults of every producer, which make it report here. */
  public Map<String, Object> producerDefaults() {
    return Map.of(
        ProducerConfig.INTERCEPTOR_CLASSES_CONFIG,
        Interceptor.class.getName(),
        KEY,
        this,
        // With unlimited retries, the broker's reason is lost in a timeout two minutes later.
        ProducerConfig.RETRIES_CONFIG,
        8,
        ProducerConfig.LINGER_MS_CONFIG,
        Flusher.LINGER.toMillis(),
        ProducerConfig.MAX_IN_FLIGHT_REQUESTS_PER_CONNECTION,
        1,
        ProducerConfig.BATCH_SIZE_CONFIG,
        64 << 10,
        ProducerConfig.BUFFER_MEMORY_CONFIG,
        8 << 20);
  }

  boolean none() {
    return !topics.asMap().containsValue(true);
  }

  void clear() {
    topics.invalidateAll();
  }

  /** An interceptor sees the writes of Kafka Streams too. Kafka creates it by its class name. */
  public static final class Interceptor implements ProducerInterceptor<Object, Object> {
    private FailedWrites failed = new FailedWrites();

    @Override
    public void configure(Map<String, ?> configuration) {
      failed = (FailedWrites) requireNonNull(configuration.get(KEY));
    }

    @Override
    public ProducerRecord<Object, Object> onSend(ProducerRecord<Object, Object> record) {
      return record;
    }

    @Override
    public void onAcknowledgement(RecordMetadata metadata, @Nullable Exception failure) {
      if (failure == null) {
        failed.topics.invalidate(metadata.topic());
        return;
      }
      FailureLog.warn("Cannot write to the topic " + metadata.topic() + ".", failure);
      // That is the fault of one record.
      if (!(failure instanceof RecordTooLargeException)) {
        failed.topics.put(metadata.topic(), true);
      }
    }

    @Override
    public void close() {}
  }
}
