package dev.lastcall.kube.read;

import dev.lastcall.core.pod.Requests;
import dev.lastcall.kube.api.JsonFields;
import io.fabric8.kubernetes.api.model.Quantity;
import java.math.BigDecimal;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Adds up a pod's requests as the scheduler and quotas do. */
public final class PodRequests {
  private static final Pattern HUGE_EXPONENT = Pattern.compile("[eE](?<sign>[-+]?)0*+\\d{3,}$");

  private PodRequests() {}

  static Requests of(JsonNode pod) {
    Map<String, BigDecimal> all = effective(pod);
    double gpus = 0;
    for (Map.Entry<String, BigDecimal> resource : all.entrySet()) {
      String name = resource.getKey();
      if (name.endsWith("/gpu")
          || name.startsWith("nvidia.com/mig-")
          || name.equals("gpu.intel.com/i915")) {
        gpus += resource.getValue().doubleValue();
      }
    }
    return new Requests(
        all.getOrDefault("cpu", BigDecimal.ZERO).doubleValue(),
        all.getOrDefault("memory", BigDecimal.ZERO).doubleValue(),
        gpus);
  }

  /** By resource name, with init containers, pod-level requests and overhead counted in. */
  public static Map<String, BigDecimal> effective(JsonNode pod) {
    return total(pod, "requests");
  }

  /** The same for its limits. */
  public static Map<String, BigDecimal> limits(JsonNode pod) {
    return total(pod, "limits");
  }

  private static Map<String, BigDecimal> total(JsonNode pod, String field) {
    JsonNode spec = pod.path("spec");
    Map<String, BigDecimal> lasting = new TreeMap<>();
    Map<String, BigDecimal> peak = new TreeMap<>();
    for (JsonNode init : spec.path("initContainers")) {
      Map<String, BigDecimal> during =
          ofContainer(init, pod.path("status").path("initContainerStatuses"), field);
      merge(during, lasting, BigDecimal::add);
      merge(peak, during, BigDecimal::max);
      if (JsonFields.text(init, "restartPolicy").equals("Always")) {
        lasting = during;
      }
    }
    for (JsonNode container : spec.path("containers")) {
      merge(
          lasting,
          ofContainer(container, pod.path("status").path("containerStatuses"), field),
          BigDecimal::add);
    }
    merge(peak, lasting, BigDecimal::max);
    merge(peak, resources(spec, field), BigDecimal::max);
    merge(peak, amounts(spec.path("overhead")), BigDecimal::add);
    return peak;
  }

  /** While a container is resized in place, the larger of its old and new requests counts. */
  private static Map<String, BigDecimal> ofContainer(
      JsonNode container, JsonNode statuses, String field) {
    Map<String, BigDecimal> requests = resources(container, field);
    merge(
        requests,
        resources(JsonFields.item(statuses, "name", JsonFields.text(container, "name")), field),
        BigDecimal::max);
    return requests;
  }

  private static void merge(
      Map<String, BigDecimal> into, Map<String, BigDecimal> more, BinaryOperator<BigDecimal> how) {
    more.forEach((resource, amount) -> into.merge(resource, amount, how));
  }

  private static Map<String, BigDecimal> resources(JsonNode holder, String field) {
    return amounts(holder.path("resources").path(field));
  }

  /** Reads a map of quantities. */
  public static Map<String, BigDecimal> amounts(JsonNode resources) {
    Map<String, BigDecimal> amounts = new TreeMap<>();
    resources.forEachEntry((resource, quantity) -> {
      if (!JsonFields.text(quantity).isEmpty()) {
        amounts.put(resource, amount(JsonFields.text(quantity)));
      }
    });
    return amounts;
  }

  /** Working out a quantity such as 1e999999999 would take all the memory, so it is capped. */
  private static BigDecimal amount(String quantity) {
    return new Quantity(HUGE_EXPONENT.matcher(quantity).replaceFirst("e${sign}99"))
        .getNumericalAmount();
  }
}
