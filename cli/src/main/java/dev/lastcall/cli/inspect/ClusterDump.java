package dev.lastcall.cli.inspect;

import static java.util.Objects.requireNonNull;

import dev.lastcall.core.pod.Container;
import dev.lastcall.core.pod.Namespace;
import dev.lastcall.core.pod.Owner;
import dev.lastcall.core.pod.Pod;
import dev.lastcall.core.pod.PodEvent;
import dev.lastcall.core.pod.Snapshot;
import dev.lastcall.core.rules.Rules;
import dev.lastcall.core.stuck.OutageDetector;
import dev.lastcall.core.stuck.WaitingCondition;
import dev.lastcall.kube.Pause;
import dev.lastcall.kube.api.JsonFields;
import dev.lastcall.kube.installation.Heartbeat;
import dev.lastcall.kube.installation.Installation;
import dev.lastcall.kube.read.Events;
import dev.lastcall.kube.read.OwnerEvent;
import dev.lastcall.kube.read.OwnerStatus;
import dev.lastcall.kube.read.OwnerType;
import dev.lastcall.kube.read.Pods;
import dev.lastcall.kube.snapshot.ClusterReader;
import dev.lastcall.kube.snapshot.SnapshotAssembler;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Pods with their Events, namespaces and owners, read from a file or a cluster. Only the fields
 * that the commands need are kept.
 */
final class ClusterDump implements ClusterReader {
  /** An owner that a pod's verdict depends on. */
  record Wanted(OwnerType type, Pod pod, Owner owner) {}

  /** References can form a circle. */
  private static final int MAX_OWNERS = 5;

  private final Basis basis;
  private final Rules rules;
  private final OutageDetector outages;
  private final Map<String, Pod> pods = new LinkedHashMap<>();
  private final Map<String, List<PodEvent>> events = new HashMap<>();
  private final Map<String, Instant> ownerEvents = new HashMap<>();
  private final Map<String, Namespace> namespaces = new HashMap<>();
  private final Map<String, OwnerStatus> owners = new HashMap<>();
  private final Map<String, Wanted> unread = new HashMap<>();
  private final History history = new History();
  private final Quotas quotas = new Quotas();
  private Optional<String> pause;
  private boolean hasEvents;

  ClusterDump(Basis basis) {
    this.basis = basis;
    rules = basis.rules();
    outages = new OutageDetector(basis.outageOwners());
    pause = basis.installation().map(Installation::heartbeat).map(Heartbeat::pause);
  }

  Rules rules() {
    return rules;
  }

  History history() {
    return history;
  }

  Quotas quotas() {
    return quotas;
  }

  /** The type is passed separately, because the items of an API list have no apiVersion or kind. */
  void add(String apiVersion, String kind, JsonNode object) {
    OwnerType.ofObject(apiVersion, kind, rules)
        .ifPresent(type -> addOwner(JsonFields.metadata(object, "uid"), type.status(object)));
    switch (kind) {
      case "Pod" -> {
        Pod pod = Pods.read(object, rules);
        pods.put(pod.namespace() + "/" + pod.name() + "/" + pod.uid(), pod);
        quotas.addPod(pod, object);
      }
      case "Namespace" -> {
        String name = JsonFields.metadata(object, "name");
        namespaces.put(name, Pods.namespace(object, rules));
        pause = name.equals(Pause.NAMESPACE) ? Pause.of(object) : pause;
      }
      case "Event" -> addEvent(object);
      case "ResourceQuota" -> quotas.add(object);
      default -> {}
    }
  }

  void addOwner(String uid, OwnerStatus status) {
    owners.put(uid, status);
  }

  private void addEvent(JsonNode event) {
    Events.EventOfPod each = Events.read(event);
    if (each != null) {
      events.computeIfAbsent(each.pod(), _ -> new ArrayList<>()).add(each.event());
      outages.add(each.event());
    }
    Optional.ofNullable(OwnerEvent.read(event))
        .ifPresent(found -> ownerEvents.put(found.key(), found.at()));
    history.add(event);
    quotas.addEvent(event);
  }

  void sawEvents() {
    hasEvents = true;
  }

