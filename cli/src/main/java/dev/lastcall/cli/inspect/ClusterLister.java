package dev.lastcall.cli.inspect;

import dev.lastcall.cli.options.Output;
import dev.lastcall.core.pod.OwnerState;
import dev.lastcall.core.pod.Phase;
import dev.lastcall.core.pod.Pod;
import dev.lastcall.kube.Pause;
import dev.lastcall.kube.api.ApiClient;
import dev.lastcall.kube.api.ApiResource;
import dev.lastcall.kube.api.ApiResponse;
import dev.lastcall.kube.api.JsonFields;
import dev.lastcall.kube.read.Events;
import dev.lastcall.kube.read.OwnerEvent;
import dev.lastcall.kube.read.OwnerStatus;
import dev.lastcall.kube.read.OwnerType;
import dev.lastcall.kube.snapshot.LiveReader;
import dev.lastcall.kube.snapshot.OwnerResolver;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;

/**
 * Fills dumps from a cluster, with reads only. Anything but pods that is forbidden or not found is
 * skipped.
 */
final class ClusterLister {
  private static final int PROGRESS_EVERY = 1000;
  private static final ApiResource QUOTAS = ApiResource.of("v1", "resourcequotas");

  private final ApiClient api;
  private final List<ClusterDump> dumps;
  private final OwnerResolver owners;
  private int read;

  ClusterLister(ApiClient api, List<ClusterDump> dumps) {
    this.api = api;
    this.dumps = dumps;
    owners = new OwnerResolver(api);
  }

  /** Every pod that runs to completion, in one namespace or, if that is empty, in all. */
  void all(String namespace, Output output) {
    api.list(
        ApiResource.TASK_PODS,
        namespace,
        pod -> {
          add("Pod", pod);
          if (++read % PROGRESS_EVERY == 0) {
            output.progress("Read " + read + " pods...", false);
          }
        });
    output.progress("Read " + read + " pods that run to completion.", true);
    namespaces(namespace);
    if (anyPod(Events::matterFor)) {
      podEvents(ApiResource.POD_EVENTS, namespace);
    }
    ownerEvents(namespace);
    dumps.forEach(dump -> owners(dump, namespace));
  }

  /** The pods of one name, whatever their restart policy, and the Events of any pod that had it. */
  void named(String namespace, String name) {
    api.list(ApiResource.PODS.named(name), namespace, pod -> add("Pod", pod));
    eventsAbout(namespace, name);
    for (ClusterDump dump : dumps) {
      dump.pods().stream().map(Pod::namespace).distinct().forEach(this::namespaces);
      Set<String> tried = new HashSet<>();
      List<ClusterDump.Wanted> unread;
      do {
        unread =
            dump.unreadOwners().stream().filter(wanted -> tried.add(wanted.owner().uid())).toList();
        unread.forEach(wanted -> readOwner(dump, wanted));
      } while (!unread.isEmpty());
    }
    ownerEvents(namespace);
  }

  void eventsAbout(String namespace, String name) {
    podEvents(ApiResource.EVENTS.where("involvedObject.name=" + name), namespace);
  }

  void lastcallsEvents(String namespace) {
    list("Event", ApiResource.EVENTS.where("source=lastcall"), namespace);
  }

  void quotas(String namespace) {
    list("ResourceQuota", QUOTAS, namespace);
    if (dumps.stream().anyMatch(dump -> dump.quotas().any())) {
      list("Event", ApiResource.EVENTS.where("reason=FailedCreate"), namespace);
    }
  }

  /** Lists each kind of owner once, and then looks for those whose absence counts. */
  private void owners(ClusterDump dump, String namespace) {
    Set<OwnerType> listed = new HashSet<>();
    List<ClusterDump.Wanted> unread;
    int before;
    do {
      before = listed.size();
      unread = dump.unreadOwners();
      unread.stream()
          .map(ClusterDump.Wanted::type)
          .filter(listed::add)
          .forEach(type ->
              ifAllowed(() ->
                  api.list(
                      owners.resource(type),
                      namespace,
                      each -> dump.addOwner(JsonFields.metadata(each, "uid"), type.status(each)))));
    } while (listed.size() > before);
    unread.stream()
        .filter(wanted -> wanted.type().engine().abandonedIfGone())
        .forEach(wanted -> readOwner(dump, wanted));
  }

  private void readOwner(ClusterDump dump, ClusterDump.Wanted wanted) {
    OwnerStatus status =
        new LiveReader(api, owners, dump::namespace, dump::events)
            .owner(wanted.type(), wanted.pod(), wanted.owner());
    if (status.state() != OwnerState.UNKNOWN) {
      dump.addOwner(wanted.owner().uid(), status);
    }
  }

  private void ownerEvents(String namespace) {
    if (anyPod(pod -> pod.owner() != null && pod.phase() == Phase.PENDING)) {
      list("Event", OwnerEvent.ALL, namespace);
    }
  }

  private boolean anyPod(Predicate<Pod> test) {
    return dumps.stream().flatMap(dump -> dump.pods().stream()).anyMatch(test);
  }

  private void namespaces(String namespace) {
    if (namespace.isEmpty()) {
      list("Namespace", ApiResource.NAMESPACES, "");
    } else {
      for (String name : new HashSet<>(List.of(namespace, Pause.NAMESPACE))) {
        ifAllowed(() ->
            add(
                "Namespace",
                api.get(ApiResource.NAMESPACES.path("", name))
                    .orThrow("read the namespace " + name)));
      }
    }
  }

  private void podEvents(ApiResource events, String namespace) {
    if (list("Event", events, namespace)) {
      dumps.forEach(ClusterDump::sawEvents);
    }
  }

  private boolean list(String kind, ApiResource resource, String namespace) {
    return ifAllowed(() -> api.list(resource, namespace, each -> add(kind, each)));
  }

  /** Returns false if what it reads is forbidden or not found. */
  static boolean ifAllowed(Runnable reading) {
    try {
      reading.run();
      return true;
    } catch (ApiResponse.Failed e) {
      if (e.response().code() != 403 && e.response().code() != 404) {
        throw e;
      }
      return false;
    }
  }

  private void add(String kind, JsonNode object) {
    dumps.forEach(dump -> dump.add("v1", kind, object));
  }
}
