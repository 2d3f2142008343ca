package dev.lastcall.actuator.step;

import dev.lastcall.actuator.gate.LivePod;
import dev.lastcall.core.record.ActionReason;
import dev.lastcall.core.record.Step;
import dev.lastcall.kube.api.ApiClient;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.InstantSource;
import java.util.List;

/** Runs the {@link PodStep} for what the gate approved, and then posts its Events. */
public final class Steps {
  private final ApiClient api;
  private final InstantSource clock;
  private final Counter denials;
  private final ContainerStamps stamps = new ContainerStamps();
  private final SwapStep swap = new SwapStep(stamps);

  private final RoutineEvents routineEvents;

  public Steps(
      ApiClient api, RoutineEvents routineEvents, InstantSource clock, MeterRegistry meters) {
    this.routineEvents = routineEvents;
    this.api = api;
    this.clock = clock;
    denials = meters.counter("lastcall.admission.denials");
  }

  public StepContext context(LivePod live, List<String> calls, Runnable freeWorker) {
    return new StepContext(live, api, clock, denials, calls, freeWorker);
  }

  public StepResult run(StepContext context) {
    return of(context.live().step()).run(context);
  }

  /**
   * An Event that cannot be posted shows among the calls, unless it is the routine one. It fails
   * only a step that does nothing else.
   */
  public StepResult postEvents(StepContext context, StepResult result) {
    return new EventRecorder(context)
        .afterStep(routineEvents)
        .filter(_ -> context.live().step() == Step.WARN)
        .<StepResult>map(problem ->
            new StepResult.Incomplete(
                ActionReason.CALL_FAILED, "Cannot post the Event: " + problem))
        .orElse(result);
  }

  private PodStep of(Step step) {
    return switch (step) {
      case NONE, WARN, PROBE, RELEASE -> _ -> new StepResult.Done();
      case MARK, UNMARK -> new MarkStep();
      case LATCH -> new LabelStep();
      case QUIT -> new QuitStep(stamps);
      case EXEC -> new ExecStep(stamps);
      case SWAP -> swap;
      case RESTORE -> new RestoreStep(stamps);
      case CONCLUDE -> new ConcludeStep();
      case FAIL -> new FailStep();
      case FAIL_JOB -> new FailJobStep();
      case DELETE, FORCE_DELETE -> new DeleteStep();
    };
  }
}
