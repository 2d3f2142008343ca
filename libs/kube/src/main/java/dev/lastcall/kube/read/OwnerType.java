package dev.lastcall.kube.read;

import static java.util.Objects.requireNonNullElse;

import dev.lastcall.core.pod.Owner;
import dev.lastcall.core.pod.OwnerState;
import dev.lastcall.core.pod.Pod;
import dev.lastcall.core.rules.Engine;
import dev.lastcall.core.rules.Rules;
import dev.lastcall.kube.api.ApiResource;
import dev.lastcall.kube.api.JsonFields;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** A kind of owner that an engine knows. */
public record OwnerType(Engine engine, Engine.OwnerKind kind) {

  public static Optional<OwnerType> of(Pod pod, Rules rules) {
    for (Engine engine : rules.engines()) {
      Optional<Engine.OwnerKind> kind = engine.ownerKind(pod);
      if (kind.isPresent()) {
        return Optional.of(new OwnerType(engine, kind.get()));
      }
    }
    return Optional.empty();
  }

  /** The type of an object, if some engine's pods can have it as their owner. */
  public static Optional<OwnerType> ofObject(String apiVersion, String kind, Rules rules) {
    Owner object = Owner.controller(apiVersion, kind, "", "");
    return rules.engines().stream()
        .flatMap(engine ->
            engine.owners().stream()
                .filter(each -> each.matches(object))
                .map(each -> new OwnerType(engine, each)))
        .findFirst();
  }

  public ApiResource resource(String apiVersion) {
    return new ApiResource(
        apiVersion, kind.resource(), "", kind.labels() == null ? "" : kind.labels().toString());
  }

  /** The type of this owner's controller, if an engine records the end there. */
  public Optional<OwnerType> above(Owner controller, Rules rules) {
    return rules.engines().stream()
        .filter(other -> other.through().stream().anyMatch(each -> each.name().equals(kind.kind())))
        .flatMap(other ->
            other.owners().stream()
                .filter(each -> each.matches(controller))
                .map(each -> new OwnerType(other, each)))
        .findFirst();
  }

  /** The status of an owner that is known not to exist. */
  public OwnerStatus missing() {
    return engine.abandonedIfGone()
        ? new OwnerStatus(OwnerState.GONE, null, Map.of())
        : OwnerStatus.UNKNOWN;
  }

  public OwnerStatus status(JsonNode owner) {
    if (kind.labels() != null && !kind.labels().matches(JsonFields.labels(owner))) {
      return OwnerStatus.UNKNOWN;
    }
    return new OwnerStatus(state(owner), Pods.owner(owner.path("metadata")), attempts(owner));
  }

  /** Tasks that are on attempt 0 are left out, so that a large workflow costs little memory. */
  private Map<String, Integer> attempts(JsonNode owner) {
    if (engine.attempts() == null) {
      return Map.of();
    }
    String[] path = engine.attempts().field().split("\\.\\*\\.", 2);
    Map<String, Integer> attempts = new HashMap<>();
    if (path.length == 1) {
      attempts.put("", at(owner, path[0]).asInt(0));
    } else {
      at(owner, path[0])
          .forEachEntry((task, status) -> attempts.put(task, at(status, path[1]).asInt(0)));
    }
    attempts.values().removeIf(attempt -> attempt == 0);
    return Map.copyOf(attempts);
  }

  private static JsonNode at(JsonNode object, String dottedPath) {
    return object.at("/" + dottedPath.replace('.', '/'));
  }

  /** Success is looked for first, since it is the state in which least is done. */
  private OwnerState state(JsonNode owner) {
    if (any(engine.succeeded(), owner)) {
      return OwnerState.SUCCEEDED;
    } else if (any(engine.failed(), owner)) {
      return OwnerState.FAILED;
    }
    return any(engine.ended(), owner) ? OwnerState.ENDED : OwnerState.ACTIVE;
  }

  private static boolean any(List<Engine.OwnerCheck> tests, JsonNode owner) {
    return tests.stream().anyMatch(test -> holds(test, owner));
  }

  private static boolean holds(Engine.OwnerCheck test, JsonNode owner) {
    if (test.labels() != null) {
      return test.labels().matches(JsonFields.labels(owner));
    } else if (test.condition() != null) {
      return owner
          .path("status")
          .path("conditions")
          .valueStream()
          .anyMatch(each ->
              (JsonFields.text(each, "type") + "=" + JsonFields.text(each, "status"))
                  .equals(test.condition()));
    } else if (test.field() != null) {
      return test.in().contains(JsonFields.text(at(owner, test.field())));
    }
    String container = requireNonNullElse(test.containerSucceeded(), test.containerFailed());
    JsonNode exit =
        JsonFields.item(owner.path("status").path("containerStatuses"), "name", container)
            .path("state")
            .path("terminated");
    boolean succeeded = exit.path("exitCode").asInt(0) == 0;
    boolean lasts =
        succeeded || JsonFields.text(owner.path("spec"), "restartPolicy").equals("Never");
    return !exit.isMissingNode() && lasts && succeeded == (test.containerSucceeded() != null);
  }
}
