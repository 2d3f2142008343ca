package dev.lastcall.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.lastcall.core.decision.Decider;
import dev.lastcall.core.decision.Verdict;
import dev.lastcall.core.pod.Condition;
import dev.lastcall.core.pod.Container;
import dev.lastcall.core.pod.Names;
import dev.lastcall.core.pod.Namespace;
import dev.lastcall.core.pod.Owner;
import dev.lastcall.core.pod.OwnerState;
import dev.lastcall.core.pod.Phase;
import dev.lastcall.core.pod.Pod;
import dev.lastcall.core.pod.PodEvent;
import dev.lastcall.core.pod.Requests;
import dev.lastcall.core.pod.Snapshot;
import dev.lastcall.core.pod.State;
import dev.lastcall.core.pod.UnstartableImage;
import dev.lastcall.core.record.Records;
import dev.lastcall.core.record.Step;
import dev.lastcall.core.rules.Mode;
import dev.lastcall.core.rules.Rules;
import dev.lastcall.core.rules.Settings;
import dev.lastcall.core.rules.StopMethod;
import dev.lastcall.core.text.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Builds a pod's snapshot for a test. Containers are added first, and changed by name. */
public final class PodFixture {
  public static final Instant START = Instant.parse("2027-01-01T12:00:00Z");

  public static final Settings SETTINGS = settings(Settings.DEFAULTS.ways(), null);
  public static final Rules RULES = Rules.defaults(SETTINGS);
  public static final State UNREPORTED = waiting("", "");
  public static final Owner JOB = Owner.controller("batch/v1", "Job", "job", "job-uid");

  /** Containers of these names are injected, unless a test says otherwise. */
  private static final Set<String> USUALLY_INJECTED =
      Set.of("istio-proxy", "otc-container", "daprd", "gke-gcsfuse-sidecar");

  /** One container, while it is being described. */
  public static final class ContainerFixture {
    public String image;
    public Container.Kind kind = Container.Kind.ORDINARY;
    public boolean injected;
    public boolean preStop;
    public boolean otherProgram;
    public boolean serves;
    public List<String> volumes = List.of();
    public String originalImage = "";
    public String restartPolicy = "";
    public List<String> signs = List.of();
    public List<Container.RestartRule> restartRules = List.of();
    public State state;
  }

  public final Map<String, ContainerFixture> fixtures = new LinkedHashMap<>();
  public final Map<String, String> labels = new TreeMap<>();
  public final Map<String, String> annotations = new TreeMap<>();
  public final Map<String, Condition> conditions = new TreeMap<>();
  public final List<PodEvent> events = new ArrayList<>();
  public List<String> finalizers = List.of();
  public String namespaceName = "team";
  public Namespace namespace = Namespace.PLAIN;
  public String restartPolicy = "Never";
  public String node = "node";
  public Phase phase = Phase.RUNNING;
  public Owner owner;
  public OwnerState ownerState = OwnerState.UNKNOWN;
  public Instant deleteBy;
  public boolean hostNetwork;
  public String outage = "";
  public Instant sameFailureAt;
  public Requests requests = Requests.NONE;

  public static Settings settings(Set<StopMethod> ways, Duration retention) {
    return new Settings(
        List.of(),
        Settings.DEFAULTS.excludedNamespaces(),
        Mode.ENFORCE,
        false,
        ways,
        retention,
        retention);
  }

  public static Rules rules(String file) {
    return Rules.of("rules.yaml", file.getBytes(UTF_8), SETTINGS);
  }

  public static State running() {
    return new State(State.Status.RUNNING, "", "", 0, null, 1);
  }

  public static State exited(int code) {
    return new State(State.Status.TERMINATED, "", "", code, START, 1);
  }

  public static State waiting(String reason, String message) {
    return new State(State.Status.WAITING, reason, message, 0, null, 0);
  }

  public PodFixture with(String name, State state) {
    return with(name, state, _ -> {});
  }

