package dev.lastcall.watcher;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.lastcall.core.pod.Owner;
import dev.lastcall.core.rules.Engine;
import dev.lastcall.core.text.UserException;
import dev.lastcall.kube.api.ApiClient;
import dev.lastcall.kube.api.InformerCache;
import dev.lastcall.kube.read.OwnerStatus;
import dev.lastcall.kube.read.OwnerType;
import dev.lastcall.kube.snapshot.OwnerResolver;
import dev.lastcall.service.health.FailureLog;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/**
 * The status of every owner of a kind that some pod has. A kind is watched from its first pod on,
 * so an engine that is not installed costs nothing, and one that is installed later is found.
 */
final class OwnerCache implements AutoCloseable {
  private final ApiClient api;
  private final OwnerResolver resolver;
  private final List<String> namespaces;
  private final Consumer<String> changed;
  private final Map<Engine.OwnerKind, InformerCache<OwnerStatus>> kinds = new ConcurrentHashMap<>();

  /**
   * A watch can lag or select by label, so an owner that it lacks is looked up before it counts as
   * gone.
   */
  private final Cache<String, AtomicBoolean> gone =
      Caffeine.newBuilder().expireAfterAccess(Duration.ofMinutes(10)).build();

  /** {@code changed} is given the UID of each owner whose status has changed. */
  OwnerCache(ApiClient api, List<String> namespaces, Consumer<String> changed) {
    this.api = api;
    this.namespaces = namespaces;
    this.changed = changed;
    resolver = new OwnerResolver(api);
  }

  InformerCache<OwnerStatus> watch(OwnerType type) {
    return kinds.computeIfAbsent(
        type.kind(),
        _ -> {
          InformerCache<OwnerStatus> cache =
              new InformerCache<>(
                  api,
                  type::status,
                  (uid, _, _) -> {
                    gone.invalidate(uid);
                    changed.accept(uid);
                  });
          cache.watch(() -> resolver.resource(type), namespaces);
          return cache;
        });
  }

  OwnerStatus status(OwnerType type, String namespace, Owner owner) {
    OwnerStatus watched = watch(type).get(owner.uid());
    if (watched != null) {
      return watched;
    }
    return type.engine().abandonedIfGone()
            && gone.get(owner.uid(), _ -> lookUp(type, namespace, owner)).get()
        ? type.missing()
        : OwnerStatus.UNKNOWN;
  }

  private AtomicBoolean lookUp(OwnerType type, String namespace, Owner owner) {
    AtomicBoolean answer = new AtomicBoolean();
    Thread.startVirtualThread(() -> {
      try {
        answer.set(resolver.isGone(type, namespace, owner));
        changed.accept(owner.uid());
      } catch (UserException e) {
        FailureLog.warn("Cannot tell whether an owner is gone.", e);
        gone.invalidate(owner.uid());
      }
    });
    return answer;
  }

  boolean synced() {
    return kinds.values().stream().allMatch(InformerCache::synced);
  }

  @Override
  public void close() {
    kinds.values().forEach(InformerCache::close);
  }
}
