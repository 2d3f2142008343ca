package dev.lastcall.bus;

import dev.lastcall.core.text.UserException;
import dev.lastcall.service.health.Meters;
import dev.lastcall.service.health.ReadinessCheck;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.kafka.KafkaException;
import org.springframework.kafka.core.DefaultKafkaProducerFactory;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.core.MicrometerProducerListener;
import org.springframework.kafka.core.ProducerFactory;

/** A service's link to Kafka. */
@Configuration(proxyBeanMethods = false)
@Import({KafkaClients.class, Topics.class, FailedWrites.class})
public class KafkaConfiguration {
  @Bean
  DefaultKafkaProducerFactory<String, byte[]> producerFactory(
      KafkaClients kafka, FailedWrites failed, MeterRegistry meters) {
    Map<String, Object> configuration = kafka.configuration(failed.producerDefaults());
    configuration.putIfAbsent(ProducerConfig.MAX_BLOCK_MS_CONFIG, 10_000);
    var factory =
        new DefaultKafkaProducerFactory<>(
            configuration, new StringSerializer(), new ByteArraySerializer());
    factory.setPhysicalCloseTimeout(2);
    factory.addListener(new MicrometerProducerListener<>(meters));
    return factory;
  }

  @Bean
  KafkaSupervisor kafkaSupervisor(
      Topics topics, ProducerFactory<String, byte[]> producers, FailedWrites failed) {
    return new KafkaSupervisor(
        topics,
        () -> {
          producers.reset();
          failed.clear();
        });
  }

  @Bean
  KafkaTemplate<String, byte[]> kafkaTemplate(ProducerFactory<String, byte[]> producers) {
    var template = new KafkaTemplate<>(producers);
    // A timer for each send would cost more than the send.
    template.setMicrometerEnabled(false);
    return template;
  }

  @Bean
  RecordPublisher recordPublisher(
      KafkaClients kafka, KafkaTemplate<String, byte[]> template, KafkaSupervisor supervisor) {
    return (topic, key, value) -> {
      try {
        return supervisor.up()
            ? template.send(new ProducerRecord<>(kafka.topic(topic), key, value))
            : CompletableFuture.failedFuture(new UserException("Kafka is down."));
      } catch (RuntimeException e) {
        // Spring's exception is about one record. After a refused login or ACL, an idempotent
        // producer throws Kafka's own for every later send.
        if (!(e instanceof KafkaException)) {
          template.getProducerFactory().reset();
        }
        return CompletableFuture.failedFuture(e);
      }
    };
  }

  @Bean
  ReadinessCheck kafkaReady(KafkaSupervisor supervisor, FailedWrites failed, MeterRegistry meters) {
    ReadinessCheck check = new ReadinessCheck("kafka", () -> supervisor.up() && failed.none());
    Meters.flag(meters, "lastcall.kafka.up", check.passes());
    return check;
  }
}
