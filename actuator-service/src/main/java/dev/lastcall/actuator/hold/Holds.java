package dev.lastcall.actuator.hold;

import dev.lastcall.core.pod.Names;
import dev.lastcall.core.pod.Pod;
import dev.lastcall.core.rules.Reason;
import dev.lastcall.core.rules.Rules;
import dev.lastcall.core.rules.Settings;
import dev.lastcall.core.text.Text;
import dev.lastcall.kube.api.ApiClient;
import dev.lastcall.kube.api.ApiResource;
import dev.lastcall.kube.api.ApiResponse;
import dev.lastcall.kube.api.InformerCache;
import dev.lastcall.kube.api.JsonFields;
import dev.lastcall.kube.read.Pods;
import dev.lastcall.service.health.Meters;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.annotation.Scheduled;
import tools.jackson.databind.JsonNode;

/**
 * Keeps a concluded pod's room from schedulers until its kubelet has let go of it. Every actuator
 * sweeps every placeholder, so none depends on Kafka or on the actuator that made it.
 */
public final class Holds implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Holds.class);

  /** The least time between two requests for one hold. */
  private static final Duration RETRY = Duration.ofSeconds(2);

  /** One hold, and the state of the requests for it. */
  private static final class Entry {
    final Hold hold;
    final AtomicBoolean busy = new AtomicBoolean();
    volatile Instant notBefore = Instant.MIN;

    /** What a read last showed, for a pod that the watch of concluded pods does not have. */
    volatile Hold.@Nullable PodState read;

    Entry(Hold hold) {
      this.hold = hold;
    }
  }

  private final ApiClient api;
  private final Placeholders placeholders;
  private final Supplier<Rules> rules;
  private final BiConsumer<Placeholder, Reason> released;
  private final boolean required;
  private final InstantSource clock;
  private final Counter late;
  private final Map<String, Entry> entries = new ConcurrentHashMap<>();
  private final InformerCache<Placeholder> existing;
  private final InformerCache<Hold.PodState> concluded;

  /** {@code released} is told of each placeholder that this actuator deleted, and why. */
  public Holds(
      ApiClient api,
      Placeholders placeholders,
      Supplier<Rules> rules,
      boolean required,
      BiConsumer<Placeholder, Reason> released,
      InstantSource clock,
      MeterRegistry meters) {
    this.required = required;
    this.clock = clock;
    this.api = api;
    this.placeholders = placeholders;
    this.rules = rules;
    this.released = released;
    existing =
        new InformerCache<>(
            api, Placeholder::read, (uid, _, after) -> placeholderChanged(uid, after));
    concluded = new InformerCache<>(api, this::state, (_, _, _) -> {});
    late = meters.counter("lastcall.late.conclusions");
    Meters.gauge(
        meters,
        "lastcall.held.nodes",
        () -> all().stream().map(Placeholder::node).distinct().count());
    Meters.gauge(meters, "lastcall.oldest.hold.seconds", this::oldestSeconds);
  }

  private Hold.PodState state(JsonNode pod) {
    return Hold.PodState.of(Pods.read(pod, rules.get()));
  }

  /** A placeholder for a pod that is out of scope is another installation's. */
  private void placeholderChanged(String uid, @Nullable Placeholder placeholder) {
    if (placeholder == null) {
      entries.remove(uid);
    } else if (rules.get().settings().covers(placeholder.podNamespace())) {
      entries.putIfAbsent(uid, new Entry(new Hold(placeholder, api.now())));
    }
  }

  public void start() {
    Settings settings = rules.get().settings();
    if (settings.concludes()) {
      Thread.startVirtualThread(placeholders::prepareNamespace);
      existing.watch(() -> Placeholder.ALL, List.of(placeholders.namespace()));
      concluded.watch(() -> ApiResource.PODS.labelled(Names.CONCLUDED), settings.namespaces());
    } else {
      Thread.startVirtualThread(this::reportLeftovers);
    }
  }

  public Claim claim() {
    return new Claim();
  }

  /** The placeholder of one step. Closing it deletes the placeholder, unless it was kept. */
  public final class Claim implements AutoCloseable {
    /** The sweeper deletes a placeholder that stays unused, so an older one is replaced. */
    private static final Duration REUSE = Duration.ofSeconds(15);

    private @Nullable Placeholder placeholder;
    private Instant reusableUntil = Instant.MIN;

    /** Returns why there is no placeholder, if one is required and cannot be created. */
    public Optional<String> acquire(JsonNode json, Pod pod, Consumer<String> calls) {
      if (pod.node().isEmpty() || api.now().isBefore(reusableUntil)) {
        return Optional.empty();
      }
      close();
      try {
        reusableUntil = api.now().plus(REUSE);
        placeholder = placeholders.create(json, pod);
        calls.accept("hold node " + placeholder.node() + " with the pod " + placeholder.name());
        return Optional.empty();
      } catch (ApiResponse.Failed e) {
        return Optional.ofNullable(e.getMessage()).filter(_ -> required);
      }
    }

    /** The final phase was, or may have been, written. The sweeper ends the hold. */
    public void keep() {
      placeholder = null;
    }

    @Override
    public void close() {
      if (placeholder != null) {
        release(placeholder, Hold.ReleaseReason.UNUSED);
        placeholder = null;
      }
    }
  }

  /** The placeholders that this actuator would release. */
  public List<Placeholder> all() {
    return entries.values().stream().map(entry -> entry.hold.placeholder()).toList();
  }

  @Scheduled(fixedDelay = 100)
  void sweep() {
    Instant now = api.now();
    for (Entry entry : entries.values()) {
      Placeholder placeholder = entry.hold.placeholder();
      Hold.PodState watched = concluded.get(placeholder.podUid());
      Hold.PodState state = watched != null ? watched : entry.read;
      Optional<Hold.ReleaseReason> over =
          state == null ? Optional.empty() : entry.hold.over(state, now);
      if (over.isPresent()) {
        request(entry, () -> release(placeholder, over.get()));
      } else if (watched == null
          && state != Hold.PodState.GONE
          && entry.hold.age(now).compareTo(RETRY) > 0) {
        request(entry, () -> read(entry));
      }
    }
  }

  private void request(Entry entry, Runnable call) {
    if (api.now().isAfter(entry.notBefore) && entry.busy.compareAndSet(false, true)) {
      Thread.startVirtualThread(() -> {
        try {
          call.run();
        } finally {
          entry.notBefore = api.now().plus(RETRY);
          entry.busy.set(false);
        }
      });
    }
  }

  private void read(Entry entry) {
    Placeholder placeholder = entry.hold.placeholder();
    ApiResponse response =
        api.get(ApiResource.PODS.path(placeholder.podNamespace(), placeholder.pod()));
    if (response.ok() && JsonFields.metadata(response.body(), "uid").equals(placeholder.podUid())) {
      entry.read = state(response.body());
    } else {
      entry.read = response.ok() || response.notFound() ? Hold.PodState.GONE : null;
    }
  }

  private void release(Placeholder placeholder, Hold.ReleaseReason reason) {
    ApiResponse response = placeholder.delete(api, placeholders.namespace());
    if (response.ok()) {
      if (reason == Hold.ReleaseReason.LATE) {
        late.increment();
      }
      released.accept(placeholder, reason);
    } else if (response.refused()) {
      log.warn(
          "The placeholder pod {} cannot be deleted: {}",
          placeholder.name(),
          Text.printable(response.problem()));
    }
  }

  private double oldestSeconds() {
    return existing.all().values().stream()
        .mapToLong(each -> Duration.between(each.created(), clock.instant()).toSeconds())
        .max()
        .orElse(0);
  }

  /**
   * For an actuator that may not delete placeholders, and so cannot end what an earlier one left.
   */
  private void reportLeftovers() {
    if (!api.get(Placeholder.ALL.page(placeholders.namespace(), ""))
        .body()
        .path("items")
        .isEmpty()) {
      log.warn(
          "There are placeholder pods, and these settings keep this actuator from deleting them. If"
              + " no other does, run: lastcall release-holds");
    }
  }

  @Override
  public void close() {

    existing.close();
    concluded.close();
  }
}
