package dev.lastcall.actuator.gate;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import com.github.benmanes.caffeine.cache.Scheduler;
import dev.lastcall.core.pod.Pod;
import dev.lastcall.core.pod.PodEvent;
import dev.lastcall.kube.api.ApiClient;
import dev.lastcall.kube.api.ApiResource;
import dev.lastcall.kube.read.Events;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Lists pods' Events. To list one pod's, the API server reads all those of its namespace, so pods
 * that need theirs at the same time share one list of the namespace.
 */
final class EventLister {
  private static final Duration MAX_AGE = Duration.ofSeconds(30);

  /** If {@code shared}, the Events may be older than the call that returned them. */
  record Result(List<PodEvent> events, boolean shared) {}

  private record Listing(Instant begun, Map<String, List<PodEvent>> byPod) {
    List<PodEvent> of(Pod pod) {
      return byPod.getOrDefault(pod.uid(), List.of());
    }
  }

  private static final class NamespaceEvents {
    final Lock listing = new ReentrantLock();
    volatile Listing last = new Listing(Instant.MIN, Map.of());
  }

  private final ApiClient api;
  private final LoadingCache<String, NamespaceEvents> namespaces =
      Caffeine.newBuilder()
          .expireAfterAccess(MAX_AGE)
          .scheduler(Scheduler.systemScheduler())
          .build(_ -> new NamespaceEvents());

  EventLister(ApiClient api) {
    this.api = api;
  }

  /** The pod's Events as they are now. */
  List<PodEvent> current(Pod pod) {
    return list(ApiResource.EVENTS.where("involvedObject.uid=" + pod.uid()), pod).of(pod);
  }

  /** The pod's Events as they were at some time after {@code since}, by {@link ApiClient#now}. */
  Result since(Instant since, Pod pod) {
    Instant oldest = Collections.max(List.of(since, api.now().minus(MAX_AGE)));
    NamespaceEvents namespace = namespaces.get(pod.namespace());
    if (!namespace.last.begun().isAfter(oldest)) {
      boolean alone = namespace.listing.tryLock();
      if (!alone) {
        namespace.listing.lock();
      }
      try {
        if (alone) {
          return new Result(current(pod), false);
        } else if (!namespace.last.begun().isAfter(oldest)) {
          namespace.last = list(ApiResource.POD_EVENTS, pod);
        }
      } finally {
        namespace.listing.unlock();
      }
    }
    return new Result(namespace.last.of(pod), true);
  }

  private Listing list(ApiResource events, Pod pod) {
    Listing listing = new Listing(api.now(), new HashMap<>());
    api.list(
        events,
        pod.namespace(),
        json -> {
          Events.EventOfPod each = Events.read(json);
          if (each != null) {
            listing.byPod().computeIfAbsent(each.pod(), _ -> new ArrayList<>()).add(each.event());
          }
        });
    return listing;
  }
}
