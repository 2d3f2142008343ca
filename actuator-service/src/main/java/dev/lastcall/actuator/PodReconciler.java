package dev.lastcall.actuator;

import dev.lastcall.actuator.ActionRecorder.Result;
import dev.lastcall.actuator.gate.Budget;
import dev.lastcall.actuator.gate.Gate;
import dev.lastcall.actuator.gate.GateResult;
import dev.lastcall.actuator.gate.LivePod;
import dev.lastcall.actuator.hold.Holds;
import dev.lastcall.actuator.step.EventRecorder;
import dev.lastcall.actuator.step.StepContext;
import dev.lastcall.actuator.step.StepResult;
import dev.lastcall.actuator.step.Steps;
import dev.lastcall.core.record.ActionReason;
import dev.lastcall.core.record.Decision;
import dev.lastcall.core.record.Outcome;
import dev.lastcall.core.record.Step;
import dev.lastcall.core.text.UserException;
import dev.lastcall.kube.api.ApiResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Takes one decision through the gate, the hold and its step, to its record. */
final class PodReconciler implements WorkQueue.Processor<PodReconciler.Request> {
  /**
   * Each write names the version of the pod that the gate saw, so a pod that changes is checked
   * again.
   */
  private static final int TRIES = 5;

  /** A deferred step is tried no sooner than this, in case a watch and a read disagree. */
  private static final Duration REQUEUE_DELAY = Duration.ofSeconds(2);

  /** A decision, when it arrived, and what to complete when its outcome is in Kafka. */
  record Request(Decision decision, Instant received, CompletableFuture<Boolean> recorded) {
    /** A conclude races the kubelet, a timer has minutes to run, and no pod waits for a restore. */
    WorkQueue.Priority priority() {
      return switch (decision.step()) {
        case NONE -> WorkQueue.Priority.TRIVIAL;
        case CONCLUDE -> WorkQueue.Priority.HIGH;
        case MARK, WARN -> WorkQueue.Priority.BELOW_NORMAL;
        case RESTORE -> WorkQueue.Priority.LOW;
        default -> WorkQueue.Priority.NORMAL;
      };
    }
  }

  private final Gate gate;
  private final Budget budget;
  private final Holds holds;
  private final Steps steps;
  private final PodsInFlight inFlight;
  private final ActionRecorder recorder;

  PodReconciler(
      Gate gate,
      Budget budget,
      Holds holds,
      Steps steps,
      PodsInFlight inFlight,
      ActionRecorder recorder) {
    this.gate = gate;
    this.budget = budget;
    this.holds = holds;
    this.steps = steps;
    this.inFlight = inFlight;
    this.recorder = recorder;
  }

  @Override
  public Optional<WorkQueue.Requeue> process(Request request, Runnable freeWorker) {
    Decision decision = request.decision();
    inFlight.decided(decision);
    if (decision.step() == Step.NONE) {
      budget.release(decision.namespace(), decision.uid());
      request.recorded().complete(true);
      return Optional.empty();
    }
    Attempt attempt = new Attempt(decision, request.received(), freeWorker);
    Result result = attempt.run();
    if (!result.reason().equals(ActionReason.BUDGET.toString())) {
      budget.release(decision.namespace(), decision.uid());
    }
    recorder.finished(decision, result, attempt.calls, request.recorded());
    return attempt.requeue;
  }

  private final class Attempt {
    private final Decision decision;
    private final Instant received;
    private final Runnable freeWorker;
    private final List<String> calls = new ArrayList<>();
    private final Holds.Claim hold = holds.claim();
    private @Nullable LivePod approved;
    private Optional<WorkQueue.Requeue> requeue = Optional.empty();

    Attempt(Decision decision, Instant received, Runnable freeWorker) {
      this.received = received;
      this.decision = decision;
      this.freeWorker = freeWorker;
    }

    Result run() {
      try (hold) {
        for (int tries = 0; tries < TRIES; tries++) {
          Optional<Result> result =
              switch (gate.check(decision, received)) {
                case GateResult.Approved(LivePod live) -> act(live);
                case GateResult.Refused(var reason, var message) ->
                    Optional.of(Result.of(null, reason, message));
                case GateResult.DryRun(var reason, var message) ->
                    Optional.of(new Result(null, Outcome.DRY_RUN, reason, message));
                case GateResult.Deferred(var reason, var message, var ready) ->
                    defer(reason, message, ready);
              };
          if (result.isPresent()) {
            return result.get();
          }
        }
        return Result.of(
            approved,
            ActionReason.CONFLICT,
            "Each time, the pod changed or the write waited too long before it could be sent.");
      } catch (RuntimeException e) {
        return Result.of(approved, ActionReason.CALL_FAILED, UserException.describe(e));
      }
    }

    /** Empty if nothing was changed, and the gate must check the pod again. */
    private Optional<Result> act(LivePod live) {
      if (approved == null) {
        recorder.starting(decision, live);
      }
      approved = live;
      StepContext context = steps.context(live, calls, freeWorker);
      Optional<String> noHold =
          live.writesFinalPhase()
              ? hold.acquire(live.json(), live.pod(), calls::add)
              : Optional.empty();
      if (noHold.isPresent()) {
        String message =
            "Its room cannot be held, so the node's next pod might be rejected. " + noHold.get();
        new EventRecorder(context).blocked(message);
        return defer(ActionReason.NO_HOLD, message, () -> false);
      }
      StepResult result;
      try {
        result = steps.run(context);
      } catch (RuntimeException e) {
        if (!(e instanceof ApiResponse.Failed failed) || failed.response().inDoubt()) {
          hold.keep();
        }
        throw e;
      }
      if (result instanceof StepResult.Stale) {
        return Optional.empty();
      }
      hold.keep();
      budget.spent(decision.uid());
      inFlight.taken(live);
      recorder.freed(live);
      return Optional.of(
          steps.postEvents(context, result)
                  instanceof StepResult.Incomplete(var reason, var message)
              ? Result.of(live, reason, message)
              : Result.of(live, Outcome.DONE));
    }

    private Optional<Result> defer(ActionReason reason, String message, BooleanSupplier ready) {
      requeue =
          Optional.of(
              new WorkQueue.Requeue(
                  reason == ActionReason.BUDGET ? Duration.ZERO : REQUEUE_DELAY, ready));
      return Optional.of(Result.of(approved, reason, message));
    }
  }
}
