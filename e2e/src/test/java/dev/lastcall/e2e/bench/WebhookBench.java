package dev.lastcall.e2e.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lastcall.e2e.cluster.Cluster;
import dev.lastcall.e2e.cluster.Command;
import dev.lastcall.e2e.cluster.Io;
import dev.lastcall.e2e.product.Product;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.internal.SSLUtils;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/** The time that a review takes over HTTPS, for pods of three sizes. */
final class WebhookBench {
  private static final int WARM_UP_SECONDS = 5;
  private static final int SECONDS = 20;

  /** By default an API server works on at most this many writes. */
  private static final int AT_ONCE = 200;

  /** A size of pod, by its number of env variables. */
  private record Load(int variables, int perSecond) {}

  private static final List<Load> LOADS =
      List.of(new Load(0, 100), new Load(8, 100), new Load(900, 20));

  private WebhookBench() {}

  static void run() {
    Fleet fleet = new Fleet("webhook");
    List<String> pods = new ArrayList<>();
    for (int i = 0; i < LOADS.size(); i++) {
      fleet.add(i, i + 1, "Always", LOADS.get(i).variables());
      pods.add(RawApi.call("GET", fleet.path(i), ""));
    }

    Path folder = Cluster.newFolder("tls");
    Command.of(
            "openssl",
            "req",
            "-x509",
            "-newkey",
            "ec",
            "-pkeyopt",
            "ec_paramgen_curve:P-256",
            "-nodes",
            "-subj",
            "/CN=bench",
            "-addext",
            "subjectAltName=IP:127.0.0.1")
        .with("-keyout", folder + "/tls.key", "-out", folder + "/tls.crt")
        .succeed();
    HttpClient http =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .sslContext(
                Io.get(() ->
                    SSLUtils.sslContext(
                        null,
                        SSLUtils.trustManagers(
                            new ConfigBuilder()
                                .withAutoConfigure(false)
                                .withCaCertFile(folder + "/tls.crt")
                                .build()))))
            .build();
    List<Callable<String>> asks =
        pods.stream()
            .map(WebhookBench::review)
            .<Callable<String>>map(
                review -> () -> http.send(review, HttpResponse.BodyHandlers.ofString()).body())
            .toList();
    long launched = System.nanoTime();
    try (Product product = Product.webhook("--lastcall.admission.certificate-folder=" + folder)) {
      double ready = (System.nanoTime() - launched) / 1e9;
      Bench.report("Webhook: the first review", "%.0f ms".formatted(millisOf(asks.getFirst())));
      for (int i = 0; i < LOADS.size(); i++) {
        measure(asks.get(i), LOADS.get(i).perSecond(), pods.get(i).length());
      }
      List<Double> flood = Collections.synchronizedList(new ArrayList<>());
      Bench.inParallel(AT_ONCE, AT_ONCE, _ -> flood.add(millisOf(asks.getLast())));
      Bench.report(
          "Webhook: %d reviews at once of the largest pod".formatted(AT_ONCE),
          Sample.of(flood.stream()).summary("ms"));
      Bench.report(
          "Footprint: admission",
          "ready in %.1f s; %d MiB resident after that load"
              .formatted(ready, Usage.residentMib(product.first().pid())));
    }
  }

  private static HttpRequest review(String pod) {
    String ordered =
        pod.replace(
            "\"lastcall.dev/sidecars\":\"agent\"",
            "\"lastcall.dev/sidecars\":\"agent\",\"lastcall.dev/shutdown-order\":\"auto\"");
    return HttpRequest.newBuilder(URI.create("https://127.0.0.1:8443/shutdown-order"))
        .header("Content-Type", "application/json")
        .POST(
            HttpRequest.BodyPublishers.ofString(
                "{\"request\":{\"uid\":\"u\",\"operation\":\"CREATE\",\"namespace\":\"webhook\",\"object\":"
                    + ordered
                    + "}}"))
        .build();
  }

  private static void measure(Callable<String> ask, int perSecond, int bytes) {
    Map<Integer, Double> millis = new ConcurrentHashMap<>();
    Bench.atRate(perSecond, SECONDS * perSecond, i -> millis.put(i, millisOf(ask)));
    int warm = WARM_UP_SECONDS * perSecond;
    Bench.report(
        "Webhook: %d reviews a second of a %d KB pod".formatted(perSecond, bytes / 1000),
        "%s; in the first %d s, %s"
            .formatted(
                Sample.of(IntStream.range(warm, millis.size()).mapToObj(millis::get)).summary("ms"),
                WARM_UP_SECONDS,
                Sample.of(IntStream.range(0, warm).mapToObj(millis::get)).summary("ms")));
  }

  private static double millisOf(Callable<String> ask) {
    return 1000 * Bench.secondsOf(() -> assertThat(Io.get(ask)).contains("JSONPatch"));
  }
}
