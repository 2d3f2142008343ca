package dev.lastcall.service.health;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.RemovalCause;
import dev.lastcall.core.pod.Requests;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.time.Duration;
import java.time.InstantSource;
import org.jspecify.annotations.Nullable;

/**
 * A counter with a namespace among its labels. Namespaces come and go, so a series that stays idle
 * for a day is removed.
 */
public final class NamespaceCounter {
  private final MeterRegistry meters;
  private final String name;
  private final Cache<Tags, Counter> series;

  public NamespaceCounter(MeterRegistry meters, String name, InstantSource clock) {
    this.meters = meters;
    this.name = name;
    series =
        Caffeine.newBuilder()
            .maximumSize(6000)
            .expireAfterAccess(Duration.ofDays(1))
            .ticker(() -> clock.millis() * 1_000_000)
            .executor(Runnable::run)
            .evictionListener((@Nullable Tags _, @Nullable Counter counter, RemovalCause _) ->
                meters.remove(requireNonNull(counter)))
            .build();
  }

  public void add(String namespace, Tags more, double amount) {
    series
        .get(more.and("namespace", namespace), tags -> meters.counter(name, tags))
        .increment(amount);
  }

  /** Adds to one series for each resource. */
  public void add(String namespace, Tags more, Requests requests) {
    requests
        .byResource()
        .forEach((resource, amount) -> add(namespace, more.and("resource", resource), amount));
  }
}
