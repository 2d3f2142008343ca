package dev.lastcall.kube.snapshot;

import dev.lastcall.core.pod.Namespace;
import dev.lastcall.core.pod.Owner;
import dev.lastcall.core.pod.Pod;
import dev.lastcall.core.pod.PodEvent;
import dev.lastcall.kube.api.ApiClient;
import dev.lastcall.kube.api.ApiResource;
import dev.lastcall.kube.api.ApiResponse;
import dev.lastcall.kube.api.JsonFields;
import dev.lastcall.kube.read.OwnerEvent;
import dev.lastcall.kube.read.OwnerStatus;
import dev.lastcall.kube.read.OwnerType;
import java.time.Instant;
import java.util.Collection;
import java.util.Optional;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;

/**
 * Reads the objects around one pod from the API server. A failed read throws {@link
 * ApiResponse.Failed}.
 */
public final class LiveReader implements ClusterReader {
  private final ApiClient api;
  private final OwnerResolver owners;
  private final Function<String, Namespace> namespaces;
  private final Function<Pod, Collection<PodEvent>> events;
  private Optional<String> ownerForbidden = Optional.empty();

  public LiveReader(
      ApiClient api,
      OwnerResolver owners,
      Function<String, Namespace> namespaces,
      Function<Pod, Collection<PodEvent>> events) {
    this.api = api;
    this.owners = owners;
    this.namespaces = namespaces;
    this.events = events;
  }

  @Override
  public Namespace namespace(String name) {
    return namespaces.apply(name);
  }

  /** An owner that may not be read is unknown, as it is to the watcher. */
  @Override
  public OwnerStatus owner(OwnerType type, Pod pod, Owner owner) {
    try {
      ApiResponse response = api.get(owners.resource(type).path(pod.namespace(), owner.name()));
      return response.notFound()
              || !JsonFields.metadata(response.orThrow("read the owner " + owner), "uid")
                  .equals(owner.uid())
          ? type.missing()
          : type.status(response.body());
    } catch (ApiResponse.Failed e) {
      if (e.response().code() == 403) {
        ownerForbidden = Optional.ofNullable(e.getMessage());
      } else if (!e.response().notFound()) {
        throw e;
      }
      return OwnerStatus.UNKNOWN;
    }
  }

  @Override
  public Optional<Instant> ownerEvent(String namespace, String name) {
    JsonNode list =
        api.get(ApiResource.EVENTS.named(name).page(namespace, "")).orThrow("list events");
    return Optional.ofNullable(OwnerEvent.read(list.path("items").path(0))).map(OwnerEvent::at);
  }

  /** The API server's refusal to show the owner, if it refused. */
  public Optional<String> ownerForbidden() {
    return ownerForbidden;
  }

  @Override
  public Collection<PodEvent> events(Pod pod) {
    return events.apply(pod);
  }
}
