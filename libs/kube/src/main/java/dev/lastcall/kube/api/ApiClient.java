package dev.lastcall.kube.api;

import static java.util.Objects.requireNonNullElse;

import dev.lastcall.core.text.Json;
import dev.lastcall.core.time.Backoff;
import dev.lastcall.core.time.TokenBucket;
import dev.lastcall.kube.api.ConnectionPool.Exchange;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.http.WebSocket;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.exc.StreamReadException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.MissingNode;

/**
 * Calls the API server at a limited rate, and honours {@code Retry-After}. A body is one of
 * fabric8's model objects, or a JSON tree.
 */
public final class ApiClient {
  public static final String JSON = "application/json";
  public static final String MERGE = "application/merge-patch+json";
  public static final String STRATEGIC = "application/strategic-merge-patch+json";

  /** For deadlines and ages, which must not change when the system's time is set. */
  public static final InstantSource MONOTONIC = () -> Instant.EPOCH.plusNanos(System.nanoTime());

  private static final Duration TIMEOUT = Duration.ofSeconds(20);

  /** The API server's own limit for a request. */
  private static final Duration LIST_TIMEOUT = Duration.ofMinutes(1);

  private static final int TRIES = 4;
  private static final Backoff BACKOFF = new Backoff(Duration.ofMillis(250), Duration.ofSeconds(2));

  /** fabric8's own mapper is slower, since it checks each field against the unknown ones. */
  private static final JsonMapper MODELS = new JsonMapper();

  private static final ObjectReader STREAMS =
      Json.MAPPER
          .reader()
          .without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .without(StreamReadFeature.AUTO_CLOSE_SOURCE);

  private final Transport transport;
  private final @Nullable CredentialPlugin plugin;
  private final InstantSource clock;
  private final String server;
  private final TokenBucket rate;
  private final Semaphore inFlight;
  private final BiConsumer<String, ApiResponse> observer;

  /** The {@link System#nanoTime} until which every call waits, after a {@code Retry-After}. */
  private volatile long retryAfter = System.nanoTime();

  /**
   * The client is one of {@link Clients}. The observer is told of each request's method and
   * response.
   */
  public ApiClient(
      KubernetesClient client,
      InstantSource clock,
      int perSecond,
      int concurrency,
      BiConsumer<String, ApiResponse> observer) {
    transport = (Transport) client.getHttpClient();
    plugin = transport.plugin();
    this.clock = clock;
    this.observer = observer;
    server = client.getMasterUrl().toString().replaceAll("/$", "");
    rate = new TokenBucket(perSecond, perSecond, clock);
    inFlight = new Semaphore(concurrency, true);
  }

  public ApiClient(KubernetesClient client) {
    this(client, MONOTONIC, 200, 16, (_, _) -> {});
  }

  /** The time on the clock that deadlines refer to, which is not the time of day. */
  public Instant now() {
    return clock.instant();
  }

  public ApiResponse get(String path) {
    return get(path, TRIES);
  }

  public ApiResponse get(String path, int tries) {
    return send(new Request("GET", path, null), Instant.MAX, tries, ApiClient::readWhole);
  }

  public ApiResponse write(String method, String path, String type, Object body) {
    return write(method, path, type, body, Instant.MAX);
  }

  /**
   * A write is repeated only after a 429, or once with new credentials after a 401: both prove that
   * it had no effect. One that is still waiting at its deadline is not sent.
   */
  public ApiResponse write(String method, String path, String type, Object body, Instant deadline) {
    var json = new ByteArrayEntity(MODELS.writeValueAsBytes(body), ContentType.create(type));
    return send(new Request(method, path, json), deadline, TRIES, ApiClient::readWhole);
  }

  private static ApiResponse readWhole(Exchange exchange) throws IOException {
    try (exchange) {
      return ApiResponse.of(exchange.code(), exchange.finish());
    }
  }

  /** Goes through a list with one object in memory at a time, and returns its resourceVersion. */
  public String list(ApiResource resource, String namespace, Consumer<JsonNode> each) {
    JsonNode metadata = MissingNode.getInstance();
    do {
      String path = resource.page(namespace, JsonFields.text(metadata, "continue"));
      metadata =
          stream(path, LIST_TIMEOUT, parser -> readPage(parser, each))
              .orThrow("list " + resource.plural());
    } while (!JsonFields.text(metadata, "continue").isEmpty());
    return JsonFields.text(metadata, "resourceVersion");
  }

