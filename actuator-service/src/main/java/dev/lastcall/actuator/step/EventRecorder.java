package dev.lastcall.actuator.step;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.lastcall.actuator.gate.LivePod;
import dev.lastcall.core.decision.Diagnosis;
import dev.lastcall.core.decision.Plan;
import dev.lastcall.core.pod.Names;
import dev.lastcall.core.pod.Owner;
import dev.lastcall.core.pod.Phase;
import dev.lastcall.core.pod.Pod;
import dev.lastcall.core.record.DecisionReason;
import dev.lastcall.core.record.Role;
import dev.lastcall.core.record.Step;
import dev.lastcall.core.rules.Cause;
import dev.lastcall.core.rules.Reason;
import dev.lastcall.core.rules.Rule;
import dev.lastcall.core.sidecar.ContainerRoles;
import dev.lastcall.core.stuck.StartFailure;
import dev.lastcall.core.text.Text;
import dev.lastcall.kube.api.ApiClient;
import dev.lastcall.kube.api.ApiResource;
import dev.lastcall.kube.api.ApiResponse;
import dev.lastcall.kube.read.Events;
import dev.lastcall.kube.read.OwnerType;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.EventSource;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectReference;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;

/** The Kubernetes Events that tell a pod's owner what Lastcall did and why. */
public final class EventRecorder {
  private static final int MAX_MESSAGE = 1024;
  private static final String WARNING = "Warning";

  private final StepContext context;
  private final LivePod live;
  private Optional<String> problem = Optional.empty();

  public EventRecorder(StepContext context) {
    this.context = context;
    live = context.live();
  }

  public void blocked(String why) {
    onPod(WARNING, "LastcallBlocked", "", live.plan().finding() + " " + why);
  }

  /** Returns why an Event could not be posted, if one could not. */
  Optional<String> afterStep(RoutineEvents later) {
    Plan plan = live.plan();
    switch (plan.step()) {
      case WARN ->
          live.verdict().diagnoses().stream()
              .map(Diagnosis::plan)
              .filter(each -> each.step() == Step.WARN && !requireNonNull(each.rule()).dryRun())
              .forEach(this::warn);
      case MARK -> {
        // Other causes are warned of later, by a step of their own.
        Cause cause = requireNonNull(plan.timer()).cause();
        if (cause.followsOwnersEnd() && requireNonNull(plan.rule()).action().acts()) {
          onPod(type(cause), "Lastcall" + cause, "" + plan.until(), plan.message());
        }
      }
      case QUIT, EXEC, SWAP, CONCLUDE -> stopping(later);
      case FAIL, FAIL_JOB -> {
        String text =
            (plan.step() == Step.FAIL
                    ? "Lastcall failed the pod "
                    : "Lastcall failed the Job and its pod ")
                + live.pod().name()
                + ". "
                + plan.finding();
        onPod(WARNING, "LastcallFailed", "", text);
        onOwner("LastcallFailedPod", text);
      }
      case DELETE, FORCE_DELETE -> deleted();
      case NONE, UNMARK, LATCH, PROBE, RESTORE, RELEASE -> {}
    }
    List<String> warnings = live.verdict().warnings();
    if (!warnings.isEmpty()) {
      post(
          event(
              pod(),
              WARNING,
              "LastcallBadAnnotation",
              warnings.toString(),
              String.join(" ", warnings)));
    }
    return problem;
  }

  private static String type(Cause cause) {
    return cause.mayBeHealthy() ? "Normal" : WARNING;
  }

  private void warn(Plan plan) {
    Rule rule = requireNonNull(plan.rule());
    String type = WARNING;
    String reason = "LastcallBlocked";
    String topic = plan.reason().toString();
    if (plan.reason() == DecisionReason.MAY_BE_WORK
        || (plan.reason() == Cause.INIT_CRASH_LOOP && !rule.action().acts())) {
      type = "Normal";
      reason = "LastcallWaiting";
    } else if (plan.reason() == DecisionReason.OUTAGE
        || (plan.reason() instanceof Cause cause && cause.stuck())) {
      reason = Names.STUCK;
      // A new deadline needs a new Event.
      topic += " " + plan.until();
    } else if (plan.reason() instanceof Cause cause && cause.unfinished()) {
      type = type(cause);
      reason = "Lastcall" + cause;
    }
    post(event(pod(), type, reason, reason + topic, Text.byRule(plan.message(), rule.name())));
  }

