package dev.lastcall.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.lastcall.core.text.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntSupplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/**
 * An API server on loopback with no controllers and no kubelet. It has lists, watches, field
 * selectors, merge patches, and the preconditions on UID and resourceVersion.
 */
public final class FakeCluster implements AutoCloseable {
  /** A write that arrived, whatever its answer. */
  public record Write(String line, JsonNode body) {}

  private record Change(String path, String type, JsonNode object) {}

  private final HttpServer server;
  private final Map<String, ObjectNode> objects = new TreeMap<>();
  private final List<Change> changes = new CopyOnWriteArrayList<>();
  private final List<Write> writes = new CopyOnWriteArrayList<>();
  private final Map<String, IntSupplier> hooks = new ConcurrentHashMap<>();
  private final AtomicInteger watchGeneration = new AtomicInteger();

  public FakeCluster() {
    try {
      server =
          HttpServer.create(
              new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0, "/", this::handle);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.setExecutor(Thread::startVirtualThread);
    server.start();
  }

  public Path kubeconfig(Path folder) throws IOException {
    return kubeconfig(folder, server);
  }

  public static Path kubeconfig(Path folder, HttpServer server) throws IOException {
    return Files.writeString(
        folder.resolve("kubeconfig"),
        """
        current-context: fake
        contexts: [{name: fake, context: {cluster: fake}}]
        clusters: [{name: fake, cluster: {server: "http://127.0.0.1:%d"}}]
        """
            .formatted(server.getAddress().getPort()));
  }

  /** Creates the object at this path, or patches it. Its name and namespace come from the path. */
  public void apply(String path, String yaml) {
    store(path, new YAMLMapper().readTree(yaml));
  }

  public synchronized JsonNode get(String path) {
    return objects.containsKey(path) ? objects.get(path).deepCopy() : MissingNode.getInstance();
  }

  public synchronized void delete(String path) {
    Optional.ofNullable(objects.remove(path)).ifPresent(object -> changed(path, "DELETED", object));
  }

  public List<Write> writes() {
    return writes;
  }

  /**
   * Runs before each request whose method and URI match. A status other than 0 is sent as the
   * answer.
   */
  public void on(String regex, IntSupplier hook) {
    hooks.put(regex, hook);
  }

  /** Ends every open watch with 410 Gone. */
  public void expireWatches() {
    watchGeneration.incrementAndGet();
  }

  private synchronized JsonNode store(String path, JsonNode patch) {
    ObjectNode object = objects.computeIfAbsent(path, _ -> Json.object());
    merge(object, patch);
    List<String> parts = List.of(path.split("/", -1));
    ObjectNode metadata = object.withObject("/metadata").put("name", parts.getLast());
    metadata.putIfAbsent("uid", metadata.stringNode(parts.getLast() + "-uid"));
    if (parts.get(Math.max(0, parts.size() - 4)).equals("namespaces")) {
      metadata.put("namespace", parts.get(parts.size() - 3));
    }
    changed(path, "MODIFIED", object);
    return object.deepCopy();
  }

  private void changed(String path, String type, ObjectNode object) {
    object.withObject("/metadata").put("resourceVersion", String.valueOf(changes.size() + 1));
    changes.add(new Change(path, type, object.deepCopy()));
  }

  /** Containers are merged by name and conditions by type, as in a strategic merge patch. */
  private static void merge(ObjectNode target, JsonNode patch) {
    patch.forEachEntry((field, value) -> {
      if (value.isNull()) {
        target.remove(field);
      } else if (value.isObject()) {
        merge(target.withObjectProperty(field), value);
      } else if (field.equals("containers") || field.equals("conditions")) {
        String key = field.equals("containers") ? "name" : "type";
        ArrayNode items = target.withArrayProperty(field);
        value.forEach(item ->
            merge(
                items
                    .valueStream()
                    .filter(each -> each.path(key).equals(item.path(key)))
                    .findFirst()
                    .orElseGet(items::addObject)
                    .asObject(),
                item));
      } else {
        target.set(field, value);
      }
    });
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      String method = exchange.getRequestMethod();
      String path = exchange.getRequestURI().getPath();
      String line = method + " " + URLDecoder.decode(exchange.getRequestURI().toString(), UTF_8);
      JsonNode body = Json.MAPPER.readTree(exchange.getRequestBody().readAllBytes());
      if (!method.equals("GET")) {
        writes.add(new Write(line, body));
      }
      int status =
          hooks.entrySet().stream()
              .filter(hook -> line.matches(hook.getKey()))
              .mapToInt(hook -> hook.getValue().getAsInt())
              .max()
              .orElse(0);
      if (status == 0 && line.contains("watch=true")) {
        watch(exchange, path, line);
        return;
      }
      JsonNode answer =
          status != 0
              ? failure(status)
              : answer(method, path.replaceFirst("/status$", ""), line, body);
      exchange.sendResponseHeaders(answer.path("code").asInt(200), 0);
      exchange.getResponseBody().write(Json.MAPPER.writeValueAsBytes(answer));
    }
  }

