package dev.lastcall.watcher;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.SetMultimap;
import dev.lastcall.core.pod.Condition;
import dev.lastcall.core.pod.Container;
import dev.lastcall.core.pod.Lists;
import dev.lastcall.core.pod.Namespace;
import dev.lastcall.core.pod.Owner;
import dev.lastcall.core.pod.Pod;
import dev.lastcall.core.pod.PodEvent;
import dev.lastcall.core.pod.Snapshot;
import dev.lastcall.core.rules.Mode;
import dev.lastcall.core.rules.Rules;
import dev.lastcall.core.stuck.OutageDetector;
import dev.lastcall.kube.api.ApiClient;
import dev.lastcall.kube.api.ApiResource;
import dev.lastcall.kube.api.InformerCache;
import dev.lastcall.kube.api.JsonFields;
import dev.lastcall.kube.read.Events;
import dev.lastcall.kube.read.OwnerEvent;
import dev.lastcall.kube.read.OwnerStatus;
import dev.lastcall.kube.read.OwnerType;
import dev.lastcall.kube.read.Pods;
import dev.lastcall.kube.snapshot.ClusterReader;
import dev.lastcall.kube.snapshot.SnapshotAssembler;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The trimmed copies of pods, Events, namespaces and owners that snapshots are made from. */
final class InformerReader implements ClusterReader, AutoCloseable {
  /** How long the start waits for a kind of owner, which may be absent or forbidden for good. */
  private static final Duration OWNER_TIMEOUT = Duration.ofSeconds(5);

  private record Named(String name, Namespace namespace) {}

  private final Rules rules;
  private final DirtyPods dirty;
  private final OutageDetector outages;
  private final InformerCache<Pod> pods;
  private final InformerCache<Events.EventOfPod> events;
  private final InformerCache<OwnerEvent> ownerEvents;
  private final InformerCache<Named> namespaces;
  private final OwnerCache owners;
  private final Map<String, Namespace> namespaceByName = new ConcurrentHashMap<>();

  private final SetMultimap<String, String> podsByNamespace = index();
  private final SetMultimap<String, String> podsByOwner = index();
  private final SetMultimap<String, String> ownersByPod = HashMultimap.create();
  private final Map<String, Instant> ownerEventTimes = new ConcurrentHashMap<>();
  private final SetMultimap<String, String> eventsByPod = index();
  private long listed = System.nanoTime();
  private volatile boolean synced;

  /** Each pod whose snapshot may be different now is added to {@code dirty}. */
  InformerReader(ApiClient api, Rules rules, OutageDetector outages, DirtyPods dirty) {

    this.rules = rules;
    this.outages = outages;
    this.dirty = dirty;
    pods =
        new InformerCache<>(
            api, pod -> inScope(pod) ? Pods.read(pod, rules) : null, this::podChanged);
    events =
        new InformerCache<>(
            api, event -> inScope(event) ? Events.read(event) : null, this::eventChanged);
    ownerEvents = new InformerCache<>(api, OwnerEvent::read, this::ownerEventChanged);
    namespaces =
        new InformerCache<>(
            api,
            each -> new Named(JsonFields.metadata(each, "name"), Pods.namespace(each, rules)),
            this::namespaceChanged);
    List<String> scope = rules.settings().namespaces();
    owners = new OwnerCache(api, scope, owner -> lookUp(podsByOwner, owner).forEach(dirty::add));
    namespaces.watchNamespaces(scope);
    pods.watch(() -> ApiResource.TASK_PODS, scope);
    events.watch(() -> ApiResource.POD_EVENTS, scope);
    ownerEvents.watch(() -> OwnerEvent.ALL, scope);
  }

  private static SetMultimap<String, String> index() {
    return Multimaps.synchronizedSetMultimap(HashMultimap.create());
  }

  /** Returns a copy, since the watches change the index. */
  private static List<String> lookUp(SetMultimap<String, String> index, String key) {
    return List.copyOf(index.get(key));
  }

  private boolean inScope(JsonNode object) {
    return rules.settings().covers(JsonFields.metadata(object, "namespace"));
  }

  /** Whether objects were trimmed as these rules would trim them. */
  boolean trimsLike(Rules other) {
    return other.version().equals(rules.version()) || trimming(other).equals(trimming(rules));
  }

  private static String trimming(Rules rules) {
    return List.of(
            rules.signs(),
            rules.sidecars(),
            rules.markers(),
            rules.engines(),
            rules.readsNamespaceLabels(),
            new TreeSet<>(rules.annotations()),
            new TreeSet<>(rules.annotationKeys()))
        .toString();
  }

