package dev.lastcall.actuator.step;

import com.google.common.util.concurrent.MoreExecutors;
import dev.lastcall.bus.Flusher;
import dev.lastcall.kube.api.ApiClient;
import dev.lastcall.kube.api.ApiResource;
import dev.lastcall.kube.api.ApiResponse;
import dev.lastcall.service.health.FailureLog;
import io.fabric8.kubernetes.api.model.Event;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Posts the Events that no step depends on: one at a time, and after a burst if it is short. */
public final class RoutineEvents implements AutoCloseable {
  private static final Duration MAX_WAIT = Duration.ofSeconds(30);
  private static final Duration RECHECK = Duration.ofMillis(100);

  private final ApiClient api;
  private final Flusher steps;
  private final Counter denials;
  private final ExecutorService thread =
      new ThreadPoolExecutor(
          1, 1, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>(10_000), (task, _) -> task.run());

  /** The flusher is that of the steps' records, and tells of a burst. */
  public RoutineEvents(ApiClient api, Flusher steps, MeterRegistry meters) {
    this.api = api;
    this.steps = steps;
    denials = meters.counter("lastcall.admission.denials");
  }

  void post(String namespace, Event event) {
    Instant latest = api.now().plus(MAX_WAIT);
    Thread caller = Thread.currentThread();
    thread.execute(() -> {
      // With the queue full, the caller posts its own, and must not wait.
      while (!Thread.currentThread().equals(caller)
          && !thread.isShutdown()
          && steps.inBurst()
          && api.now().isBefore(latest)) {
        LockSupport.parkNanos(RECHECK.toNanos());
      }
      send(namespace, event);
    });
  }

  private void send(String namespace, Event event) {
    ApiResponse response =
        api.write("POST", ApiResource.EVENTS.path(namespace), ApiClient.JSON, event);
    if (response.deniedByAdmission()) {
      denials.increment();
    }
    if (!response.ok() && !response.conflict()) {
      FailureLog.warn("An Event is lost.", new ApiResponse.Failed("post it", response));
    }
  }

  @Override
  public void close() {
    MoreExecutors.shutdownAndAwaitTermination(thread, Duration.ofSeconds(4));
  }
}
