package dev.lastcall.cli.inspect;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.lastcall.cli.options.ClusterOptions;
import dev.lastcall.cli.options.NamespaceOptions;
import dev.lastcall.cli.options.Output;
import dev.lastcall.core.decision.Decider;
import dev.lastcall.core.decision.Verdict;
import dev.lastcall.core.pod.Pod;
import dev.lastcall.core.pod.Snapshot;
import dev.lastcall.core.text.UserException;
import dev.lastcall.kube.api.ApiClient;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Explains what Lastcall has done to a pod, and what it will do. */
@Command(
    description =
        "Explain a pod, or an owner's pods: what Lastcall has done, its containers' roles, and what"
            + " happens next or why nothing will.")
public final class Explain implements Runnable {
  private static final int MAX_PODS_OF_AN_OWNER = 10;

  @Mixin private final ClusterOptions cluster = new ClusterOptions();
  @Mixin private final NamespaceOptions namespace = new NamespaceOptions();
  @Mixin private final BasisOptions basis = new BasisOptions();
  @Mixin private final Output output = new Output();

  @Spec private @Nullable CommandSpec command;

  @Parameters(
      paramLabel = "[KIND/]NAME",
      arity = "0..1",
      description =
          "A pod, or an owner such as job/NAME or workflow/NAME; with -f, the one to pick from the"
              + " file.")
  private String name = "";

  @Option(
      names = {"-f", "--filename"},
      paramLabel = "FILE",
      description =
          "A manifest, or what kubectl get -o yaml or -o json printed; - is standard input.")
  private List<String> files = new ArrayList<>();

  private final Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
  private String searched = "";

  @Override
  public void run() {
    if (name.isEmpty() && files.isEmpty()) {
      throw new CommandLine.ParameterException(
          requireNonNull(command).commandLine(), "Name a pod, or give a file with -f.");
    }
    Target target = Target.of(name);
    ClusterDump dump = files.isEmpty() ? fromCluster(target) : fromFiles();
    List<Map.Entry<Snapshot, Verdict>> all =
        dump.snapshots().stream()
            .map(snapshot -> Map.entry(snapshot, Decider.decide(snapshot, dump.rules(), now)))
            .toList();
    List<String> quotaNotes = dump.quotas().notes(all.stream().map(Map.Entry::getValue).toList());
    List<Map.Entry<Snapshot, Verdict>> chosen =
        all.stream()
            .filter(each ->
                namespace.includes(each.getKey().pod().namespace())
                    && target.covers(each.getKey().pod(), dump))
            .toList();
    List<History.Entry> past =
        target.isPod() && !chosen.isEmpty()
            ? List.of()
            : dump.history().of(namespace::includes, target.name(), target::hasKind);
    if (chosen.isEmpty() && (output.isJson() || (past.isEmpty() && quotaNotes.isEmpty()))) {
      throw new UserException(
          String.join(
              " ",
              Stream.concat(
                      Stream.of(notFound(target, dump)),
                      Stream.concat(past.stream().map(History.Entry::what), quotaNotes.stream()))
                  .toList()));
    } else if (output.isJson()) {
      output.json(chosen.stream().map(each -> explanation(each, dump, quotaNotes)).toList(), true);
      return;
    }
    print(target, chosen, dump);
    past.forEach(entry -> output.line("Past:  " + entry.at() + "  " + entry.what()));
    quotaNotes.forEach(note -> output.warning("Quota: " + note));
    if (chosen.isEmpty()) {
      throw new UserException(notFound(target, dump));
    }
  }

  private ClusterDump fromFiles() {
    ClusterDump dump = new ClusterDump(Basis.local(basis.given()));
    PastedObjects objects = new PastedObjects(dump, namespace.or("default"), now);
    ManifestReader.read(files, objects);
    return dump;
  }

  private ClusterDump fromCluster(Target target) {
    KubernetesClient client = cluster.connect();
    ApiClient api = new ApiClient(client);
    searched = namespace.or(requireNonNullElse(client.getNamespace(), "default"));
    ClusterDump dump = new ClusterDump(basis.resolve(api, searched, basis.given()));
    ClusterLister lister = new ClusterLister(api, List.of(dump));
    lister.quotas(searched);
    // This comes first, since it reads the owner of each pod so far with a request of its own.
    if (target.isPod()) {
      lister.named(searched, target.name());
    } else {
      lister.lastcallsEvents(searched);
    }
    if (!target.isPod() || dump.quotas().mayRefuse()) {
      lister.all(searched, output);
    }
    return dump;
  }

  private String notFound(Target target, ClusterDump dump) {
    return Stream.concat(Stream.of(notFound(target)), dump.notes(now).stream())
        .collect(joining("\n"));
  }

  private String notFound(Target target) {
    if (!files.isEmpty()) {
      return "There is no "
          + target
          + " in "
          + String.join(", ", files)
          + ". Give a pod's, a Job's or a CronJob's manifest, or the output of: kubectl get pods -o"
          + " yaml --show-managed-fields";
    }
    return "There is no "
        + target
        + " in "
        + (searched.isEmpty() ? "any namespace" : "the namespace " + searched)
        + ". For one that is gone, an operator can run: lastcall decisions "
        + (target.isPod() ? "" : "--owner ")
        + target.name();
  }

  private void print(Target target, List<Map.Entry<Snapshot, Verdict>> chosen, ClusterDump dump) {
    List<Map.Entry<Snapshot, Verdict>> shown =
        target.isPod()
            ? chosen
            : chosen.stream()
                .sorted(Comparator.comparing(each -> each.getValue().standing()))
                .limit(MAX_PODS_OF_AN_OWNER)
                .toList();
    for (Map.Entry<Snapshot, Verdict> each : shown) {
      explanation(each, dump, List.of())
          .print(each.getValue(), heading(each.getKey().pod()), output, now);
    }
    if (shown.size() < chosen.size()) {
      output.line(
          "There are "
              + (chosen.size() - shown.size())
              + " more pods, none worse off. For all of them, use -o json.");
    }
  }

  private static String heading(Pod pod) {
    String owner = pod.owner() == null ? "" : ", owned by " + pod.owner();
    return "Pod "
        + pod.namespace()
        + "/"
        + pod.name()
        + (PastedObjects.isForecast(pod)
            ? owner + ", as it would be once its work has succeeded"
            : " is " + pod.phase() + owner);
  }

  private Explanation explanation(
      Map.Entry<Snapshot, Verdict> judged, ClusterDump dump, List<String> quotaNotes) {
    Pod pod = judged.getKey().pod();
    Verdict verdict = judged.getValue();
    PredictedAction predicted = PredictedAction.of(verdict, dump.obstacle(now));
    List<String> notes = new ArrayList<>(quotaNotes);
    if (PastedObjects.isForecast(pod)) {
      notes.add(
          "A manifest lacks the containers that webhooks will inject, and its namespace's mode.");
    } else if (!pod.phase().isFinal()) {
      notes.addAll(dump.gaps(pod));
    }
    notes.addAll(dump.notes(now));
    if (files.isEmpty() && predicted.acts() && !dump.knowsInstallation()) {
      notes.add(
          "This goes by no installed Lastcall, so it is only what one would do. To look for one:"
              + " lastcall status");
    }
    return new Explanation(
        predicted,
        verdict.standing(),
        verdict.decision(judged.getKey(), dump.rules(), 1, now, now),
        dump.history().of(pod),
        notes);
  }
}
