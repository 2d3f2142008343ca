package dev.lastcall.kube.api;

import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.time.Duration;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.impl.DefaultConnectionReuseStrategy;
import org.apache.hc.core5.http.protocol.HttpCoreContext;
import org.jspecify.annotations.Nullable;

/**
 * Sends requests on the caller's thread, over connections that it keeps open. The JDK's client
 * spends much of its time handing each request and each buffer between threads.
 */
final class ConnectionPool {
  /** An API server closes a connection that has been idle for 90 s. */
  private static final Duration MAX_IDLE = Duration.ofSeconds(80);

  /** Opens a socket that is ready for HTTP. */
  interface Connector {
    Socket connect() throws IOException;
  }

  private final Connector connector;

  /** The most recently used comes first. */
  private final Deque<HttpConnection> idle = new ConcurrentLinkedDeque<>();

  private volatile boolean closed;

  ConnectionPool(Connector connector) {
    this.connector = connector;
  }

  /** The request is sent once. The timeout applies to each read. */
  Exchange send(ClassicHttpRequest request, Duration timeout) throws IOException {
    HttpConnection connection = take();
    try {
      connection.timeout(timeout);
      return new Exchange(connection, request, connection.exchange(request));
    } catch (IOException | RuntimeException e) {
      connection.close();
      // What broke this connection has probably broken the others.
      closeIdle();
      throw e;
    }
  }

  private HttpConnection take() throws IOException {
    HttpConnection oldest = idle.peekLast();
    if (oldest != null && expired(oldest) && idle.removeLastOccurrence(oldest)) {
      oldest.close();
    }
    for (HttpConnection each = idle.pollFirst(); each != null; each = idle.pollFirst()) {
      if (!expired(each) && !each.closedByServer()) {
        return each;
      }
      each.close();
    }
    return new HttpConnection(connector.connect());
  }

  private static boolean expired(HttpConnection connection) {
    return connection.idleFor().compareTo(MAX_IDLE) > 0;
  }

  private void closeIdle() {
    for (HttpConnection each = idle.pollFirst(); each != null; each = idle.pollFirst()) {
      each.close();
    }
  }

  /** Exchanges that have begun may finish. */
  void close() {
    closed = true;
    closeIdle();
  }

  /** A response whose body is yet to be read. Closing it before the body's end cancels it. */
  final class Exchange implements AutoCloseable {
    private final HttpConnection connection;
    private final ClassicHttpResponse response;
    private final boolean reusable;
    private final AtomicBoolean over = new AtomicBoolean();

    private Exchange(
        HttpConnection connection, ClassicHttpRequest request, ClassicHttpResponse response) {
      this.connection = connection;
      this.response = response;
      reusable =
          DefaultConnectionReuseStrategy.INSTANCE.keepAlive(
              request, response, HttpCoreContext.create());
    }

    int code() {
      return response.getCode();
    }

    @Nullable String header(String name) {
      Header header = response.getFirstHeader(name);
      return header == null ? null : header.getValue();
    }

    /** Closing the stream would read it to its end, so close the exchange instead. */
    InputStream stream(Duration timeout) throws IOException {
      connection.timeout(timeout);
      return content();
    }

    private InputStream content() throws IOException {
      return response.getEntity() == null
          ? InputStream.nullInputStream()
          : response.getEntity().getContent();
    }

    /** Reads the rest of the body, and frees the connection for the next request. */
    byte[] finish() throws IOException {
      byte[] rest = content().readAllBytes();
      if (reusable && !closed && over.compareAndSet(false, true)) {
        connection.markUsed();
        idle.addFirst(connection);
      }
      return rest;
    }

    @Override
    public void close() {
      if (over.compareAndSet(false, true)) {
        connection.close();
      }
    }
  }
}
