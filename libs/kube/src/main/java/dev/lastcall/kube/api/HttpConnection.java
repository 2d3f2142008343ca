package dev.lastcall.kube.api;

import io.fabric8.kubernetes.client.utils.Utils;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpStatus;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.io.DefaultBHttpClientConnection;
import org.apache.hc.core5.http.message.MessageSupport;

/** One HTTP/1.1 connection to the API server. It blocks the thread that uses it. */
final class HttpConnection {
  private static final Http1Config LIMITS =
      Http1Config.custom()
          .setBufferSize(16 << 10)
          .setMaxLineLength(64 << 10)
          .setMaxHeaderCount(500)
          .build();

  private final SocketChannel channel;
  private final Socket socket;
  private final DefaultBHttpClientConnection http = new DefaultBHttpClientConnection(LIMITS);
  private volatile long lastUsed;

  /** The socket is one of {@link Dialer}'s, with or without TLS on top. */
  HttpConnection(Socket socket) throws IOException {
    this.socket = socket;
    channel = socket.getChannel();
    http.bind(socket);
  }

  /** Sends the request, and returns the response with its body yet to be read. */
  ClassicHttpResponse exchange(ClassicHttpRequest request) throws IOException {
    try {
      http.sendRequestHeader(request);
      http.sendRequestEntity(request);
      http.flush();
      ClassicHttpResponse response;
      do {
        response = http.receiveResponseHeader();
      } while (response.getCode() < HttpStatus.SC_SUCCESS);
      if (MessageSupport.canResponseHaveBody(request.getMethod(), response)) {
        http.receiveResponseEntity(response);
      }
      return response;
    } catch (HttpException e) {
      throw new IOException("the response is not HTTP", e);
    }
  }

  /** How long one read may wait. */
  void timeout(Duration timeout) throws IOException {
    socket.setSoTimeout((int) timeout.toMillis());
  }

  void markUsed() {
    lastUsed = System.nanoTime();
  }

  Duration idleFor() {
    return Duration.ofNanos(System.nanoTime() - lastUsed);
  }

  /**
   * Whether the server has closed it, or begun to. A write that is sent on such a connection would
   * be left in doubt.
   */
  boolean closedByServer() {
    try {
      channel.configureBlocking(false);
      int read = channel.read(ByteBuffer.allocate(1));
      channel.configureBlocking(true);
      return read != 0;
    } catch (IOException e) {
      return true;
    }
  }

  /** Ends it at once, and with it any read that waits. */
  void close() {
    Utils.closeQuietly(channel);
  }
}