  private void stopping(RoutineEvents later) {
    if (live.firstStep()) {
      String sidecars =
          live.verdict().roles().withHelpersAsSidecars().in(Role.SIDECAR).stream()
              .map(classified -> classified.name() + " (" + classified.because() + ")")
              .collect(joining(", "));
      String message =
          live.plan().finding() + " Lastcall is stopping the sidecars: " + sidecars + ".";
      Event event = event(pod(), "Normal", "LastcallStopping", "LastcallStopping", byRule(message));
      later.post(live.pod().namespace(), event);
      podFailurePolicy();
    }
  }

  /** A Job reads exit codes only of a pod that has failed, and then those of every container. */
  private void podFailurePolicy() {
    Owner job = live.pod().owner();
    ContainerRoles roles = live.verdict().roles();
    if (job == null || !job.isJob() || roles.result() != Phase.FAILED) {
      return;
    }
    boolean readsSidecars =
        context
            .api()
            .get(ApiResource.JOBS.path(live.pod().namespace(), job.name()))
            .body()
            .at("/spec/podFailurePolicy/rules")
            .valueStream()
            .anyMatch(rule ->
                rule.hasNonNull("onExitCodes")
                    && !rule.path("onExitCodes").hasNonNull("containerName"));
    if (readsSidecars) {
      String message =
          "The podFailurePolicy of the Job %s has an onExitCodes rule for every container, so the exit code of a stopped sidecar, such as 143, can match it. Add containerName: %s to that rule."
              .formatted(job.name(), roles.in(Role.WORK).getFirst().name());
      onPod(WARNING, "LastcallPodFailurePolicy", "", message);
    }
  }

  private void deleted() {
    String message = "Lastcall deleted the pod " + live.pod().name() + ". " + live.plan().finding();
    onPod("Normal", "LastcallDeleted", "", message);
    if (!live.pod().phase().isFinal()) {
      onOwner("LastcallDeleted", message);
    }
  }

  /** Many owners delete their failed pods, so the owner is told too, once for each cause. */
  private void onOwner(String reason, String message) {
    Owner owner = live.pod().owner();
    if (owner == null) {
      return;
    }
    String kind =
        OwnerType.of(live.pod(), live.rules()).map(type -> type.kind().kind()).orElse(owner.kind());
    Owner about = Owner.controller(owner.apiVersion(), kind, owner.name(), owner.uid());
    StartFailure failure = live.verdict().startFailure();
    Reason cause = live.plan().reason();
    if (failure == null || !failure.cause().stuck()) {
      post(event(about, WARNING, reason, reason + cause, byRule(message)));
    } else if (failure.cause() != cause) {
      post(
          event(
              about,
              WARNING,
              reason,
              cause + failure.mistake(),
              byRule(message + " It could not start: " + failure.detail())));
    } else {
      Event event = event(about, WARNING, reason, failure.mistake(), byRule(message));
      event.getMetadata().getLabels().put(Names.START_FAILURE, cause.toString());
      post(event);
    }
  }

  private void onPod(String type, String reason, String topic, String message) {
    post(event(pod(), type, reason, reason + topic, byRule(message)));
  }

  private String byRule(String message) {
    return Text.byRule(message, live.verdict().ruleName());
  }

  private Owner pod() {
    return Owner.controller("v1", "Pod", live.pod().name(), live.pod().uid());
  }

  private Event event(Owner about, String type, String reason, String topic, String message) {
    Pod pod = live.pod();
    String now = context.clock().instant().truncatedTo(ChronoUnit.SECONDS).toString();
    // fabric8's builders copy each part several times, and this runs for every pod.
    Event event = new Event();
    event.setMetadata(new ObjectMeta());
    event.getMetadata().setName(Events.name(about.uid(), topic));
    event.setInvolvedObject(
        new ObjectReference(
            about.apiVersion(),
            null,
            about.kind(),
            about.name(),
            pod.namespace(),
            null,
            about.uid()));
    event.setType(type);
    event.setReason(reason);
    event.setMessage(Text.printable(Text.shortened(message, MAX_MESSAGE)));
    event.setSource(new EventSource("lastcall", null));
    event.setReportingComponent("lastcall");
    event.setFirstTimestamp(now);
    event.setLastTimestamp(now);
    event.setCount(1);
    return event;
  }

  private void post(Event event) {
    String path = ApiResource.EVENTS.path(live.pod().namespace());
    ApiResponse response = context.write("POST", path, ApiClient.JSON, event, Instant.MAX);
    if (!response.ok() && !response.conflict()) {
      problem = Optional.of(response.problem());
    }
  }
}
