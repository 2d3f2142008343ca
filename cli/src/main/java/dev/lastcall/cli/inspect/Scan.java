package dev.lastcall.cli.inspect;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.lastcall.cli.options.ClusterOptions;
import dev.lastcall.cli.options.NamespaceOptions;
import dev.lastcall.cli.options.Output;
import dev.lastcall.core.decision.Decider;
import dev.lastcall.core.decision.Diagnosis;
import dev.lastcall.core.decision.Plan;
import dev.lastcall.core.decision.Standing;
import dev.lastcall.core.decision.Verdict;
import dev.lastcall.core.pod.Pod;
import dev.lastcall.core.pod.Requests;
import dev.lastcall.core.text.Durations;
import dev.lastcall.core.text.Text;
import dev.lastcall.kube.api.ApiClient;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Shows what Lastcall would do in a cluster, without doing it. */
@Command(
    description =
        "List the pods that Lastcall would end or only report, with what they hold and the fix. It"
            + " only reads.")
public final class Scan implements Runnable {
  private static final int MAX_FIXES = 20;

  @Mixin private final ClusterOptions cluster = new ClusterOptions();
  @Mixin private final NamespaceOptions namespace = new NamespaceOptions();
  @Mixin private final BasisOptions basis = new BasisOptions();
  @Mixin private final Output output = new Output();

  /**
   * One pod.
   *
   * @param holds its requests, on a node if it is {@code scheduled} and else only in a quota
   * @param frees what ending it would free on its node
   */
  private record Row(
      String namespace,
      String pod,
      @JsonProperty("fate") PredictedAction predicted,
      Standing standing,
      String reason,
      String message,
      String fix,
      @Nullable Instant since,
      Requests holds,
      boolean scheduled,
      Requests frees) {}

  private record Report(
      int scanned, Requests frees, @JsonInclude List<Row> pods, List<String> notes) {}

  @Override
  public void run() {
    ApiClient api = new ApiClient(cluster.connect());
    ClusterDump dump = new ClusterDump(basis.resolve(api, namespace.or(""), basis.given()));
    ClusterLister lister = new ClusterLister(api, List.of(dump));
    lister.quotas(namespace.or(""));
    lister.all(namespace.or(""), output);
    Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
    List<Verdict> verdicts =
        dump.snapshots().stream()
            .map(snapshot -> Decider.decide(snapshot, dump.rules(), now))
            .toList();
    List<Row> rows =
        verdicts.stream()
            .map(verdict -> row(verdict, PredictedAction.of(verdict, dump.obstacle(now))))
            .filter(row -> row.predicted().matters())
            .sorted(
                Comparator.comparing((Row row) -> !row.predicted().acts())
                    .thenComparing(Row::namespace)
                    .thenComparing(Row::pod))
            .toList();
    List<String> notes = new ArrayList<>(dump.quotas().notes(verdicts));
    long unsure =
        dump.pods().stream()
            .filter(pod -> !pod.phase().isFinal() && !dump.gaps(pod).isEmpty())
            .count();
    if (unsure > 0) {
      notes.add(
          "Some evidence is missing for " + unsure + " pods. See which with: lastcall explain POD");
    }
    notes.addAll(dump.notes(now));
    Report report = new Report(dump.pods().size(), sum(rows, Row::frees), rows, notes);
    if (output.isJson()) {
      output.json(report, true);
    } else {
      print(report, now);
    }
  }

  private static Row row(Verdict verdict, PredictedAction predicted) {
    Pod pod = verdict.roles().pod();
    Optional<Diagnosis> shown =
        verdict
            .hung()
            .or(() ->
                verdict.diagnoses().stream()
                    .filter(each -> each.plan().equals(verdict.plan()))
                    .findFirst());
    Plan plan = shown.map(Diagnosis::plan).orElse(verdict.plan());
    Requests holds = pod.phase().isFinal() ? Requests.NONE : pod.requests();
    // A pod that a rule will end for its age is not counted, since it may finish before then.
    boolean frees =
        predicted.acts()
            && !pod.node().isEmpty()
            && verdict
                .hung()
                .filter(hung -> hung.standing() == Standing.DUE_TO_BE_ENDED)
                .isPresent();
    return new Row(
        pod.namespace(),
        pod.name(),
        predicted,
        verdict.standing(),
        plan.reason().toString(),
        plan.finding(),
        shown.map(Diagnosis::fix).orElse(""),
        shown.map(Diagnosis::since).orElse(null),
        holds,
        !pod.node().isEmpty(),
        frees ? holds : Requests.NONE);
  }

  private void print(Report report, Instant now) {
    List<Row> rows = report.pods();
    if (!rows.isEmpty()) {
      output.table(
          List.of("NAMESPACE", "POD", "WOULD", "CPU", "MEMORY", "GPU", "FOR", "REASON", "WHY"),
          rows,
          row -> cells(row, now));
      output.line("");
      printFixes(rows);
    }
    output.heading(
        "Lastcall would act on %d of %d pods, and free %s."
            .formatted(
                rows.stream().filter(row -> row.predicted().acts()).count(),
                report.scanned(),
                report.frees().describe()));
    List<Row> reported = rows.stream().filter(row -> row.standing() == Standing.REPORTED).toList();
    if (!reported.isEmpty()) {
      output.heading(
          "It only reports %d, which hold %s on nodes."
              .formatted(
                  reported.size(),
                  sum(reported, row -> row.scheduled() ? row.holds() : Requests.NONE).describe()));
    }
    Requests quotaOnly = sum(rows, row -> row.scheduled() ? Requests.NONE : row.holds());
    if (!quotaOnly.equals(Requests.NONE)) {
      output.line(
          "Those with no node hold no capacity. They count in any quota with "
              + quotaOnly.describe()
              + ".");
    }
    report.notes().forEach(output::warning);
  }

  private static List<String> cells(Row row, Instant now) {
    return List.of(
        row.namespace(),
        row.pod(),
        row.predicted().describe(now),
        Text.number(row.holds().cpu()),
        Text.number(row.holds().gibibytes()) + "Gi",
        Text.number(row.holds().gpu()),
        row.since() == null ? "-" : Durations.format(Duration.between(row.since(), now)),
        row.reason(),
        Text.shortened(row.message(), 110));
  }

  private void printFixes(List<Row> rows) {
    Map<String, List<Row>> byFix =
        rows.stream()
            .filter(row -> !row.fix().isEmpty())
            .collect(Collectors.groupingBy(Row::fix, LinkedHashMap::new, Collectors.toList()));
    byFix.values().stream()
        .limit(MAX_FIXES)
        .forEach(same ->
            output.line(
                "Fix for "
                    + same.getFirst().pod()
                    + (same.size() > 1 ? " and " + (same.size() - 1) + " more" : "")
                    + ": "
                    + same.getFirst().fix()));
    if (!byFix.isEmpty()) {
      output.line(
          byFix.size() > MAX_FIXES
              ? "For the other fixes, use -o json or: lastcall explain POD"
              : "");
    }
  }

  private static Requests sum(List<Row> rows, Function<Row, Requests> part) {
    return rows.stream().map(part).reduce(Requests.NONE, Requests::plus);
  }
}
