package dev.lastcall.cli.inspect;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import dev.lastcall.core.decision.Verdict;
import dev.lastcall.core.pod.Pod;
import dev.lastcall.core.text.Text;
import dev.lastcall.kube.api.JsonFields;
import dev.lastcall.kube.read.PodRequests;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Finds the ResourceQuotas that refuse new pods or nearly do, and the hung pods that use them. */
final class Quotas {
  private static final double NEARLY_FULL = 0.9;
  private static final Pattern REFUSAL =
      Pattern.compile("exceeded quota: ([-.a-z0-9]+), requested: ([^=]+)=");

  /** {@code scopes} are those that the pod is in, as a quota spells them. */
  private record Usage(Map<String, BigDecimal> amounts, Set<String> scopes, String priorityClass) {}

  private final ListMultimap<String, JsonNode> byNamespace =
      MultimapBuilder.treeKeys().arrayListValues().build();
  private final Map<String, Usage> byPod = new HashMap<>();
  private final Interner<Usage> usages = Interners.newStrongInterner();

  /** As namespace/quota/resource. */
  private final Set<String> refusals = new HashSet<>();

  /** Throws now, while the source is known, for a quantity that cannot be read. */
  void add(JsonNode quota) {
    amounts(quota, "hard");
    amounts(quota, "used");
    byNamespace.put(JsonFields.metadata(quota, "namespace"), quota);
  }

  boolean any() {
    return !byNamespace.isEmpty();
  }

  void addEvent(JsonNode event) {
    Matcher refusal = REFUSAL.matcher(JsonFields.text(event, "message"));
    if (JsonFields.text(event, "reason").equals("FailedCreate") && refusal.find()) {
      refusals.add(
          JsonFields.metadata(event, "namespace")
              + "/"
              + refusal.group(1)
              + "/"
              + refusal.group(2));
    }
  }

  /** In a file, the quota can come after its pods. */
  void addPod(Pod pod, JsonNode json) {
    if (pod.phase().isFinal()) {
      return;
    }
    Map<String, BigDecimal> amounts = new HashMap<>();
    PodRequests.effective(json)
        .forEach((resource, amount) ->
            amounts.putAll(Map.of(resource, amount, "requests." + resource, amount)));
    PodRequests.limits(json)
        .forEach((resource, amount) -> amounts.put("limits." + resource, amount));
    boolean bestEffort = JsonFields.text(json.path("status"), "qosClass").equals("BestEffort");
    // A failed pod still counts for count/pods, so ending one frees none of that.
    amounts.put("pods", BigDecimal.ONE);
    Set<String> scopes =
        Set.of(
            bestEffort ? "BestEffort" : "NotBestEffort",
            json.path("spec").has("activeDeadlineSeconds") ? "Terminating" : "NotTerminating");
    byPod.put(
        pod.uid(),
        usages.intern(
            new Usage(amounts, scopes, JsonFields.text(json.path("spec"), "priorityClassName"))));
  }

  /**
   * Whether it is worth reading all the pods: a quota that is under half used has room for another
   * like any of them.
   */
  boolean mayRefuse() {
    return !refusals.isEmpty()
        || byNamespace.values().stream()
            .anyMatch(quota ->
                amounts(quota, "hard").entrySet().stream()
                    .anyMatch(hard ->
                        used(quota, hard.getKey())
                                .multiply(BigDecimal.TWO)
                                .compareTo(hard.getValue())
                            > 0));
  }

  /** One sentence for each resource of a quota that is short, and that hung pods use. */
  List<String> notes(List<Verdict> verdicts) {
    ListMultimap<String, Verdict> hung = ArrayListMultimap.create();
    verdicts.stream()
        .filter(each -> each.hung().isPresent() && byPod.containsKey(each.roles().pod().uid()))
        .forEach(each -> hung.put(each.roles().pod().namespace(), each));
    List<String> notes = new ArrayList<>();
    byNamespace.forEach((namespace, quota) ->
        amounts(quota, "hard")
            .forEach((resource, hard) ->
                note(namespace, quota, resource, hard, hung.get(namespace)).ifPresent(notes::add)));
    return notes;
  }

  private Optional<String> note(
      String namespace, JsonNode quota, String resource, BigDecimal hard, List<Verdict> hung) {
    Function<Verdict, BigDecimal> share =
        verdict -> {
          Usage usage = requireNonNull(byPod.get(verdict.roles().pod().uid()));
          return inScope(quota, usage)
              ? usage.amounts().getOrDefault(resource, BigDecimal.ZERO)
              : BigDecimal.ZERO;
        };
    List<Verdict> holders =
        hung.stream()
            .filter(each -> share.apply(each).signum() > 0)
            .sorted(Comparator.comparing(share).reversed())
            .toList();
    String name = JsonFields.metadata(quota, "name");
    BigDecimal used = used(quota, resource);
    boolean refuses =
        used.compareTo(hard) >= 0 || refusals.contains(namespace + "/" + name + "/" + resource);
    if (holders.isEmpty()
        || !(refuses
            || used.doubleValue() >= NEARLY_FULL * hard.doubleValue()
            || used.add(share.apply(holders.getFirst())).compareTo(hard) > 0)) {
      return Optional.empty();
    }
    double held = holders.stream().map(share).mapToDouble(BigDecimal::doubleValue).sum();
    List<String> pods =
        holders.stream()
            .map(each -> each.roles().pod().name() + " (" + each.hung().orElseThrow().cause() + ")")
            .toList();
    return Optional.of(
        "The quota %s/%s %s new pods: %s of %s %s is used. Stuck or hung pods hold %d%% of it: %s."
            .formatted(
                namespace,
                name,
                refuses ? "refuses" : "nearly refuses",
                JsonFields.text(quota.at("/status/used"), resource),
                JsonFields.text(quota.at("/status/hard"), resource),
                resource,
                Math.min(100, Math.round(100 * held / hard.doubleValue())),
                Text.firstNames(pods)));
  }

  private static boolean inScope(JsonNode quota, Usage pod) {
    return quota
            .at("/spec/scopes")
            .valueStream()
            .allMatch(scope -> matches(JsonFields.text(scope), "Exists", List.of(), pod))
        && quota
            .at("/spec/scopeSelector/matchExpressions")
            .valueStream()
            .allMatch(term ->
                matches(
                    JsonFields.text(term, "scopeName"),
                    JsonFields.text(term, "operator"),
                    term.path("values").valueStream().map(JsonFields::text).toList(),
                    pod));
  }

  private static boolean matches(String scope, String operator, List<String> values, Usage pod) {
    if (!scope.equals("PriorityClass")) {
      return pod.scopes().contains(scope);
    }
    return switch (operator) {
      case "In" -> values.contains(pod.priorityClass());
      case "NotIn" -> !values.contains(pod.priorityClass());
      default -> pod.priorityClass().isEmpty() == operator.equals("DoesNotExist");
    };
  }

  private static BigDecimal used(JsonNode quota, String resource) {
    return amounts(quota, "used").getOrDefault(resource, BigDecimal.ZERO);
  }

  private static Map<String, BigDecimal> amounts(JsonNode quota, String field) {
    return PodRequests.amounts(quota.path("status").path(field));
  }
}
