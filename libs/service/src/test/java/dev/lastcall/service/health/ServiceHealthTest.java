package dev.lastcall.service.health;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lastcall.core.text.UserException;
import dev.lastcall.service.Service;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.scheduling.annotation.Scheduled;

class ServiceHealthTest {
  static class Tasks {
    final AtomicInteger failures = new AtomicInteger();
    final CountDownLatch end = new CountDownLatch(1);

    @Scheduled(fixedDelay = 10)
    void failing() {
      throw new UserException("Kafka is down, attempt " + failures.incrementAndGet());
    }

    @Scheduled(fixedDelay = 10)
    void blocked() throws InterruptedException {
      end.await();
    }
  }

  @Test
  void aTaskThatDoesNotReturnFailsLivenessAndOneThatKeepsThrowingDoesNot() {
    try (ConfigurableApplicationContext context =
        Service.start(
            List.of(Tasks.class, SimpleMeterRegistry.class),
            "test",
            0,
            _ -> {},
            "--spring.main.web-application-type=none")) {
      ServiceHealth health = context.getBean(ServiceHealth.class);
      Tasks tasks = context.getBean(Tasks.class);

      await().until(() -> tasks.failures.get() > 2);
      await()
          .untilAsserted(() ->
              assertThat(health.stuck(Instant.now().plus(ServiceHealth.STUCK_AFTER)))
                  .singleElement()
                  .asString()
                  .endsWith("blocked"));
      assertThat(health.stuck(Instant.now())).isEmpty();
      tasks.end.countDown();
    }
  }
}
