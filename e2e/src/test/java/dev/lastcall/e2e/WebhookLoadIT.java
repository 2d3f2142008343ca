package dev.lastcall.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lastcall.e2e.product.Product;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** The webhook stays within the heap that the chart's memory limit gives it. */
class WebhookLoadIT {
  /** By default an API server works on at most 200 writes, and etcd stores up to 1.5 MiB. */
  @Test
  void itOrdersAsManyOfTheLargestPodsAsAnApiServerSendsAtOnce() throws Exception {
    byte[] review =
        """
        {"request": {"uid": "u", "namespace": "n", "object": {
          "metadata": {"name": "p", "annotations": {"lastcall.dev/shutdown-order": "agent"}},
          "spec": {"containers": [
            {"name": "main", "image": "main", "env": [{"name": "INPUTS", "value": "%s"}]},
            {"name": "agent", "image": "agent"}]}}}}
        """
            .formatted("x".repeat(1_500_000))
            .getBytes(UTF_8);
    try (Product product = Product.webhook();
        ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      URI webhook = URI.create("http://127.0.0.1:" + product.first().port() + "/shutdown-order");
      Instant together = Instant.now().plusSeconds(3);
      Callable<Boolean> patched = () -> post(webhook, review, together).contains("JSONPatch");

      for (Future<Boolean> answer : threads.invokeAll(Collections.nCopies(200, patched))) {
        assertThat(answer.get()).isTrue();
      }
    }
  }

  /** Keeps the last byte back until {@code end}, so that the requests overlap on any machine. */
  private static String post(URI uri, byte[] body, Instant end)
      throws IOException, InterruptedException {
    HttpURLConnection connection = (HttpURLConnection) uri.toURL().openConnection();
    connection.setRequestProperty("Content-Type", "application/json");
    connection.setFixedLengthStreamingMode(body.length);
    connection.setReadTimeout(120_000);
    connection.setDoOutput(true);
    try (OutputStream out = connection.getOutputStream()) {
      out.write(body, 0, body.length - 1);
      Thread.sleep(Duration.between(Instant.now(), end));
      out.write(body[body.length - 1]);
    }
    try (InputStream in = connection.getInputStream()) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }
}
