package dev.lastcall.e2e.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lastcall.e2e.cluster.Cluster;
import dev.lastcall.e2e.cluster.Io;
import dev.lastcall.e2e.product.Topics;
import io.fabric8.kubernetes.client.internal.SSLUtils;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.net.URI;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.impl.bootstrap.HttpRequester;
import org.apache.hc.core5.http.impl.bootstrap.RequesterBootstrap;
import org.apache.hc.core5.http.io.HttpClientResponseHandler;
import org.apache.hc.core5.http.io.SocketConfig;
import org.apache.hc.core5.http.io.entity.StringEntity;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;
import org.apache.hc.core5.http.protocol.HttpCoreContext;
import org.apache.hc.core5.util.Timeout;

/**
 * The API server as plain text, so that making load takes little of the cores that are being
 * measured.
 */
final class RawApi {
  private static final String SERVER =
      Cluster.client().getMasterUrl().toString().replaceAll("/$", "");
  private static final String TOKEN =
      Cluster.kubectl("config", "view", "--raw", "-o", "jsonpath={.users[0].user.token}").succeed();
  private static final Timeout TIMEOUT = Timeout.ofMinutes(2);
  private static final HttpRequester HTTP =
      RequesterBootstrap.bootstrap()
          .setSslContext(
              Io.get(() ->
                  SSLUtils.sslContext(
                      null, SSLUtils.trustManagers(Cluster.client().getConfiguration()))))
          .setSocketConfig(
              SocketConfig.custom().setSoTimeout(Timeout.DISABLED).setTcpNoDelay(true).build())
          .setDefaultMaxPerRoute(500)
          .setMaxTotal(500)
          .setTimeToLive(Timeout.ofMinutes(1))
          .create();

  private static final Pattern VERSION = Pattern.compile("\"resourceVersion\":\"(\\d+)\"");

  private RawApi() {}

  private static <T> T send(
      String method, String path, String body, HttpClientResponseHandler<T> handler) {
    ClassicHttpRequest request = new BasicClassicHttpRequest(method, URI.create(SERVER + path));
    request.setHeader("Authorization", "Bearer " + TOKEN);
    if (!body.isEmpty()) {
      request.setEntity(
          new StringEntity(
              body,
              ContentType.create(
                  method.equals("PATCH")
                      ? "application/strategic-merge-patch+json"
                      : "application/json")));
    }
    return Io.get(() ->
        HTTP.execute(HttpHost.create(SERVER), request, TIMEOUT, HttpCoreContext.create(), handler));
  }

  static String call(String method, String path, String body) {
    return send(
        method,
        path,
        body,
        response -> {
          String answer = new String(response.getEntity().getContent().readAllBytes(), UTF_8);
          if (response.getCode() >= 300) {
            throw new IllegalStateException(method + " " + path + ": " + answer);
          }
          return answer;
        });
  }

  /** Hands over each later version of a collection's objects, until the process ends. */
  static void watch(String collection, Consumer<String> each) {
    String version =
        Topics.JSON
            .readTree(call("GET", collection + "?limit=1", ""))
            .at("/metadata/resourceVersion")
            .asString();
    Thread.ofPlatform().daemon().start(() -> follow(collection, version, each));
  }

  /** An overloaded API server ends a watch that lags. */
  private static void follow(String collection, String from, Consumer<String> each) {
    AtomicReference<String> version = new AtomicReference<>(from);
    while (!Thread.interrupted()) {
      send(
          "GET",
          collection + "?watch=1&resourceVersion=" + version.get(),
          "",
          response -> {
            var lines =
                new BufferedReader(new InputStreamReader(response.getEntity().getContent(), UTF_8));
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
              each.accept(line);
              Matcher found = VERSION.matcher(line);
              version.set(found.find() ? found.group(1) : "0");
            }
            return version;
          });
    }
  }
}
