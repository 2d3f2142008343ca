package dev.lastcall.e2e.commands;

import static dev.lastcall.e2e.product.Topics.JSON;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.lastcall.e2e.cluster.Cluster;
import dev.lastcall.e2e.cluster.Command;
import dev.lastcall.e2e.cluster.Io;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Scanner;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import tools.jackson.databind.JsonNode;

/**
 * The part of Docker's API that Testcontainers calls, on loopback. It runs no container: the port
 * and the kubeconfig of "k3s" are those of the test cluster, and "ryuk" only acknowledges.
 */
final class FakeDocker implements AutoCloseable {
  static final String K3S_READY = "kube.go:163] Node controller sync successful";

  /** The request that created each container, by its ID, which is its image's short name. */
  final Map<String, JsonNode> created = new ConcurrentHashMap<>();

  final Set<String> pulled = ConcurrentHashMap.newKeySet();
  final Set<String> started = ConcurrentHashMap.newKeySet();
  final Set<String> removed = ConcurrentHashMap.newKeySet();

  private final InetAddress loopback = InetAddress.getLoopbackAddress();
  private final HttpServer server = HttpServer.create(new InetSocketAddress(loopback, 0), 0);
  private final ServerSocket ryuk = new ServerSocket(0, 1, loopback);
  private final Path folder = Cluster.newFolder("docker");
  private final String k3sLog;

  /** With any log but {@link #K3S_READY}, the K3s container exits at once. */
  FakeDocker(String k3sLog) throws IOException {
    this.k3sLog = k3sLog;
    server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
    server.createContext("/", this::answer);
    server.start();
    Thread.startVirtualThread(this::acknowledge);
  }

