package dev.lastcall.actuator.gate;

import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.AsyncLoadingCache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.lastcall.core.pod.Namespace;
import dev.lastcall.core.rules.Rules;
import dev.lastcall.core.text.UserException;
import dev.lastcall.kube.Latch;
import dev.lastcall.kube.Pause;
import dev.lastcall.kube.api.ApiClient;
import dev.lastcall.kube.api.ApiResource;
import dev.lastcall.kube.api.ApiResponse;
import dev.lastcall.kube.api.InformerCache;
import dev.lastcall.kube.api.JsonFields;
import dev.lastcall.kube.read.Pods;
import dev.lastcall.service.health.Meters;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;

/**
 * What the gate needs besides the pod: namespaces, the pause, the latch and nodes. A watch can fall
 * silent, so a namespace's mode and the pause are read from the API server, at most once a second.
 */
public final class ClusterState implements AutoCloseable {
  /** An API server takes about a second to start enforcing a policy that it has stored. */
  private static final Duration LATCH_SETTLES = Duration.ofSeconds(2);

  private final ApiClient api;
  private final InstantSource clock;
  private final AsyncLoadingCache<String, ApiResponse> namespaces;
  private final InformerCache<String> paused;
  private final InformerCache<Instant> latch;
  private volatile boolean shuttingDown;

  public ClusterState(
      ApiClient api, Supplier<Rules> rules, InstantSource clock, MeterRegistry meters) {
    this.api = api;
    this.clock = clock;
    // As a list of one, which needs no right that a watch does not.
    namespaces =
        Caffeine.newBuilder()
            .expireAfterWrite(Duration.ofSeconds(1))
            .ticker(() -> api.now().toEpochMilli() * 1_000_000)
            .executor(Thread::startVirtualThread)
            .buildAsync((String name) -> api.get(ApiResource.NAMESPACES.named(name).page("", "")));
    paused =
        new InformerCache<>(
            api,
            namespace -> Pause.of(namespace).orElse(null),
            (_, _, _) -> namespaces.asMap().remove(Pause.NAMESPACE));
    paused.watchNamespaces(List.of(Pause.NAMESPACE));
    latch =
        new InformerCache<>(
            api,
            each ->
                Latch.enforces(each)
                    ? JsonFields.time(each.path("metadata"), "creationTimestamp")
                    : null,
            (_, _, _) -> {});
    if (rules.get().settings().concludes()) {
      Latch.OBJECTS.forEach(object -> latch.watch(() -> object, List.of()));
    }
    Meters.flag(meters, "lastcall.paused", this::seemsPaused);
    Meters.flag(meters, "lastcall.latch.installed", this::latched);
  }

  /**
   * Starts the reads that a step in this namespace needs, so that they run beside that of its pod.
   */
  void prefetch(String namespace) {
    var _ = namespaces.get(namespace);
    var _ = namespaces.get(Pause.NAMESPACE);
  }

  private JsonNode read(String name) {
    JsonNode namespace =
        namespaces.get(name).join().orThrow("read the namespace " + name).path("items").path(0);
    if (namespace.isMissingNode()) {
      throw new UserException("The namespace " + name + " was not found.");
    }
    return namespace;
  }

  Namespace namespace(String name, Rules rules) {
    return Pods.namespace(read(name), rules);
  }

  Optional<String> pause() {
    return Pause.of(read(Pause.NAMESPACE));
  }

  /** As the watch last showed it, which costs no request. */
  boolean seemsPaused() {
    return watchedPause().isPresent();
  }

  public Optional<String> watchedPause() {
    return paused.all().values().stream().findAny();
  }

  /** Empty for a node that is not ready, or is gone. */
  Optional<Instant> readySince(String node) {
    ApiResponse response = api.get(ApiResource.NODES.path("", node));
    if (response.notFound()) {
      return Optional.empty();
    }
    return JsonFields.ready(response.orThrow("read the node"))
        .map(ready ->
            requireNonNullElse(JsonFields.time(ready, "lastTransitionTime"), Instant.EPOCH));
  }

  /** The API server has been reached. */
  public boolean synced() {
    return paused.synced();
  }

  public boolean latched() {
    Instant settled = clock.instant().minus(LATCH_SETTLES);
    return latch.all().values().stream().filter(created -> created.isBefore(settled)).count()
        == Latch.OBJECTS.size();
  }

  /** From now on, no step is taken for a pod that has had none. */
  public void beginShutdown() {
    shuttingDown = true;
  }

  boolean shuttingDown() {
    return shuttingDown;
  }

  @Override
  public void close() {
    paused.close();
    latch.close();
  }
}
