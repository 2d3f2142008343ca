package dev.lastcall.actuator.gate;

import dev.lastcall.core.decision.Plan;
import dev.lastcall.core.decision.Verdict;
import dev.lastcall.core.pod.Condition;
import dev.lastcall.core.pod.Container;
import dev.lastcall.core.pod.Lists;
import dev.lastcall.core.pod.Pod;
import dev.lastcall.core.record.Step;
import dev.lastcall.core.rules.Rules;
import dev.lastcall.core.sidecar.SidecarStopPlanner;
import dev.lastcall.kube.api.ApiClient;
import dev.lastcall.kube.api.ApiResource;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import tools.jackson.databind.JsonNode;

/**
 * A pod as the {@link Gate} read it, and the step that the actuator's own rules give for it. Only
 * the gate creates one.
 */
public final class LivePod {
  /** How long the gate's checks count for, from before it read the pod. */
  private static final Duration VALID_FOR = Duration.ofSeconds(5);

  private final JsonNode json;
  private final Verdict verdict;
  private final Rules rules;
  private final Instant readAt;

  LivePod(JsonNode json, Verdict verdict, Rules rules, Instant readAt) {
    this.json = json;
    this.verdict = verdict;
    this.rules = rules;
    this.readAt = readAt;
  }

  /** The whole pod object. */
  public JsonNode json() {
    return json;
  }

  public Pod pod() {
    return verdict.roles().pod();
  }

  public Verdict verdict() {
    return verdict;
  }

  public Plan plan() {
    return verdict.plan();
  }

  public Step step() {
    return verdict.step();
  }

  /** The containers that the step is for. */
  public List<Container> containers() {
    return Lists.filter(pod().containers(), each -> plan().containers().contains(each.name()));
  }

  public Rules rules() {
    return rules;
  }

  /** When the gate asked for the pod, by {@link ApiClient#now}. */
  public Instant readAt() {
    return readAt;
  }

  /** No call of the step is sent after this. */
  public Instant deadline() {
    return readAt.plus(VALID_FOR);
  }

  public String path() {
    return ApiResource.PODS.path(pod().namespace(), pod().name());
  }

  public boolean writesFinalPhase() {
    return step() == Step.CONCLUDE || step() == Step.FAIL || step() == Step.FAIL_JOB;
  }

  public boolean stopsSidecars() {
    return step() == Step.QUIT || step() == Step.EXEC || step() == Step.SWAP;
  }

  /** Whether the step begins by giving the pod the result label. */
  public boolean labelsResult() {
    return step() == Step.LATCH
        || (stopsSidecars()
            && SidecarStopPlanner.needsResultLabel(verdict.roles(), rules.settings()));
  }

  /**
   * Whether the step only writes the phase that the label keeps the kubelet from writing, and stops
   * nothing more.
   */
  boolean onlyFinishes() {
    return step() == Step.CONCLUDE
        && pod().resultLatched()
        && Lists.all(
            pod().containers(Container.Kind.ORDINARY),
            each -> !each.state().running() || each.swapped());
  }

  /** Whether no sidecar of the pod has been acted on before. */
  public boolean firstStep() {
    return !Lists.any(pod().conditions(), Condition::stampsAStep);
  }
}