  Collection<Pod> pods() {
    return pods.values();
  }

  /** The owners that have not been read. Reading one can show that its own owner is needed too. */
  List<Wanted> unreadOwners() {
    unread.clear();
    pods.values().stream()
        .filter(pod -> pod.owner() != null)
        .forEach(pod -> SnapshotAssembler.assemble(pod, this, rules));
    return List.copyOf(unread.values());
  }

  /** The pod's owner, and those above it as far as they are known. */
  Stream<Owner> ownersOf(Pod pod) {
    List<Owner> chain = new ArrayList<>();
    Owner owner = pod.owner();
    while (owner != null && chain.size() < MAX_OWNERS) {
      chain.add(owner);
      owner = owners.getOrDefault(owner.uid(), OwnerStatus.UNKNOWN).controller();
    }
    return chain.stream();
  }

  /** What keeps Lastcall from taking any step, as a clause. */
  Optional<String> obstacle(Instant now) {
    return pause
        .map(why -> "Lastcall is paused: " + why)
        .or(() ->
            basis
                .installation()
                .flatMap(installed -> installed.outage(now))
                .map(why -> "Lastcall is not working: " + why));
  }

  /** Sentences on the rules that are used, and on what keeps Lastcall from acting. */
  List<String> notes(Instant now) {
    return Stream.concat(basis.notes().stream(), obstacle(now).stream()).toList();
  }

  boolean knowsInstallation() {
    return basis.installation().isPresent();
  }

  List<Snapshot> snapshots() {
    List<Snapshot> plain =
        pods.values().stream().map(pod -> SnapshotAssembler.assemble(pod, this, rules)).toList();
    Set<String> current =
        outages.among(
            plain.stream()
                .flatMap(each -> SnapshotAssembler.sample(each, rules).stream())
                .toList());
    return plain.stream().map(each -> withOutage(each, current)).toList();
  }

  /**
   * A part of the cluster may have too few pods to show an outage, so the pod's condition counts
   * too.
   */
  private Snapshot withOutage(Snapshot plain, Set<String> current) {
    boolean stamped = WaitingCondition.all(plain.pod()).anyMatch(WaitingCondition::outage);
    return SnapshotAssembler.withOutage(
        plain, rules, outage -> stamped || current.contains(outage));
  }

  @Override
  public Namespace namespace(String name) {
    return namespaces.getOrDefault(name, Namespace.PLAIN);
  }

  @Override
  public OwnerStatus owner(OwnerType type, Pod pod, Owner owner) {
    if (!owners.containsKey(owner.uid())) {
      unread.putIfAbsent(owner.uid(), new Wanted(type, pod, owner));
    }
    return owners.getOrDefault(owner.uid(), OwnerStatus.UNKNOWN);
  }

  @Override
  public Optional<Instant> ownerEvent(String namespace, String name) {
    return Optional.ofNullable(ownerEvents.get(OwnerEvent.key(namespace, name)));
  }

  @Override
  public Collection<PodEvent> events(Pod pod) {
    return events.getOrDefault(pod.uid(), List.of());
  }

  /**
   * Describes the information about a pod that is missing here, and that a running Lastcall would
   * have.
   */
  List<String> gaps(Pod pod) {
    List<String> gaps = new ArrayList<>();
    if (!pod.declarationsKnown() && pod.containers(Container.Kind.ORDINARY).size() > 1) {
      gaps.add(
          "The pod has no managed fields, so injected containers cannot be told apart. Save it"
              + " with: kubectl get --show-managed-fields");
    }
    if (Events.matterFor(pod) && !hasEvents) {
      gaps.add(
          "There are no Events, and a failed mount shows nowhere else. Save them with: kubectl get"
              + " pods,events");
    }
    if (OwnerType.of(pod, rules).isPresent()
        && !owners.containsKey(requireNonNull(pod.owner()).uid())) {
      gaps.add("The owner " + pod.owner() + " was not seen, so it is taken not to have ended.");
    }
    if (!namespaces.containsKey(pod.namespace())) {
      gaps.add(
          "The Namespace object was not seen, so its mode is taken to be "
              + rules.settings().mode()
              + ".");
    }
    return gaps;
  }
}
