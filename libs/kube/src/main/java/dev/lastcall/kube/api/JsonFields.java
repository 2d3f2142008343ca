package dev.lastcall.kube.api;

import dev.lastcall.core.text.Text;
import dev.lastcall.core.text.Timestamps;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** Reads the plain values of Kubernetes objects. What is absent is empty. */
public final class JsonFields {
  /** Messages are cut to this, which keeps a snapshot small whatever the kubelet says. */
  public static final int MAX_MESSAGE = 900;

  private JsonFields() {}

  public static String text(JsonNode parent, String field) {
    return text(parent.path(field));
  }

  public static String text(JsonNode value) {
    return value.isValueNode() && !value.isNull() ? value.asString() : "";
  }

  /** For text that many pods have in common, of which one copy is kept. */
  public static String shared(JsonNode parent, String field) {
    String text = text(parent, field);
    return text.isEmpty() ? "" : text.intern();
  }

  public static String message(JsonNode parent) {
    return Text.shortened(text(parent, "message"), MAX_MESSAGE);
  }

  public static @Nullable Instant time(JsonNode parent, String field) {
    String text = text(parent, field);
    // YAML libraries write a time back with a space in it.
    Instant time = text.isEmpty() ? null : Timestamps.parse(text.replace(' ', 'T'));
    if (time != null && !Character.isDigit(text.charAt(0))) {
      throw new DateTimeException("The time " + Text.shortened(text, 60) + " is out of range");
    }
    return time;
  }

  public static String metadata(JsonNode object, String field) {
    return text(object.path("metadata"), field);
  }

  /** In order of their keys, so that equal pods give equal records. */
  public static Map<String, String> labels(JsonNode object) {
    Map<String, String> labels = new TreeMap<>();
    object
        .path("metadata")
        .path("labels")
        .forEachEntry((key, value) -> labels.put(key, text(value).intern()));
    return labels.isEmpty() ? Map.of() : labels;
  }

  /** The condition {@code Ready} of a pod or a node, if it is true. */
  public static Optional<JsonNode> ready(JsonNode object) {
    return Optional.of(item(object.at("/status/conditions"), "type", "Ready"))
        .filter(condition -> text(condition, "status").equals("True"));
  }

  /** The item of a list that has this value in this field, or a missing node. */
  public static JsonNode item(JsonNode list, String field, String value) {
    for (JsonNode item : list) {
      if (text(item, field).equals(value)) {
        return item;
      }
    }
    return MissingNode.getInstance();
  }
}
