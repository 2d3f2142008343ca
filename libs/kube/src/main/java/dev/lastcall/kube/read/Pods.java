package dev.lastcall.kube.read;

import static java.util.Objects.requireNonNullElse;

import dev.lastcall.core.pod.Condition;
import dev.lastcall.core.pod.Container;
import dev.lastcall.core.pod.Names;
import dev.lastcall.core.pod.Namespace;
import dev.lastcall.core.pod.Owner;
import dev.lastcall.core.pod.Phase;
import dev.lastcall.core.pod.Pod;
import dev.lastcall.core.record.Step;
import dev.lastcall.core.rules.Rules;
import dev.lastcall.core.text.Text;
import dev.lastcall.core.text.Timestamps;
import dev.lastcall.kube.Pause;
import dev.lastcall.kube.api.JsonFields;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Trims a pod object to what decisions need. */
public final class Pods {
  /** Far more than any list of container names. A longer value is cut, and so is not understood. */
  private static final int MAX_ANNOTATION = 4096;

  private static final int MAX_BARE_KEYS = 100;

  /** The API server takes any number, and a larger one could not be added to a time. */
  private static final int MAX_GRACE_SECONDS = 365 * 86_400;

  /** A time with a longer year could not be added to. */
  private static final int YEAR_DIGITS = 4;

  private Pods() {}

  public static Pod read(JsonNode pod, Rules rules) {
    JsonNode metadata = pod.path("metadata");
    JsonNode spec = pod.path("spec");
    JsonNode status = pod.path("status");
    Containers reader = new Containers(pod, rules);
    List<Container> containers = reader.all();
    String restartPolicy = JsonFields.shared(spec, "restartPolicy");
    Instant created =
        requireNonNullElse(JsonFields.time(metadata, "creationTimestamp"), Instant.EPOCH);
    List<Condition> conditions = conditions(status, created);
    containers.forEach(each -> swapStamp(metadata, each, created).ifPresent(conditions::add));
    return new Pod(
        JsonFields.text(metadata, "uid"),
        JsonFields.shared(metadata, "namespace"),
        JsonFields.text(metadata, "name"),
        created,
        JsonFields.time(status, "startTime"),
        JsonFields.time(metadata, "deletionTimestamp"),
        JsonFields.labels(pod),
        annotations(metadata, rules),
        List.copyOf(
            metadata
                .path("finalizers")
                .valueStream()
                .map(each -> JsonFields.text(each).intern())
                .toList()),
        owner(metadata),
        JsonFields.shared(spec, "nodeName"),
        restartPolicy.isEmpty() ? "Always" : restartPolicy,
        Math.clamp(spec.path("terminationGracePeriodSeconds").asLong(30), 0, MAX_GRACE_SECONDS),
        spec.path("hostNetwork").asBoolean(false),
        PodRequests.of(pod),
        Phase.of(JsonFields.text(status, "phase")),
        List.copyOf(conditions),
        reader.declarationsKnown(),
        containers);
  }

  public static Namespace namespace(JsonNode namespace, Rules rules) {
    Map<String, String> labels = new TreeMap<>(JsonFields.labels(namespace));
    String mode = requireNonNullElse(labels.remove(Names.MODE), "");
    if (!rules.readsNamespaceLabels()) {
      labels.keySet().removeIf(key -> !Names.resemblesOurs(key));
    }
    Map<String, String> annotations = new TreeMap<>(annotations(namespace.path("metadata"), rules));
    // There it is the emergency stop, which the actuator reads itself.
    if (Pause.of(namespace).isPresent()) {
      annotations.remove(Names.PAUSED);
    }
    return new Namespace(mode, labels, annotations);
  }

  private static Map<String, String> annotations(JsonNode metadata, Rules rules) {
    Map<String, String> kept = new TreeMap<>();
    for (Map.Entry<String, JsonNode> annotation : metadata.path("annotations").properties()) {
      String key = annotation.getKey();
      if (rules.annotations().contains(key)) {
        kept.put(key, Text.shortened(JsonFields.text(annotation.getValue()), MAX_ANNOTATION));
      } else if (rules.annotationKeys().contains(key)
          || (rules.readsKey(key) && kept.size() < MAX_BARE_KEYS)) {
        kept.put(key, "");
      }
    }
    return kept.isEmpty() ? Map.of() : kept;
  }

  /** The controller, or else the only owner. */
  static @Nullable Owner owner(JsonNode metadata) {
    JsonNode owners = metadata.path("ownerReferences");
    JsonNode owner = JsonFields.item(owners, "controller", "true");
    if (owner.isMissingNode() && owners.size() == 1) {
      owner = owners.path(0);
    }
    return owner.isMissingNode()
        ? null
        : new Owner(
            JsonFields.shared(owner, "apiVersion"),
            JsonFields.shared(owner, "kind"),
            JsonFields.shared(owner, "name"),
            JsonFields.shared(owner, "uid"),
            !owner.path("controller").asBoolean(false));
  }

  private static List<Condition> conditions(JsonNode status, Instant created) {
    List<Condition> kept = new ArrayList<>();
    boolean concluded =
        !JsonFields.item(status.path("conditions"), "type", Condition.CONCLUDED).isMissingNode();
    for (JsonNode condition : status.path("conditions")) {
      boolean holds = JsonFields.text(condition, "status").equals("True");
      String type = JsonFields.text(condition, "type");
      if (Condition.matters(type, holds)
          || (concluded && type.equals(Condition.CONTAINERS_READY))) {
        kept.add(
            new Condition(
                JsonFields.shared(condition, "type"),
                holds,
                JsonFields.shared(condition, "reason"),
                Text.shortened(JsonFields.text(condition, "message"), JsonFields.MAX_MESSAGE + 100),
                requireNonNullElse(JsonFields.time(condition, "lastTransitionTime"), created)));
      }
    }
    return kept;
  }

  /**
   * A swap cannot write to the status, so its stamp is an annotation: the time, then the rule. One
   * from before the pod was created came with a copy.
   */
  private static Optional<Condition> swapStamp(
      JsonNode metadata, Container container, Instant created) {
    String type = Condition.stampType(Step.SWAP, container.name());
    String[] stamp = JsonFields.text(metadata.path("annotations"), type).split(" ", 2);
    try {
      return stamp[0].indexOf('-') == YEAR_DIGITS
          ? Optional.of(
                  new Condition(
                      type,
                      true,
                      Condition.ACCEPTED,
                      Text.byRule("", stamp.length == 2 ? stamp[1] : ""),
                      Timestamps.parse(stamp[0])))
              .filter(found -> container.swapped() || found.since().isAfter(created))
          : Optional.empty();
    } catch (DateTimeException e) {
      return Optional.empty();
    }
  }
}
