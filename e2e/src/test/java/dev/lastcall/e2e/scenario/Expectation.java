package dev.lastcall.e2e.scenario;

import static dev.lastcall.e2e.cluster.Wait.within;
import static java.util.Objects.requireNonNullElse;

import dev.lastcall.e2e.workload.PodLife;
import dev.lastcall.e2e.workload.Scratch;
import io.fabric8.kubernetes.api.model.Event;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What must become of a scenario's pod. */
record Expectation(
    @Nullable String phase,
    @Nullable String job,
    boolean gone,
    String message,
    @Nullable List<String> marks,
    List<String> running,
    List<String> notRestarted,
    List<String> otherPods,
    Map<String, String> logs,
    @Nullable String event,
    @Nullable String ownerEvent,
    boolean noWarning,
    boolean ownImages,
    Integer within,
    Integer holdsFor) {

  Expectation {
    message = requireNonNullElse(message, "");
    running = requireNonNullElse(running, List.<String>of()).stream().sorted().toList();
    notRestarted = requireNonNullElse(notRestarted, running);
    otherPods = requireNonNullElse(otherPods, List.of());
    logs = requireNonNullElse(logs, Map.of());
    within = requireNonNullElse(within, 60);
    // Longer than the kubelet's 10 s status reconciliation, which can undo a phase that looked
    // right.
    holdsFor = requireNonNullElse(holdsFor, 12);
  }

  /** What differs from it now. */
  List<String> faults(Scratch scratch, PodLife pod, List<PodLife> others) {
    List<String> faults = faultsOf(pod);
    if (marks != null && !marks.equals(scratch.marks())) {
      faults.add("marks are " + scratch.marks());
    }
    if (!otherPods.equals(others.stream().map(PodLife::phase).toList())) {
      faults.add(
          "other pods: "
              + others.stream()
                  .map(other ->
                      requireNonNullElse(other.latest().getStatus().getReason(), other.phase()))
                  .toList());
    }
    // The rest costs requests, which for a hundred pods at once would hold up the kubelet.
    if (!faults.isEmpty()) {
      return faults;
    }
    if (job != null && !scratch.jobConditions(Play.TASK).contains(job)) {
      faults.add("the Job is not " + job);
    }
    faults.addAll(faultsInEvidence(scratch, pod));
    return faults;
  }

  /** What people look at afterwards: logs, Events and the pod's spec. */
  private List<String> faultsInEvidence(Scratch scratch, PodLife pod) {
    List<String> faults = new ArrayList<>();
    logs.forEach((container, pattern) -> {
      if (!Pattern.compile(pattern).matcher(scratch.log(pod, container)).find()) {
        faults.add("the log of " + container + " lacks " + pattern);
      }
    });
    List<Event> ours =
        event == null && !noWarning
            ? List.of()
            : scratch.events(pod).stream()
                .filter(each -> each.getReason().startsWith("Lastcall"))
                .toList();
    if (event != null
        && ours.stream()
            .noneMatch(each -> Pattern.compile(event).matcher(each.getMessage()).find())) {
      faults.add("no Event says " + event);
    }
    if (ownerEvent != null) {
      List<String> told =
          scratch
              .events(pod.latest().getMetadata().getOwnerReferences().getFirst().getUid())
              .stream()
              .filter(each -> each.getReason().startsWith("Lastcall"))
              .map(Event::getMessage)
              .toList();
      if (told.stream().filter(Pattern.compile(ownerEvent).asPredicate()).count() != 1) {
        faults.add("the owner's Events are " + told);
      }
    }
    if (noWarning && ours.stream().anyMatch(each -> each.getType().equals("Warning"))) {
      faults.add("a Warning Event was posted");
    }
    if (ownImages && !pod.hasOwnImages()) {
      faults.add("its images were not restored");
    }
    return faults;
  }

  private List<String> faultsOf(PodLife pod) {
    List<String> faults = new ArrayList<>();
    if (pod.leftAFinalPhase()) {
      faults.add("left a final phase: " + String.join(" > ", pod.phases()));
    }
    if (pod.isGone() != gone) {
      faults.add(gone ? "the pod is still there" : "the pod was deleted");
    }
    if (phase != null && !phase.equals(pod.phase())) {
      faults.add("phase is " + pod.phase());
    }
    if (!pod.isGone() && !running.equals(pod.running())) {
      faults.add("running: " + pod.running());
    }
    notRestarted.stream()
        .filter(name -> pod.restarts(name) > 0)
        .forEach(name -> faults.add(name + " was restarted"));
    String actual = requireNonNullElse(pod.latest().getStatus().getMessage(), "");
    if (!Pattern.compile(message).matcher(actual).find()) {
      faults.add("status.message is '" + actual + "'");
    }
    return faults;
  }
}