  private synchronized JsonNode answer(String method, String path, String line, JsonNode body) {
    if (line.contains("limit=")) {
      ObjectNode list = Json.object();
      list.putArray("items")
          .addAll(
              objects.entrySet().stream()
                  .filter(each -> selects(path, line, each.getKey(), each.getValue()))
                  .map(each -> each.getValue().deepCopy())
                  .toList());
      list.putObject("metadata").put("resourceVersion", String.valueOf(changes.size()));
      return list;
    } else if (method.equals("POST")) {
      String created =
          path + "/" + body.at("/metadata/name").asString("generated-" + changes.size());
      return objects.containsKey(created) ? failure(409) : store(created, body);
    }
    JsonNode found = get(path);
    JsonNode expected = body.path(method.equals("DELETE") ? "preconditions" : "metadata");
    if (found.isMissingNode()) {
      return failure(404);
    } else if (Stream.of("uid", "resourceVersion")
        .anyMatch(field ->
            expected.has(field)
                && !expected.path(field).equals(found.path("metadata").path(field)))) {
      return failure(409);
    } else if (method.equals("DELETE")) {
      delete(path);
    }
    return method.equals("PATCH") ? store(path, body) : found;
  }

  private static boolean selects(String collection, String line, String path, JsonNode object) {
    String parent = path.substring(0, path.lastIndexOf('/'));
    return (parent.equals(collection)
            || parent.replaceFirst("/namespaces/[^/]+/", "/").equals(collection))
        && Pattern.compile("(?<=fieldSelector=|,)([\\w.]+)(!?)=([^&,]*)")
            .matcher(line)
            .results()
            .allMatch(term ->
                object.at("/" + term.group(1).replace('.', '/')).asString("").equals(term.group(3))
                    == term.group(2).isEmpty())
        && Pattern.compile("labelSelector=([^=&]+)")
            .matcher(line)
            .results()
            .allMatch(term -> object.at("/metadata/labels").has(term.group(1)));
  }

  private void watch(HttpExchange exchange, String path, String line) throws IOException {
    int generation = watchGeneration.get();
    exchange.sendResponseHeaders(200, 0);
    for (int next = Integer.parseInt(line.replaceAll(".*resourceVersion=(\\d+).*", "$1"));
        generation == watchGeneration.get(); ) {
      if (next < changes.size()) {
        Change change = changes.get(next++);
        if (generation == watchGeneration.get()
            && selects(path, line, change.path(), change.object())) {
          send(exchange, change.type(), change.object());
        }
      } else {
        exchange.getResponseBody().flush();
        LockSupport.parkNanos(Duration.ofMillis(5).toNanos());
      }
    }
    send(exchange, "ERROR", failure(410));
  }

  private static void send(HttpExchange exchange, String type, JsonNode object) throws IOException {
    exchange
        .getResponseBody()
        .write((Json.object().put("type", type).set("object", object) + "\n").getBytes(UTF_8));
  }

  private static JsonNode failure(int code) {
    return Json.object()
        .put("apiVersion", "v1")
        .put("kind", "Status")
        .put("code", code)
        .put("message", "status " + code);
  }

  @Override
  public void close() {
    expireWatches();
    server.stop(0);
  }
}
