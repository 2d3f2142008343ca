package dev.lastcall.policy;

import java.util.Map;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.streams.processor.internals.DefaultKafkaClientSupplier;

/** Kafka Streams' usual clients, whose producer can be flushed from outside. */
final class StreamsClients extends DefaultKafkaClientSupplier {
  private volatile Runnable flush = () -> {};

  @Override
  public Producer<byte[], byte[]> getProducer(Map<String, Object> configuration) {
    Producer<byte[], byte[]> producer = super.getProducer(configuration);
    flush = producer::flush;
    return producer;
  }

  /** There is one stream thread, and so one producer at a time. */
  void flush() {
    flush.run();
  }
}
