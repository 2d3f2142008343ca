package dev.lastcall.cli.inspect;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import dev.lastcall.core.pod.Condition;
import dev.lastcall.core.pod.Pod;
import dev.lastcall.core.text.Text;
import dev.lastcall.kube.api.JsonFields;
import dev.lastcall.kube.read.Events;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * What Lastcall has done and said. Its steps stay on a pod for as long as that exists, and its
 * Events for about an hour.
 */
final class History {
  record Entry(Instant at, String what) {}

  private record Said(String namespace, String kind, String uid, String reason, Entry entry) {}

  /** By the name of what they are about. */
  private final SetMultimap<String, Said> events = HashMultimap.create();

  void add(JsonNode event) {
    String reason = JsonFields.text(event, "reason");
    JsonNode about = event.path("involvedObject");
    if (reason.startsWith("Lastcall")) {
      String message = Text.shortened(JsonFields.text(event, "message"), 1024);
      events.put(
          JsonFields.text(about, "name"),
          new Said(
              JsonFields.metadata(event, "namespace"),
              JsonFields.text(about, "kind"),
              JsonFields.text(about, "uid"),
              reason,
              new Entry(Events.lastSeen(event), message)));
    }
  }

  List<Entry> of(Pod pod) {
    boolean concluded = pod.condition(Condition.CONCLUDED).isPresent();
    Stream<Entry> said =
        events.get(pod.name()).stream()
            .filter(each ->
                each.namespace().equals(pod.namespace())
                    && each.uid().equals(pod.uid())
                    && !(concluded && each.reason().equals("LastcallFailed")))
            .map(Said::entry);
    return sorted(
        Stream.concat(
            said, pod.conditions().stream().flatMap(condition -> step(pod, condition).stream())));
  }

  /** For an owner, or a pod that is gone. */
  List<Entry> of(Predicate<String> namespace, String name, Predicate<String> kind) {
    return sorted(
        events.get(name).stream()
            .filter(each -> namespace.test(each.namespace()) && kind.test(each.kind()))
            .map(Said::entry));
  }

  private static List<Entry> sorted(Stream<Entry> entries) {
    return entries.sorted(Comparator.comparing(Entry::at).thenComparing(Entry::what)).toList();
  }

  private static Optional<Entry> step(Pod pod, Condition condition) {
    String type = condition.type();
    String what;
    if (type.equals(Condition.CONCLUDED)) {
      what =
          "Lastcall gave the pod the phase "
              + pod.phase()
              + ", for the cause "
              + condition.reason()
              + ".";
    } else if (condition.stampsAStep()) {
      String step =
          type.substring(0, type.indexOf('.')) + " of " + type.substring(type.indexOf('/') + 1);
      what =
          condition.reason().equals(Condition.ACCEPTED)
              ? "Lastcall stopped a sidecar after the work had ended: " + step + "."
              : "Lastcall's " + step + " was refused.";
    } else {
      return Optional.empty();
    }
    return Optional.of(
        new Entry(
            condition.since().truncatedTo(ChronoUnit.SECONDS),
            (what + " " + condition.message()).strip()));
  }
}
