package dev.lastcall.e2e.product;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lastcall.e2e.cluster.Cluster;
import dev.lastcall.e2e.cluster.Io;
import io.fabric8.kubernetes.client.internal.SSLUtils;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;

/**
 * Stands between the product and the API server, on loopback, so that a test can see and spoil each
 * request.
 */
public final class ApiProxy implements AutoCloseable {
  private static final Pattern LENGTH = Pattern.compile("(?i)\r\ncontent-length: (\\d+)");

  /** One request. The head ends in its blank line. */
  public record Request(String head, String body) {
    public String line() {
      return head.substring(0, head.indexOf(" HTTP/"));
    }

    public boolean isWatch() {
      return line().contains("watch=true");
    }
  }

  /** What becomes of a request. */
  public interface Hook {
    void handle(Request request, Exchange exchange) throws IOException;
  }

  /** One connection, from both ends. */
  public static final class Exchange {
    private final Socket client;
    private final Socket server;
    private volatile boolean watch;
    private volatile boolean silent;

    private Exchange(Socket client, Socket server) {
      this.client = client;
      this.server = server;
    }

    public void forward(Request request) throws IOException {
      server.getOutputStream().write((request.head() + request.body()).getBytes(UTF_8));
    }

    /** Answers in the API server's place. Each header ends in CRLF. */
    public void answer(int status, String headers, byte[] body) throws IOException {
      String head =
          "HTTP/1.1 %d X\r\n%sContent-Type: application/json\r\nContent-Length: %d\r\n\r\n"
              .formatted(status, headers, body.length);
      client.getOutputStream().write(head.getBytes(UTF_8));
      client.getOutputStream().write(body);
    }

    /** Nothing more passes either way, and the connection stays open. */
    public void silence() {
      silent = true;
    }

    private void close() {
      Io.run(client::close);
      Io.run(server::close);
    }
  }

  public static final Hook PASS = (request, exchange) -> exchange.forward(request);

  private final ServerSocket listener =
      Io.get(() -> new ServerSocket(Ports.free(), 500, InetAddress.getLoopbackAddress()));
  private final SSLContext tls =
      Io.get(() ->
          SSLUtils.sslContext(null, SSLUtils.trustManagers(Cluster.client().getConfiguration())));
  private final Set<Exchange> exchanges = ConcurrentHashMap.newKeySet();
  private volatile Hook hook = PASS;

  public ApiProxy() {
    quietly(
        () -> {
          while (!listener.isClosed()) {
            Socket client = listener.accept();
            quietly(() -> serve(client), () -> Io.run(client::close));
          }
        },
        () -> {});
  }

  /** The environment that sends the product through this proxy. */
  public Map<String, String> env() {
    String kubeconfig =
        """
        {apiVersion: v1, kind: Config, current-context: proxy, contexts: [{name: proxy, context: {cluster: proxy, user: admin}}],
         clusters: [{name: proxy, cluster: {server: "http://127.0.0.1:%d"}}], users: [{name: admin, user: {token: "%s"}}]}
        """
            .formatted(
                listener.getLocalPort(),
                Cluster.kubectl("config", "view", "--raw", "-o", "jsonpath={.users[0].user.token}")
                    .succeed());
    return Map.of(
        "KUBECONFIG",
        Io.get(() ->
                Files.writeString(
                    Cluster.newFolder("proxy").resolve("kubeconfig"), "---\n" + kubeconfig))
            .toString());
  }

  public void use(Hook next) {
    hook = next;
  }

  public void silenceWatches() {
    exchanges.stream().filter(exchange -> exchange.watch).forEach(Exchange::silence);
  }

  public void cutWatches() {
    exchanges.stream().filter(exchange -> exchange.watch).forEach(Exchange::close);
  }

  private void serve(Socket client) throws IOException {
    URI api = URI.create(Cluster.client().getConfiguration().getMasterUrl());
    Exchange exchange =
        new Exchange(client, tls.getSocketFactory().createSocket(api.getHost(), api.getPort()));
    client.setTcpNoDelay(true);
    exchange.server.setTcpNoDelay(true);
    exchanges.add(exchange);
    quietly(
        () -> pump(exchange.server.getInputStream(), client.getOutputStream(), exchange),
        () -> closeUnlessSilent(exchange));
    try {
      InputStream in = new BufferedInputStream(client.getInputStream());
      for (Request request = read(in); request != null; request = read(in)) {
        exchange.watch = request.isWatch();
        hook.handle(request, exchange);
        if (request.head().toLowerCase(Locale.ROOT).contains("upgrade: websocket")) {
          pump(in, exchange.server.getOutputStream(), exchange);
        }
      }
    } finally {
      exchanges.remove(exchange);
      exchange.close();
    }
  }

  private static void closeUnlessSilent(Exchange exchange) {
    if (!exchange.silent) {
      exchange.close();
    }
  }

  private static Request read(InputStream in) throws IOException {
    StringBuilder head = new StringBuilder();
    while (head.indexOf("\r\n\r\n", Math.max(0, head.length() - 4)) < 0) {
      int next = in.read();
      if (next < 0) {
        return null;
      }
      head.append((char) next);
    }
    Matcher length = LENGTH.matcher(head);
    return new Request(
        head.toString(),
        new String(in.readNBytes(length.find() ? Integer.parseInt(length.group(1)) : 0), UTF_8));
  }

  private static void pump(InputStream from, OutputStream to, Exchange exchange)
      throws IOException {
    byte[] buffer = new byte[16 << 10];
    for (int read = from.read(buffer); read >= 0; read = from.read(buffer)) {
      if (!exchange.silent) {
        to.write(buffer, 0, read);
      }
    }
  }

  private interface Carrying {
    void run() throws IOException;
  }

  private static void quietly(Carrying carrying, Runnable after) {
    Thread.ofPlatform()
        .daemon()
        .start(() -> {
          try {
            carrying.run();
          } catch (IOException broken) {
            // Processes are killed on purpose here, and their connections break with them.
          } finally {
            after.run();
          }
        });
  }

  @Override
  public void close() {
    Io.run(listener::close);
    exchanges.forEach(Exchange::close);
  }
}