  /** Returns the page's metadata, which follows the items in a list of custom resources. */
  private static JsonNode readPage(JsonParser parser, Consumer<JsonNode> each) {
    JsonNode metadata = MissingNode.getInstance();
    parser.nextToken();
    for (String field = parser.nextName(); field != null; field = parser.nextName()) {
      if (parser.nextToken() == JsonToken.START_ARRAY && field.equals("items")) {
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          each.accept(parser.readValueAsTree());
        }
      } else if (field.equals("metadata")) {
        metadata = parser.readValueAsTree();
      } else {
        parser.skipChildren();
      }
    }
    if (metadata.isMissingNode()) {
      throw new StreamReadException(parser, "not a list");
    }
    // Reaches the end of the body.
    parser.nextToken();
    return metadata;
  }

  /**
   * Reads a response as it arrives; the reader's result becomes its body. A dead connection looks
   * like a quiet one, so it is closed at the timeout.
   */
  ApiResponse stream(String path, Duration timeout, Function<JsonParser, JsonNode> reader) {
    AtomicReference<@Nullable Exchange> opened = new AtomicReference<>();
    ApiResponse head =
        send(
            new Request("GET", path, null),
            Instant.MAX,
            TRIES,
            exchange -> {
              if (exchange.code() != 200) {
                return readWhole(exchange);
              }
              opened.set(exchange);
              return new ApiResponse(200, "");
            });
    Exchange exchange = opened.get();
    return exchange == null ? head : read(exchange, timeout, reader);
  }

  private ApiResponse read(
      Exchange exchange, Duration timeout, Function<JsonParser, JsonNode> reader) {
    CompletableFuture<Boolean> finished = new CompletableFuture<>();
    var _ =
        finished
            .completeOnTimeout(false, timeout.toMillis(), TimeUnit.MILLISECONDS)
            .thenRun(exchange::close);
    try (JsonParser parser = STREAMS.createParser(exchange.stream(Duration.ZERO))) {
      JsonNode body = reader.apply(parser);
      // The parser closes itself at the end of the body. Only then can the connection be used
      // again.
      if (parser.isClosed()) {
        var _ = exchange.finish();
      }
      return new ApiResponse(200, body, "");
    } catch (JacksonException | IOException e) {
      // The parser's own message can quote a pod's env.
      return new ApiResponse(0, "the response of " + server + " was cut off, or is not JSON");
    } finally {
      finished.complete(true);
    }
  }

  private record Request(String method, String path, @Nullable HttpEntity body) {}

  /** Reads a response, and closes its exchange or hands it on. */
  private interface ResponseReader {
    ApiResponse read(Exchange exchange) throws IOException;
  }

  private ApiResponse send(Request request, Instant deadline, int tries, ResponseReader reader) {
    try {
      boolean mayRenew = plugin != null;
      for (int attempt = 1; ; ) {
        ApiResponse response;
        // Thread.sleep would yield even for no time at all.
        TimeUnit.NANOSECONDS.sleep(rate.take().toNanos());
        inFlight.acquire();
        try {
          TimeUnit.NANOSECONDS.sleep(retryAfter - System.nanoTime());
          // A login can take minutes, so it comes before the look at the deadline.
          var _ = logIn();
          if (clock.instant().isAfter(deadline)) {
            return ApiResponse.EXPIRED;
          }
          response = exchange(request, reader);
        } catch (NotSent e) {
          return e.response();
        } finally {
          inFlight.release();
        }
        observer.accept(request.method(), response);
        if (response.code() == 401 && mayRenew) {
          mayRenew = false;
          continue;
        }
        if (attempt == tries
            || !(response.code() == 429
                || (request.method().equals("GET") && response.inDoubt()))) {
          return response;
        }
        Thread.sleep(BACKOFF.after(attempt++));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return new ApiResponse(0, "interrupted");
    }
  }

  /** Runs the credential plugin if that is due. The result tells it of a 401. */
  private Runnable logIn() {
    if (plugin == null) {
      return () -> {};
    }
    CredentialPlugin.Credentials credentials = plugin.current();
    return () -> plugin.refused(credentials);
  }

  private ApiResponse exchange(Request request, ResponseReader reader) {
    try {
      Exchange exchange =
          transport.exchange(request.method(), request.path(), request.body(), TIMEOUT);
      String seconds = exchange.header("Retry-After");
      if (seconds != null && seconds.matches("\\d{1,4}")) {
        retryAfter =
            System.nanoTime() + TimeUnit.SECONDS.toNanos(Math.min(60, Integer.parseInt(seconds)));
      }
      return reader.read(exchange);
    } catch (NotSent e) {
      return e.response();
    } catch (IOException e) {
      String why = requireNonNullElse(e.getMessage(), e.getClass().getSimpleName());
      return new ApiResponse(0, "no answer from " + server + " (" + why + ")");
    }
  }

  /**
   * Waits for the rate limit, a {@code Retry-After} and a login, as a caller of {@link #connect}
   * must.
   */
  public void awaitTurn() throws InterruptedException {
    Thread.sleep(rate.take());
    TimeUnit.NANOSECONDS.sleep(retryAfter - System.nanoTime());
    try {
      var _ = logIn();
    } catch (NotSent e) {
      // The plugin remembers its failure, and connect reports it.
    }
  }

  /**
   * Opens one of the kubelet's channelled streams, for port-forward or exec. After a 401, the next
   * call has new credentials.
   */
  public CompletableFuture<WebSocket> connect(String path, WebSocket.Listener listener) {
    try {
      Runnable refused = logIn();
      return transport
          .newWebSocketBuilder()
          .uri(URI.create(server + path))
          .connectTimeout(TIMEOUT.toSeconds(), TimeUnit.SECONDS)
          .subprotocol("v4.channel.k8s.io")
          .buildAsync(listener)
          .whenComplete((_, failure) -> {
            ApiResponse response = ApiResponse.ofHandshake(failure);
            if (response.code() == 401) {
              refused.run();
            }
            observer.accept("CONNECT", response);
          });
    } catch (NotSent e) {
      return CompletableFuture.failedFuture(e);
    }
  }
}
