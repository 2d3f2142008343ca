package dev.lastcall.e2e.workload;

import static dev.lastcall.e2e.cluster.Wait.within;
import static dev.lastcall.e2e.workload.Containers.proxy;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.lastcall.e2e.cluster.Cluster;
import dev.lastcall.e2e.cluster.Io;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.admission.v1.AdmissionRequest;
import io.fabric8.kubernetes.api.model.admission.v1.AdmissionReview;
import io.fabric8.kubernetes.api.model.admission.v1.AdmissionReviewBuilder;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.MutatingWebhookConfiguration;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.MutatingWebhookConfigurationBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Base64;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A real mutating webhook, so that injected containers reach the API server as in production. */
public final class Injector implements AutoCloseable {
  private static final String LABEL = "example.com/injector";

  // Webhooks run in the order of their names, and Lastcall's own has to cope with a later one.
  private final String name = Names.unique("zz-injector");
  private final KubernetesClient client = Cluster.client();
  private final KubernetesSerialization json = client.getKubernetesSerialization();
  private final Map<String, Injection> byNamespace = new ConcurrentHashMap<>();
  private final Set<String> reviewed = ConcurrentHashMap.newKeySet();
  private final HttpsServer server;

  public Injector() {
    LoopbackCertificate certificate = LoopbackCertificate.create();
    server =
        Io.get(() ->
            HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 128));
    server.setHttpsConfigurator(new HttpsConfigurator(certificate.tls()));
    server.setExecutor(Thread::startVirtualThread);
    server.createContext("/", this::review);
    server.start();
    client.resource(configuration(certificate)).create();
  }

  /** Once this returns, every new pod in the namespace gets the injection. */
  public void inject(Scratch scratch, Injection injection) {
    byNamespace.put(scratch.name(), injection);
    client
        .namespaces()
        .withName(scratch.name())
        .edit(namespace ->
            namespace.edit().editMetadata().addToLabels(LABEL, name).endMetadata().build());
    Pod trial =
        new PodBuilder()
            .withNewMetadata()
            .withName("trial")
            .endMetadata()
            .withNewSpec()
            .withContainers(proxy("trial", ""))
            .endSpec()
            .build();
    within(ofSeconds(30), "the API server to call the injector")
        .until(() -> {
          client.pods().inNamespace(scratch.name()).resource(trial).dryRun().create();
          return reviewed.contains(scratch.name());
        });
  }

  private void review(HttpExchange exchange) throws IOException {
    try (exchange) {
      AdmissionRequest request =
          json.unmarshal(exchange.getRequestBody(), AdmissionReview.class).getRequest();
      Pod pod = json.convertValue(request.getObject(), Pod.class);
      // The trial pod lacks the volumes that injected containers mount.
      Injection injection =
          request.getDryRun() ? Injection.of() : byNamespace.get(request.getNamespace());
      String patch = json.asJson(injection.patch(pod.getMetadata()));
      AdmissionReview answer =
          new AdmissionReviewBuilder()
              .withNewResponse()
              .withUid(request.getUid())
              .withAllowed(true)
              .withPatchType("JSONPatch")
              .withPatch(base64(patch))
              .endResponse()
              .build();
      reviewed.add(request.getNamespace());
      exchange.getResponseHeaders().add("Content-Type", "application/json");
      exchange.sendResponseHeaders(200, 0);
      exchange.getResponseBody().write(json.asJson(answer).getBytes(UTF_8));
    }
  }

  private MutatingWebhookConfiguration configuration(LoopbackCertificate certificate) {
    return new MutatingWebhookConfigurationBuilder()
        .withNewMetadata()
        .withName(name)
        .endMetadata()
        .addNewWebhook()
        .withName("injector.example.com")
        .withAdmissionReviewVersions("v1")
        .withSideEffects("None")
        .withTimeoutSeconds(30)
        .withNewNamespaceSelector()
        .addToMatchLabels(LABEL, name)
        .endNamespaceSelector()
        .addNewRule()
        .withApiGroups("")
        .withApiVersions("v1")
        .withOperations("CREATE")
        .withResources("pods")
        .endRule()
        .withNewClientConfig()
        .withUrl("https://127.0.0.1:" + server.getAddress().getPort() + "/")
        .withCaBundle(base64(certificate.pem()))
        .endClientConfig()
        .endWebhook()
        .build();
  }

  private static String base64(String text) {
    return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
  }

  @Override
  public void close() {
    client.admissionRegistration().v1().mutatingWebhookConfigurations().withName(name).delete();
    server.stop(0);
  }
}
