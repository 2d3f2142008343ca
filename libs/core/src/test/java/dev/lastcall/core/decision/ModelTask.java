package dev.lastcall.core.decision;

import dev.lastcall.core.PodFixture;
import dev.lastcall.core.pod.Container;
import dev.lastcall.core.pod.Names;
import dev.lastcall.core.pod.Owner;
import dev.lastcall.core.pod.OwnerState;
import dev.lastcall.core.pod.Phase;
import dev.lastcall.core.text.Text;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

/**
 * A generated pod, with what each of its containers would really do. The checks rest on this, and
 * not on Lastcall's view of the pod.
 *
 * @param initSeconds how long its init container runs; 0 for none
 * @param pullFailsUntil until when its first container's image cannot be pulled
 * @param lag how many seconds its status is behind
 * @param lateness how many seconds pass between Lastcall's looks
 */
record ModelTask(
    Engine engine,
    Ownership ownership,
    int ownerEndsAt,
    int initSeconds,
    int pullFailsUntil,
    List<Behaviour> processes,
    Slip slip,
    int lag,
    int lateness) {
  static final int NEVER = 1_000_000;

  enum Engine {
    JOB,
    AIRFLOW,
    KUBEFLOW,
    SPARK,
    KATIB
  }

  enum Ownership {
    ACTIVE,
    SUCCEEDS,
    FAILS,
    /** A Workflow's resource step made the pod, and the Workflow fails. */
    ARGO_RESOURCE_STEP,
    /** A Job that is not its controller fails. */
    NOT_CONTROLLER
  }

  /** How a container looks. */
  enum Guise {
    MAIN,
    SECOND,
    CATALOGUED_NAME,
    CATALOGUED_IMAGE,
    INJECTED_UPLOADER,
    CUSTOM_COLLECTOR,
    INJECTED_PROXY,
    NAMED_METRICS_COLLECTOR;

    boolean isDaemon() {
      return this == INJECTED_PROXY || this == NAMED_METRICS_COLLECTOR;
    }
  }

  enum Slip {
    NONE,
    SKIP_AS_LABEL,
    SKIP_WITH_A_CAPITAL,
    MISSPELLED_MAIN
  }

  /**
   * A container that runs so long and then exits with this code. A daemon runs until it is stopped.
   */
  record Behaviour(Guise guise, int seconds, int exitCode) {}

  static Arbitrary<ModelTask> any() {
    Arbitrary<Integer> exitCodes = Arbitraries.of(0, 0, 0, 1, 143);
    Arbitrary<Integer> seconds = Arbitraries.of(1, 10, 45, 90, 280, 900);
    Arbitrary<List<Behaviour>> others =
        Combinators.combine(
                Arbitraries.of(Guise.class).filter(guise -> guise != Guise.MAIN),
                seconds,
                exitCodes)
            .as(Behaviour::new)
            .list()
            .uniqueElements(Behaviour::guise)
            .ofMaxSize(3);
    Arbitrary<List<Behaviour>> processes =
        Combinators.combine(seconds, exitCodes, others)
            .as((time, code, rest) ->
                Stream.concat(Stream.of(new Behaviour(Guise.MAIN, time, code)), rest.stream())
                    .toList());
    Arbitrary<List<Integer>> delays = Arbitraries.of(0, 0, 1, 5, 25).list().ofSize(2);
    return Combinators.combine(
            Arbitraries.of(Engine.class),
            Arbitraries.of(Ownership.class),
            Arbitraries.of(0, 5, 30, 100),
            Arbitraries.of(0, 0, 20, 200),
            Arbitraries.of(0, 0, 0, 60, NEVER),
            processes,
            Arbitraries.of(
                Slip.NONE,
                Slip.NONE,
                Slip.NONE,
                Slip.NONE,
                Slip.NONE,
                Slip.NONE,
                Slip.SKIP_AS_LABEL,
                Slip.SKIP_WITH_A_CAPITAL,
                Slip.MISSPELLED_MAIN),
            delays)
        .as((engine, ownership, ends, init, pull, all, slip, delay) ->
            new ModelTask(
                engine,
                ownership,
                ends,
                init,
                pull,
                all.stream().filter(each -> fits(each, engine)).toList(),
                slip,
                delay.getFirst(),
                Math.max(1, delay.getLast())));
  }

  /**
   * The manual gives an unknown injected container 5 minutes, and only Katib injects collectors.
   */
  private static boolean fits(Behaviour process, Engine engine) {
    return switch (process.guise()) {
      case INJECTED_UPLOADER -> process.seconds() < 250;
      case CUSTOM_COLLECTOR -> engine == Engine.KATIB;
      case NAMED_METRICS_COLLECTOR -> engine != Engine.KATIB;
      default -> true;
    };
  }

  String name(Behaviour process) {
    return switch (process.guise()) {
      case MAIN ->
          switch (engine) {
            case AIRFLOW -> "base";
            case KUBEFLOW -> "pytorch";
            case SPARK -> "spark-kubernetes-driver";
            case JOB, KATIB -> "main";
          };
      case CATALOGUED_NAME -> "csql-export";
      case INJECTED_PROXY -> "istio-proxy";
      case NAMED_METRICS_COLLECTOR -> "metrics-collector";
      default -> Text.word(process.guise());
    };
  }

  /** The pod as it is created. */
  PodFixture created() {
    PodFixture pod = new PodFixture();
    if (initSeconds > 0) {
      pod.with("init", PodFixture.UNREPORTED, fixture -> fixture.kind = Container.Kind.INIT);
    }
    for (Behaviour process : processes) {
      pod.with(
          name(process), PodFixture.UNREPORTED, fixture -> dress(pod, fixture, process.guise()));
    }
    pod.labels.putAll(
        switch (engine) {
          case JOB -> Map.of();
          case AIRFLOW -> Map.of("dag_id", "d", "task_id", "t");
          case KUBEFLOW -> Map.of("training.kubeflow.org/job-name", "j");
          case SPARK -> Map.of("spark-role", "driver");
          case KATIB -> Map.of("katib.kubeflow.org/trial", "t");
        });
    pod.owner =
        switch (ownership) {
          case ARGO_RESOURCE_STEP ->
              Owner.controller("argoproj.io/v1alpha1", "Workflow", "wf", "uid");
          case NOT_CONTROLLER -> new Owner("batch/v1", "Job", "job", "uid", true);
          default -> PodFixture.JOB;
        };
    switch (slip) {
      case SKIP_AS_LABEL -> pod.labels.put(Names.SKIP, "true");
      case SKIP_WITH_A_CAPITAL -> pod.annotations.put("lastcall.dev/Skip", "");
      case MISSPELLED_MAIN -> pod.annotations.put("lastcall.dev/mian", "");
      case NONE -> {}
    }
    return pod;
  }

  private static void dress(PodFixture pod, PodFixture.ContainerFixture fixture, Guise guise) {
    switch (guise) {
      case CATALOGUED_IMAGE -> {
        fixture.image = "docker:27-dind";
        fixture.otherProgram = true;
      }
      case INJECTED_UPLOADER, CUSTOM_COLLECTOR, INJECTED_PROXY -> fixture.injected = true;
      case NAMED_METRICS_COLLECTOR -> pod.annotations.put(Names.SIDECARS, "metrics-collector");
      case MAIN, SECOND, CATALOGUED_NAME -> {}
    }
  }

  OwnerState ownerState(int second) {
    if (ownership == Ownership.ACTIVE || second < ownerEndsAt) {
      return OwnerState.ACTIVE;
    }
    return ownership == Ownership.SUCCEEDS ? OwnerState.SUCCEEDED : OwnerState.FAILED;
  }

  int startOf(Behaviour process) {
    // The kubelet takes 3 s to make the sandbox.
    return Math.max(3 + initSeconds, process.guise() == Guise.MAIN ? pullFailsUntil : 0);
  }

  List<Behaviour> work() {
    return processes.stream().filter(process -> !process.guise().isDaemon()).toList();
  }

  /** What the pod's phase would be with no daemons, and so with no need of Lastcall. */
  Phase result() {
    return work().stream().allMatch(process -> process.exitCode() == 0)
        ? Phase.SUCCEEDED
        : Phase.FAILED;
  }
}
