package dev.lastcall.actuator.step;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.lastcall.actuator.gate.LivePod;
import dev.lastcall.core.pod.Condition;
import dev.lastcall.core.pod.Container;
import dev.lastcall.core.pod.UnstartableImage;
import dev.lastcall.core.record.Step;
import dev.lastcall.kube.api.ApiClient;
import dev.lastcall.kube.api.ApiResponse;
import dev.lastcall.kube.api.JsonFields;
import java.time.Duration;
import java.util.List;
import tools.jackson.databind.JsonNode;

/**
 * Changes sidecars' images to references that cannot start. The result label and the stamp go in
 * the same write, so no sidecar is signalled without them.
 */
final class SwapStep implements PodStep {

  /**
   * A policy can depend on the namespace and on the image, and one tenant's must not affect
   * another.
   */
  private record Swap(String namespace, List<String> images) {}

  private final ContainerStamps stamps;

  /** What admission refused lately, so that the next pod like it does not send the same. */
  private final Cache<Swap, ApiResponse> refusals =
      Caffeine.newBuilder().maximumSize(10_000).expireAfterWrite(Duration.ofMinutes(5)).build();

  SwapStep(ContainerStamps stamps) {
    this.stamps = stamps;
  }

  @Override
  public StepResult run(StepContext context) {
    ApiResponse first = swap(context, UnstartableImage.MALFORMED);
    ApiResponse last = first.refused() ? swap(context, UnstartableImage.ZERO_DIGEST) : first;
    // One that was swapped already lacks its stamp, and the leash allows no annotation for it now.
    return last.ok() && context.live().containers().stream().noneMatch(Container::swapped)
        ? new StepResult.Done()
        : stamps.stampAll(context, last);
  }

  private ApiResponse swap(StepContext context, UnstartableImage form) {
    LivePod live = context.live();
    List<Container> containers = live.containers();
    Swap swap =
        new Swap(
            live.pod().namespace(),
            containers.stream().map(each -> form.of(each.image())).toList());
    ApiResponse remembered = refusals.getIfPresent(swap);
    if (remembered != null) {
      return remembered;
    }
    PodPatch patch =
        live.labelsResult() ? new PodPatch(live).resultLabel(true) : new PodPatch(live);
    for (Container each : containers) {
      if (!each.swapped()) {
        patch.image(each.name(), form.of(each.image()), each.image());
        patch.annotation(
            Condition.stampType(Step.SWAP, each.name()),
            context.clock().instant() + " " + live.verdict().ruleName());
      }
    }
    ApiResponse response =
        context.writeUncounted(
            "PATCH", live.path(), ApiClient.STRATEGIC, patch.body(), live.deadline());
    JsonNode written = response.body().at("/spec/containers");
    if (response.ok()
        && !containers.stream()
            .allMatch(each ->
                UnstartableImage.matches(
                    JsonFields.text(JsonFields.item(written, "name", each.name()), "image")))) {
      response = new ApiResponse(400, "a mutating webhook changed the image");
    }
    if (response.refused()) {
      refusals.put(swap, response);
    }
    return form == UnstartableImage.MALFORMED ? response : context.countDenial(response);
  }
}
