package dev.lastcall.actuator.step;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.lastcall.actuator.gate.LivePod;
import dev.lastcall.core.pod.Condition;
import dev.lastcall.core.record.ActionReason;
import dev.lastcall.core.rules.Sidecar;
import dev.lastcall.kube.api.ApiClient;
import dev.lastcall.kube.api.ApiResponse;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Collectors;

/**
 * Stamps the pod with how a call for each container went. The calls are safe to repeat, so a crash
 * before the stamp only repeats them.
 */
final class ContainerStamps {
  /** After this many calls in a row with no answer, the method counts as refused. */
  private static final int MAX_UNANSWERED = 3;

  private final Cache<String, Integer> unanswered =
      Caffeine.newBuilder().maximumSize(10_000).build();

  /** Gives the pod the result label if it needs one, and then makes the call for each container. */
  StepResult labelAndCall(StepContext context, BiFunction<String, Sidecar, ApiResponse> call) {
    LivePod live = context.live();
    if (live.labelsResult() && new LabelStep().run(context) instanceof StepResult.Stale stale) {
      return stale;
    }
    Map<String, ApiResponse> responses = new LinkedHashMap<>();
    for (String container : live.plan().containers()) {
      responses.put(
          container,
          call.apply(
              container,
              requireNonNull(live.verdict().roles().classified(container).orElseThrow().entry())));
    }
    // A container whose call was not sent gets no stamp, and so is decided for again.
    boolean someNotSent = responses.values().removeIf(ApiResponse.EXPIRED::equals);
    StepResult result = responses.isEmpty() ? new StepResult.Stale() : stamp(context, responses);
    return someNotSent && result instanceof StepResult.Done
        ? new StepResult.Incomplete(
            ActionReason.CONFLICT, "There was time to call only " + responses.keySet() + ".")
        : result;
  }

  /** For one write that covered all the step's containers. */
  StepResult stampAll(StepContext context, ApiResponse response) {
    return response.stale()
        ? new StepResult.Stale()
        : stamp(
            context,
            context.live().plan().containers().stream()
                .collect(Collectors.toMap(name -> name, _ -> response)));
  }

  private StepResult stamp(StepContext context, Map<String, ApiResponse> responses) {
    LivePod live = context.live();
    String action = live.step() + " " + String.join(", ", live.plan().containers());
    String key = live.pod().uid() + action;
    for (ApiResponse response : responses.values()) {
      if (!response.ok()
          && !response.refused()
          && (response.code() == 429
              || unanswered.asMap().merge(key, 1, Integer::sum) < MAX_UNANSWERED)) {
        response.orThrow(action);
      }
    }
    // A refusal must not overwrite the stamp of another actuator, whose quit is why the port is
    // closed. After the label was written, the version differs, and the step is checked again.
    boolean accepted = responses.values().stream().anyMatch(ApiResponse::ok);
    PodPatch patch = accepted ? new PodPatch(live).anyVersion() : new PodPatch(live);
    responses.forEach((container, response) ->
        patch.condition(
            context.condition(
                Condition.stampType(live.step(), container),
                response.ok() ? Condition.ACCEPTED : Condition.REFUSED,
                response.problem())));
    // It records what has happened, so it has no deadline.
    ApiResponse stamped =
        context.write(
            "PATCH", live.path() + "/status", ApiClient.STRATEGIC, patch.body(), Instant.MAX);
    if (StepResult.of(stamped, "stamp the pod") instanceof StepResult.Stale stale && !accepted) {
      return stale;
    }
    unanswered.invalidate(key);
    return responses.values().stream()
        .filter(response -> !response.ok())
        .findFirst()
        .<StepResult>map(response ->
            new StepResult.Incomplete(
                response.refused() ? ActionReason.CALL_REFUSED : ActionReason.CALL_FAILED,
                "Cannot " + action + ": " + response.problem()))
        .orElse(new StepResult.Done());
  }
}