  public PodFixture with(String name, State state, Consumer<ContainerFixture> change) {
    ContainerFixture fixture = fixtures.computeIfAbsent(name, _ -> new ContainerFixture());
    fixture.injected |= fixture.image == null && USUALLY_INJECTED.contains(name);
    fixture.image = fixture.image == null ? "registry.example/" + name + ":1" : fixture.image;
    fixture.state = state;
    change.accept(fixture);
    return this;
  }

  public PodFixture but(Consumer<PodFixture> change) {
    change.accept(this);
    return this;
  }

  public PodFixture annotated(String key, String value) {
    return but(_ -> annotations.put(key, value));
  }

  public PodFixture stamped(Condition condition) {
    return but(_ -> conditions.put(condition.type(), condition));
  }

  public PodFixture stamped(Step step, String container, String reason, Instant at) {
    return stamped(new Condition(Condition.stampType(step, container), true, reason, "", at));
  }

  /** As the actuator leaves a container that it has swapped. */
  public PodFixture swapped(String container, int seconds) {
    ContainerFixture fixture = fixtures.get(container);
    fixture.originalImage = fixture.image;
    fixture.image = UnstartableImage.MALFORMED.of(fixture.image);
    return stamped(Step.SWAP, container, Condition.ACCEPTED, START.plusSeconds(seconds));
  }

  /** With the label that the actuator gives a pod whose work has succeeded. */
  public PodFixture latched() {
    return but(_ -> labels.putAll(Map.of(Names.RESULT, "Succeeded", Names.RESULT_UID, "uid")));
  }

  public PodFixture concluded(Phase result, String reason) {
    phase = result;
    return stamped(new Condition(Condition.CONCLUDED, true, reason, "", START));
  }

  /** Stamps the pod as the actuator would for the mark that is due now. */
  public PodFixture marked(Rules rules, int seconds) {
    return stamped(decide(rules, seconds).plan().timer().stamp());
  }

  public Snapshot snapshot() {
    List<Container> containers = new ArrayList<>();
    fixtures.forEach((name, fixture) ->
        containers.add(
            new Container(
                name,
                fixture.kind,
                fixture.image,
                fixture.originalImage,
                fixture.injected,
                fixture.signs,
                fixture.preStop,
                fixture.otherProgram,
                fixture.serves,
                fixture.volumes,
                false,
                fixture.restartPolicy,
                fixture.restartRules,
                fixture.state)));
    Pod pod =
        new Pod(
            "uid",
            namespaceName,
            "task",
            START,
            START,
            deleteBy,
            Map.copyOf(labels),
            Map.copyOf(annotations),
            finalizers,
            owner,
            node,
            restartPolicy,
            30,
            hostNetwork,
            requests,
            phase,
            List.copyOf(conditions.values()),
            true,
            containers);
    return Snapshot.of(pod, namespace, ownerState, null, List.copyOf(events))
        .withOutage(outage)
        .withSameFailureAt(sameFailureAt);
  }

  public Verdict decide(int seconds) {
    return decide(RULES, seconds);
  }

  public Verdict decide(Rules rules, int seconds) {
    return Decider.decide(snapshot(), rules, START.plusSeconds(seconds));
  }

  /** The step, the containers that it is for and the reason, so many seconds after the start. */
  public String next(int seconds) {
    return next(RULES, seconds);
  }

  public String next(Rules rules, int seconds) {
    // As the policy gets it, after a trip through Kafka.
    Snapshot received = Json.MAPPER.readValue(Records.write(snapshot()), Snapshot.class);
    Verdict verdict = Decider.decide(received, rules, START.plusSeconds(seconds));
    return Stream.of(
            verdict.step().toString(),
            String.join(",", verdict.plan().containers()),
            verdict.plan().reason().toString())
        .filter(classified -> !classified.isEmpty())
        .collect(joining(" "));
  }

  @Override
  public String toString() {
    return new String(Records.write(snapshot()), UTF_8);
  }
}