  String host() {
    return "tcp://127.0.0.1:" + server.getAddress().getPort();
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      // This server would close a connection that is idle for 30 s, which Docker's client does not
      // expect.
      exchange.getResponseHeaders().set("Connection", "close");
      String path = exchange.getRequestURI().getPath().replaceFirst("^/v[0-9.]+", "");
      String id = path.replaceFirst("^/containers/(\\w+).*", "$1");
      String call =
          exchange.getRequestMethod()
              + " "
              + path.replaceFirst("^/(containers|images)/.+/", "/$1/ID/");
      switch (call) {
        case "GET /_ping" -> send(exchange, "OK".getBytes(UTF_8));
        case "GET /info" ->
            json(exchange, Map.of("OSType", "linux", "ServerVersion", "28.2.2", "MemTotal", 1));
        case "GET /version" ->
            json(exchange, Map.of("Version", "28.2.2", "ApiVersion", "1.50", "Arch", "amd64"));
        case "GET /images/json" -> json(exchange, List.of());
        case "GET /images/ID/json" -> inspectImage(exchange, path);
        case "POST /images/create" -> {
          pulled.add(exchange.getRequestURI().getQuery().replaceAll(".*fromImage=([^&]+).*", "$1"));
          json(exchange, Map.of("status", "Status: Downloaded newer image"));
        }
        case "POST /containers/create" -> create(exchange);
        case "POST /containers/ID/start" -> {
          started.add(id);
          exchange.sendResponseHeaders(204, -1);
        }
        case "POST /containers/ID/kill" -> exchange.sendResponseHeaders(204, -1);
        case "GET /containers/ID/json" -> json(exchange, inspect(id));
        case "GET /containers/ID/logs" ->
            send(exchange, logFrame(id.equals("ryuk") ? "Started" : k3sLog));
        case "GET /containers/ID/archive" -> send(exchange, kubeconfigArchive());
        case "DELETE /containers/k3s", "DELETE /containers/alpine" -> {
          removed.add(id);
          exchange.sendResponseHeaders(204, -1);
        }
        default -> exchange.sendResponseHeaders(404, -1);
      }
    }
  }

  private void inspectImage(HttpExchange exchange, String path) throws IOException {
    if (pulled.stream().anyMatch(path::contains)) {
      json(exchange, Map.of("Id", "1", "Created", "2026-01-01T00:00:00Z", "Architecture", "amd64"));
    } else {
      exchange.sendResponseHeaders(404, -1);
    }
  }

  private void create(HttpExchange exchange) throws IOException {
    JsonNode request = JSON.readTree(exchange.getRequestBody());
    String id = request.path("Image").asString().replaceAll(".*/|:.*", "");
    created.put(id, request);
    json(exchange, Map.of("Id", id));
  }

  private JsonNode inspect(String id) {
    boolean isRyuk = id.equals("ryuk");
    boolean running = isRyuk || k3sLog.equals(K3S_READY);
    return JSON.readTree(
        """
        {"Id": "%s", "Name": "/%1$s", "Image": "%s", "Config": {}, "HostConfig": {},
         "State": {"Running": %b, "ExitCode": %d, "StartedAt": "2026-01-01T00:00:00Z", "FinishedAt": "%s"},
         "NetworkSettings": {"Ports": {"%d/tcp": [{"HostIp": "127.0.0.1", "HostPort": "%d"}]}}}
        """
            .formatted(
                id,
                created.get(id).path("Image").asString(),
                running,
                running ? 0 : 1,
                running ? "0001-01-01T00:00:00Z" : "2026-01-01T00:00:01Z",
                isRyuk ? 8080 : 6443,
                isRyuk ? ryuk.getLocalPort() : Cluster.client().getMasterUrl().getPort()));
  }

  /**
   * As K3s does, it logs in with a certificate whose key is on an elliptic curve, in SEC 1 form.
   */
  private byte[] kubeconfigArchive() throws IOException {
    String script =
        """
        cd "$0"
        openssl ecparam -name prime256v1 -genkey -noout -out key
        openssl req -new -key key -subj /O=system:masters/CN=system:admin |
          openssl x509 -req -CA ../tls.crt -CAkey ../tls.key -set_serial 2 -out certificate
        """;
    Command.of("sh", "-ec", script, folder.toString()).succeed();
    Files.writeString(
        folder.resolve("k3s.yaml"),
        """
        apiVersion: v1
        kind: Config
        clusters: [{name: default, cluster: {server: "https://127.0.0.1:1", certificate-authority-data: %s}}]
        users: [{name: default, user: {client-certificate-data: %s, client-key-data: %s}}]
        contexts: [{name: default, context: {cluster: default, user: default}}]
        current-context: default
        """
            .formatted(base64("../tls.crt"), base64("certificate"), base64("key")));
    Path archive = folder.resolve("archive");
    Command.of("tar", "-C", folder.toString(), "-cf", archive.toString(), "k3s.yaml").succeed();
    return Files.readAllBytes(archive);
  }

  private String base64(String file) throws IOException {
    return Base64.getEncoder().encodeToString(Files.readAllBytes(folder.resolve(file)));
  }

  /** A frame's header is the stream, here 2 for stderr, and the length. */
  private static byte[] logFrame(String line) {
    byte[] text = (line + "\n").getBytes(UTF_8);
    return ByteBuffer.allocate(8 + text.length)
        .putInt(2 << 24)
        .putInt(text.length)
        .put(text)
        .array();
  }

  private void acknowledge() {
    try (Socket client = ryuk.accept();
        Scanner filters = new Scanner(client.getInputStream(), UTF_8)) {
      for (; filters.hasNextLine(); filters.nextLine()) {
        client.getOutputStream().write("ACK\n".getBytes(UTF_8));
      }
    } catch (IOException _) {
      // The test has ended.
    }
  }

  private static void json(HttpExchange exchange, Object body) throws IOException {
    send(exchange, JSON.writeValueAsBytes(body));
  }

  private static void send(HttpExchange exchange, byte[] body) throws IOException {
    exchange.sendResponseHeaders(200, body.length);
    exchange.getResponseBody().write(body);
  }

  @Override
  public void close() {
    server.stop(0);
    Io.run(ryuk::close);
  }
}
