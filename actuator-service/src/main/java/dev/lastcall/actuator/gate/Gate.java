package dev.lastcall.actuator.gate;

import static java.util.Objects.requireNonNull;

import dev.lastcall.actuator.gate.GateResult.Refused;
import dev.lastcall.core.decision.Decider;
import dev.lastcall.core.decision.Verdict;
import dev.lastcall.core.pod.Lists;
import dev.lastcall.core.pod.Pod;
import dev.lastcall.core.pod.PodEvent;
import dev.lastcall.core.pod.Snapshot;
import dev.lastcall.core.record.ActionReason;
import dev.lastcall.core.record.Decision;
import dev.lastcall.core.record.Step;
import dev.lastcall.core.rules.Rules;
import dev.lastcall.core.text.UserException;
import dev.lastcall.kube.api.ApiClient;
import dev.lastcall.kube.api.ApiResource;
import dev.lastcall.kube.api.ApiResponse;
import dev.lastcall.kube.read.Pods;
import dev.lastcall.kube.snapshot.LiveReader;
import dev.lastcall.kube.snapshot.OwnerResolver;
import dev.lastcall.kube.snapshot.SnapshotAssembler;
import dev.lastcall.service.config.ActuatorProperties;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collection;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The checks before every step. Kafka is not trusted: a decision says only which pod to read and
 * which step to expect, and the step is approved if the live pod gives the same one.
 */
public final class Gate {
  private final ApiClient api;
  private final Supplier<Rules> rules;
  private final ClusterState cluster;
  private final InstantSource clock;
  private final OwnerResolver owners;
  private final EventLister events;
  private final Preconditions preconditions;

  public Gate(
      ApiClient api,
      Supplier<Rules> rules,
      ClusterState cluster,
      Budget budget,
      ActuatorProperties properties,
      InstantSource clock) {
    this.api = api;
    this.rules = rules;
    this.cluster = cluster;
    this.clock = clock;
    owners = new OwnerResolver(api);
    events = new EventLister(api);
    preconditions = new Preconditions(cluster, budget, properties.requireLatch(), clock);
  }

  /**
   * {@code received} is when the decision arrived, by {@link ApiClient#now}. A step that ends or
   * latches a pod is approved only on Events that were listed after the pod was read.
   *
   * @throws UserException if something that it needs cannot be read
   */
  public GateResult check(Decision decision, Instant received) {
    AtomicBoolean shared = new AtomicBoolean();
    GateResult result =
        check(
            decision,
            pod -> {
              EventLister.Result listed = events.since(received, pod);
              shared.set(listed.shared());
              return listed.events();
            });
    return result instanceof GateResult.Approved && decision.step().urgent() && shared.get()
        ? check(decision, events::current)
        : result;
  }

  private GateResult check(Decision decision, Function<Pod, Collection<PodEvent>> eventsOf) {
    Rules current = rules.get();
    if (!current.settings().covers(decision.namespace())) {
      return new Refused(
          ActionReason.OUT_OF_SCOPE,
          "The settings leave out the namespace " + decision.namespace() + ".");
    }
    if (decision.dryRun()) {
      return new GateResult.DryRun(decision.reason(), decision.message());
    }
    Instant readAt = api.now();
    cluster.prefetch(decision.namespace());
    ApiResponse response = api.get(ApiResource.PODS.path(decision.namespace(), decision.pod()));
    if (response.notFound()) {
      return new Refused(ActionReason.POD_GONE, "The pod no longer exists.");
    }
    Pod pod = Pods.read(response.orThrow("read the pod"), current);
    if (!pod.uid().equals(decision.uid())) {
      return new Refused(ActionReason.POD_GONE, "Another pod has its name now.");
    }

    LiveReader reader =
        new LiveReader(api, owners, name -> cluster.namespace(name, current), eventsOf);
    Verdict verdict = decide(pod, decision, reader, current);
    if (verdict.step() != decision.step()) {
      String instead = verdict.step() == Step.NONE ? "no step" : verdict.step().toString();
      return reader
          .ownerForbidden()
          .map(problem -> new Refused(ActionReason.CALL_FAILED, problem))
          .orElse(
              new Refused(
                  ActionReason.NOT_WARRANTED,
                  "The live pod calls for " + instead + ". " + verdict.plan().message()));
    }
    if (markedSince(decision, verdict)) {
      return new Refused(
          ActionReason.NOT_WARRANTED, "The pod has been marked since this was decided.");
    }
    if (verdict.dryRun()) {
      return new GateResult.DryRun(verdict.plan().reason().toString(), verdict.plan().message());
    }
    return preconditions.check(new LivePod(response.body(), verdict, current, readAt));
  }

  /** A stamp's time is rounded up to the second. */
  private static boolean markedSince(Decision decision, Verdict verdict) {
    return decision.step() == Step.MARK
        && verdict
            .roles()
            .pod()
            .condition(requireNonNull(verdict.plan().timer()).type())
            .filter(timer -> decision.at().isBefore(timer.since().minusSeconds(1)))
            .isPresent();
  }

  /**
   * Only the watcher can see an outage, so whether there is one is taken from the decision. It can
   * only lengthen a wait, and it is stamped on the pod, so leaving it out restarts the wait and
   * ends nothing.
   */
  private Verdict decide(Pod pod, Decision decision, LiveReader reader, Rules rules) {
    // Once the work has ended, only a rule's expression can depend on Events or the owner.
    if ((decision.step().action() == Step.Action.TERMINATE || decision.step() == Step.LATCH)
        && Lists.all(rules.rules(), rule -> rule.match().when() == null)) {
      Snapshot alone = SnapshotAssembler.alone(pod, reader.namespace(pod.namespace()));
      Verdict verdict = Decider.decide(alone, rules, clock.instant());
      if (pod.phase().isFinal() || verdict.roles().workEnded()) {
        return verdict;
      }
    }
    Snapshot whole =
        SnapshotAssembler.withOutage(
            SnapshotAssembler.assemble(pod, reader, rules),
            rules,
            _ -> !decision.outage().isEmpty());
    return Decider.decide(whole, rules, clock.instant());
  }
}
