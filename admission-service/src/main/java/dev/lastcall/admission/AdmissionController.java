package dev.lastcall.admission;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lastcall.admission.order.ShutdownOrder;
import dev.lastcall.core.pod.Names;
import dev.lastcall.core.text.Json;
import dev.lastcall.core.text.Text;
import dev.lastcall.kube.api.JsonFields;
import dev.lastcall.service.config.LiveRules;
import io.fabric8.kubernetes.api.model.admission.v1.AdmissionResponse;
import io.fabric8.kubernetes.api.model.admission.v1.AdmissionReview;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.JsonNode;

/** Answers the API server's AdmissionReviews. Every pod is allowed. */
@RestController
class AdmissionController {
  private static final Logger log = LoggerFactory.getLogger(AdmissionController.class);

  /** The API server accepts no larger object. */
  private static final int MAX_BYTES = 4 << 20;

  /**
   * Reviews wait their turn above this many bytes of requests. Each takes several times its size in
   * heap, and the chart's memory limit allows a heap of 307 MiB.
   */
  private static final int MAX_BYTES_IN_FLIGHT = 2 * MAX_BYTES;

  private enum Outcome {
    ORDERED,
    UNCHANGED,
    WARNED,
    FAILED
  }

  private final KubernetesSerialization serialization = new KubernetesSerialization();
  private final Semaphore bytesInFlight = new Semaphore(MAX_BYTES_IN_FLIGHT, true);
  private final LiveRules rules;
  private final MeterRegistry meters;

  AdmissionController(LiveRules rules, MeterRegistry meters) {
    this.rules = rules;
    this.meters = meters;
    // Register each counter at 0, because Prometheus sees no increase in one that first appears at
    // 1.
    for (Outcome outcome : Outcome.values()) {
      counter(outcome).increment(0);
    }
  }

  @PostMapping("/shutdown-order")
  void serve(HttpServletRequest request, HttpServletResponse response)
      throws IOException, InterruptedException {
    int length = request.getContentLength();
    int bytes = length < 0 ? MAX_BYTES : Math.min(length, MAX_BYTES);
    bytesInFlight.acquire(bytes);
    try {
      byte[] answer = review(request.getInputStream().readNBytes(bytes)).getBytes(UTF_8);
      response.setContentType("application/json");
      response.setContentLength(answer.length);
      response.getOutputStream().write(answer);
    } finally {
      bytesInFlight.release(bytes);
    }
  }

  private String review(byte[] body) {
    JsonNode request = Json.MAPPER.readTree(body).path("request");
    ShutdownOrder ordering = order(request);
    AdmissionResponse response = new AdmissionResponse();
    response.setUid(JsonFields.text(request, "uid"));
    response.setAllowed(true);
    response.setWarnings(ordering.warnings());
    if (!ordering.patch().isEmpty()) {
      response.setPatchType("JSONPatch");
      response.setPatch(
          Base64.getEncoder().encodeToString(Json.MAPPER.writeValueAsBytes(ordering.patch())));
    }
    return serialization.asJson(
        new AdmissionReview("admission.k8s.io/v1", "AdmissionReview", null, response));
  }

  private ShutdownOrder order(JsonNode request) {
    try {
      ShutdownOrder ordering = ShutdownOrder.of(request.path("object"), rules.get());
      Outcome outcome = ordering.patch().isEmpty() ? Outcome.UNCHANGED : Outcome.ORDERED;
      counter(ordering.warnings().isEmpty() ? outcome : Outcome.WARNED).increment();
      return ordering;
    } catch (RuntimeException e) {
      counter(Outcome.FAILED).increment();
      // The exception's message is not logged, because it could quote the pod's env values.
      log.error(
          "Cannot set the shutdown order of a pod in {}: {} at {}",
          Text.printable(JsonFields.text(request, "namespace")),
          e.getClass().getName(),
          Arrays.stream(e.getStackTrace()).limit(5).toList());
      return new ShutdownOrder(
          List.of(),
          List.of(Names.SHUTDOWN_ORDER + ": Lastcall failed, so no shutdown order was set."));
    }
  }

  private Counter counter(Outcome outcome) {
    return meters.counter("lastcall.admission.reviews", "outcome", Text.word(outcome));
  }
}