  private void podChanged(String uid, @Nullable Pod before, @Nullable Pod after) {

    if (after == null) {
      podsByNamespace.remove(requireNonNull(before).namespace(), uid);
    } else {
      podsByNamespace.put(after.namespace(), uid);
      OwnerType.of(after, rules).ifPresent(owners::watch);
    }
    if (before != null && after != null && callsForAStep(before, after)) {
      dirty.addUrgent(uid);
    } else {
      dirty.add(uid);
    }
  }

  /**
   * A container that is quick may never have been seen to run, and one that is to be restarted
   * waits.
   */
  private static boolean containerExited(Pod before, Pod after) {
    for (int i = 0; i < Math.min(before.containers().size(), after.containers().size()); i++) {
      Container now = after.containers().get(i);
      if (now.kind() == Container.Kind.ORDINARY
          && !now.state().running()
          && now.state().status() != before.containers().get(i).state().status()) {
        return true;
      }
    }
    return false;
  }

  private static int refusals(Pod pod) {
    return Lists.filter(pod.conditions(), each -> each.reason().equals(Condition.REFUSED)).size();
  }

  private static boolean callsForAStep(Pod before, Pod after) {
    boolean kubeletFinishesIt =
        Lists.all(after.containers(), each -> each.state().terminated() && !each.state().failed());
    return after.active()
        && !kubeletFinishesIt
        && (containerExited(before, after) || refusals(after) > refusals(before));
  }

  private void eventChanged(
      String uid, Events.@Nullable EventOfPod before, Events.@Nullable EventOfPod after) {
    String pod = requireNonNullElse(after, before).pod();
    if (after == null) {
      eventsByPod.remove(pod, uid);
    } else {
      eventsByPod.put(pod, uid);
      outages.add(after.event());
    }
    if (pods.get(pod) != null) {
      dirty.add(pod);
    }
  }

  private void ownerEventChanged(
      String uid, @Nullable OwnerEvent before, @Nullable OwnerEvent after) {
    OwnerEvent event = requireNonNullElse(after, before);
    if (after == null) {
      ownerEventTimes.remove(event.key(), event.at());
    } else {
      ownerEventTimes.put(event.key(), event.at());
    }
    lookUp(podsByOwner, event.ownerUid()).forEach(dirty::add);
  }

  private void namespaceChanged(String uid, @Nullable Named before, @Nullable Named after) {
    String name = requireNonNullElse(after, before).name();
    if (after != null) {
      namespaceByName.put(name, after.namespace());
    } else if (namespaces.all().values().stream().noneMatch(other -> other.name().equals(name))) {
      namespaceByName.remove(name);
    }
    lookUp(podsByNamespace, name).forEach(dirty::add);
  }

  /** Once true, it stays so. To be called again and again from one thread. */
  boolean sync() {
    if (!synced) {
      if (!pods.synced() || !events.synced() || !ownerEvents.synced() || !namespaces.synced()) {
        listed = System.nanoTime();
      } else {
        synced = owners.synced() || System.nanoTime() - listed > OWNER_TIMEOUT.toNanos();
      }
    }
    return synced;
  }

  boolean synced() {
    return synced;
  }

  Set<String> uids() {
    return pods.all().keySet();
  }

  /**
   * Empty once the pod is gone, and while its namespace's mode is not known. To be called from one
   * thread.
   */
  Optional<Snapshot> snapshot(String uid) {
    ownersByPod.removeAll(uid).forEach(owner -> podsByOwner.remove(owner, uid));
    Pod pod = pods.get(uid);
    if (pod != null && pod.owner() != null) {
      dependsOn(pod, pod.owner());
    }
    return pod == null || !namespaceByName.containsKey(pod.namespace())
        ? Optional.empty()
        : Optional.of(SnapshotAssembler.assemble(pod, this, rules));
  }

  /** One that has just been deleted counts as off. */
  @Override
  public Namespace namespace(String name) {
    return namespaceByName.getOrDefault(
        name, new Namespace(Mode.OFF.toString(), Map.of(), Map.of()));
  }

  @Override
  public OwnerStatus owner(OwnerType type, Pod pod, Owner owner) {
    dependsOn(pod, owner);
    return owners.status(type, pod.namespace(), owner);
  }

  /** Comes before the owner is read, so that no change is missed. */
  private void dependsOn(Pod pod, Owner owner) {
    ownersByPod.put(pod.uid(), owner.uid());
    podsByOwner.put(owner.uid(), pod.uid());
  }

  @Override
  public Optional<Instant> ownerEvent(String namespace, String name) {
    return Optional.ofNullable(ownerEventTimes.get(OwnerEvent.key(namespace, name)));
  }

  @Override
  public Collection<PodEvent> events(Pod pod) {
    return lookUp(eventsByPod, pod.uid()).stream()
        .flatMap(event -> Stream.ofNullable(events.get(event)))
        .map(Events.EventOfPod::event)
        .toList();
  }

  @Override
  public void close() {
    pods.close();
    events.close();
    ownerEvents.close();
    namespaces.close();
    owners.close();
  }
}
