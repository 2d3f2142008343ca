package dev.lastcall.cli.inspect;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.lastcall.cli.options.Output;
import dev.lastcall.core.decision.Diagnosis;
import dev.lastcall.core.decision.Plan;
import dev.lastcall.core.decision.Standing;
import dev.lastcall.core.decision.Verdict;
import dev.lastcall.core.pod.Container;
import dev.lastcall.core.pod.Pod;
import dev.lastcall.core.record.Decision;
import dev.lastcall.core.record.Evidence;
import dev.lastcall.core.text.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The answer of {@code explain} for one pod.
 *
 * @param past what Lastcall has done to the pod, and said of it
 * @param notes missing information, and what keeps Lastcall from acting
 */
record Explanation(
    @JsonProperty("fate") PredictedAction predicted,
    Standing standing,
    Decision decision,
    List<History.Entry> past,
    List<String> notes) {
  /** The plan that matters most to the pod's author, which the next step need not belong to. */
  static Optional<Plan> leading(Verdict verdict) {
    return verdict.hung().map(Diagnosis::plan).or(verdict::ending);
  }

  void print(Verdict verdict, String heading, Output output, Instant now) {
    Pod pod = verdict.roles().pod();
    Plan plan = leading(verdict).orElse(verdict.plan());
    output.heading(heading);
    if (!pod.containers().isEmpty()) {
      output.table(List.of("CONTAINER", "STATE", "ROLE", "BECAUSE"), pod.containers(), this::cells);
    }
    past.forEach(entry -> output.line("Past:  " + entry.at() + "  " + entry.what()));
    if (past.isEmpty() && pod.phase().isFinal()) {
      output.line("Past:  The pod shows no step of Lastcall's.");
    }
    output.line(
        "State: "
            + standing.toString().replace('-', ' ')
            + verdict
                .hung()
                .map(hung ->
                    "; "
                        + hung.cause()
                        + " for "
                        + Durations.format(Duration.between(hung.since(), now)))
                .orElse(""));
    if (plan.rule() != null) {
      output.line("Rule:  " + plan.rule().name() + " (rules " + decision.rulesVersion() + ")");
    }
    boolean takesStep = plan.step().ends() && !predicted.dryRun() && predicted.obstacle().isEmpty();
    output.line(
        "Next:  " + predicted.sentence(now) + (takesStep ? ", with the step " + plan.step() : ""));
    output.line("Why:   " + plan.message());
    verdict.diagnoses().stream()
        .filter(each -> each.hung() && !each.plan().equals(plan))
        .forEach(each -> output.line("Also:  " + each.plan().message()));
    Stream.concat(decision.warnings().stream(), notes.stream())
        .forEach(note -> output.warning("Note:  " + note));
    output.line("");
  }

  private List<String> cells(Container container) {
    Optional<Evidence> evidence =
        decision.evidence().stream()
            .filter(each -> each.container().equals(container.name()))
            .findFirst();
    // The kubelet gives this reason, and the code 137, to a container that never ran.
    boolean neverRan = container.state().reason().equals("ContainerStatusUnknown");
    return List.of(
        container.name(),
        neverRan ? "no exit was seen" : container.state().describe(),
        evidence.map(each -> each.role().toString()).orElse(container.kind().toString()),
        evidence.map(Evidence::because).orElse("the kubelet starts and stops it"));
  }
}
