package dev.lastcall.kube.read;

import dev.lastcall.core.pod.Container;
import dev.lastcall.core.pod.Image;
import dev.lastcall.core.pod.Lists;
import dev.lastcall.core.pod.Names;
import dev.lastcall.core.pod.State;
import dev.lastcall.core.pod.UnstartableImage;
import dev.lastcall.core.rules.ContainerMatcher;
import dev.lastcall.core.rules.Rules;
import dev.lastcall.core.rules.Sidecar;
import dev.lastcall.kube.api.JsonFields;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** Reads a pod's containers, each with its status. */
final class Containers {
  private static final List<String> READ_ONLY =
      List.of("projected", "secret", "configMap", "downwardAPI", "image");
  private static final List<String> PROBES =
      List.of("readinessProbe", "livenessProbe", "startupProbe");

  private final Set<String> readOnlyVolumes = new HashSet<>();
  private final JsonNode pod;
  private final Rules rules;
  private final boolean declarationsKnown;
  private final Set<String> declared = new HashSet<>();

  Containers(JsonNode pod, Rules rules) {
    this.pod = pod;
    this.rules = rules;
    for (JsonNode volume : pod.path("spec").path("volumes")) {
      if (Lists.any(READ_ONLY, volume::has)) {
        readOnlyVolumes.add(JsonFields.text(volume, "name"));
      }
    }
    // Managed fields are filled before admission, so only a container that was sent has a "."
    // entry.
    for (JsonNode manager : pod.path("metadata").path("managedFields")) {
      for (Map.Entry<String, JsonNode> entry :
          manager.path("fieldsV1").path("f:spec").path("f:containers").properties()) {
        if (entry.getValue().has(".")) {
          declared.add(entry.getKey());
        }
      }
    }
    declarationsKnown =
        pod.path("spec").path("containers").valueStream().anyMatch(this::isDeclared);
  }

  boolean declarationsKnown() {
    return declarationsKnown;
  }

  private boolean isDeclared(JsonNode spec) {
    return declared.contains("k:{\"name\":\"" + JsonFields.text(spec, "name") + "\"}");
  }

  List<Container> all() {
    List<Container> all = new ArrayList<>();
    for (JsonNode spec : pod.path("spec").path("initContainers")) {
      boolean lasting = JsonFields.text(spec, "restartPolicy").equals("Always");
      Container.Kind kind = lasting ? Container.Kind.NATIVE_SIDECAR : Container.Kind.INIT;
      all.add(read(spec, kind, false));
    }

    for (JsonNode spec : pod.path("spec").path("containers")) {
      all.add(read(spec, Container.Kind.ORDINARY, declarationsKnown && !isDeclared(spec)));
    }
    return List.copyOf(all);
  }

  /** Only an ordinary container can be a sidecar, so the evidence for that is kept of no other. */
  private Container read(JsonNode spec, Container.Kind kind, boolean injected) {
    boolean ordinary = kind == Container.Kind.ORDINARY;
    JsonNode evidence = ordinary ? spec : MissingNode.getInstance();
    String name = JsonFields.shared(spec, "name");
    String image = JsonFields.shared(spec, "image");
    String originalImage =
        ordinary && UnstartableImage.matches(image)
            ? JsonFields.shared(
                pod.path("metadata").path("annotations"), Names.ORIGINAL_IMAGE + name)
            : "";
    List<String> signs = new ArrayList<>();
    for (ContainerMatcher sign : rules.signs()) {
      if (ordinary && ContainerMatchers.shows(sign, pod, spec)) {
        signs.add(sign.id().intern());
      }
    }
    return new Container(
        name,
        kind,
        image,
        originalImage,
        injected,
        List.copyOf(signs),
        evidence.path("lifecycle").hasNonNull("preStop"),
        ordinary && runsOtherProgram(spec, originalImage.isEmpty() ? image : originalImage),
        !evidence.path("ports").isEmpty() || Lists.any(PROBES, evidence::hasNonNull),
        volumes(evidence),
        false,
        JsonFields.shared(evidence, "restartPolicy"),
        restartRules(spec),
        state(spec, ordinary ? "containerStatuses" : "initContainerStatuses"));
  }

  private boolean runsOtherProgram(JsonNode spec, String reference) {
    Image image = Image.of(reference);
    for (Sidecar entry : rules.sidecars()) {
      if (entry.hasImage(image)) {
        // An entry that the user added needs no programs.
        return !(entry.programs().isEmpty() && rules.ownSidecars().contains(entry.name()))
            && !Programs.runs(entry, spec);
      }
    }
    return false;
  }

  private List<String> volumes(JsonNode spec) {
    if (pod.path("spec").path("containers").size() == 1) {
      return List.of();
    }
    Set<String> names = new LinkedHashSet<>();
    for (JsonNode mount : spec.path("volumeMounts")) {
      if (!readOnlyVolumes.contains(JsonFields.text(mount, "name"))) {
        names.add(JsonFields.shared(mount, "name"));
      }
    }
    return List.copyOf(names);
  }

  private static List<Container.RestartRule> restartRules(JsonNode spec) {
    List<Container.RestartRule> restartRules = new ArrayList<>();
    for (JsonNode rule : spec.path("restartPolicyRules")) {
      JsonNode codes = rule.path("exitCodes");
      restartRules.add(
          new Container.RestartRule(
              JsonFields.shared(rule, "action"),
              !JsonFields.text(codes, "operator").equals("NotIn"),
              codes.path("values").valueStream().map(code -> code.asInt(0)).toList()));
    }
    return List.copyOf(restartRules);
  }

  private State state(JsonNode spec, String statuses) {
    JsonNode status =
        JsonFields.item(pod.path("status").path(statuses), "name", JsonFields.text(spec, "name"));
    JsonNode state = status.path("state");
    int restarts = status.path("restartCount").asInt(0);
    if (state.hasNonNull("running")) {
      boolean probing =
          JsonFields.text(spec, "restartPolicy").equals("Always")
              && !status.path("started").asBoolean(false);
      return new State(
          State.Status.RUNNING,
          "",
          "",
          0,
          null,
          restarts + 1,
          probing && statuses.startsWith("init"));
    }
    if (state.hasNonNull("terminated")) {
      JsonNode exit = state.path("terminated");
      return new State(
          State.Status.TERMINATED,
          JsonFields.shared(exit, "reason"),
          "",
          exit.path("exitCode").asInt(0),
          JsonFields.time(exit, "finishedAt"),
          restarts + 1);
    }
    JsonNode wait = state.path("waiting");
    String reason = JsonFields.shared(wait, "reason");
    int starts = restarts + (status.path("lastState").hasNonNull("terminated") ? 1 : 0);
    return new State(State.Status.WAITING, reason, WaitingMessages.of(wait, spec), 0, null, starts);
  }
}
