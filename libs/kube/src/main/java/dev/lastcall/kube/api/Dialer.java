package dev.lastcall.kube.api;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.client.internal.SSLUtils;
import io.fabric8.kubernetes.client.utils.HttpClientUtils;
import io.fabric8.kubernetes.client.utils.Utils;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.UnknownHostException;
import java.nio.channels.SocketChannel;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import org.jspecify.annotations.Nullable;

/** Opens a TCP connection to the API server: directly, with HTTP's CONNECT, or with SOCKS5. */
record Dialer(String host, int port, @Nullable Proxy proxy, List<TrustManager> trust) {
  /** Shorter than the HTTP client's limit for connecting, so that the reason is known by then. */
  static final int TIMEOUT_MILLIS = 8000;

  private static final int MAX_HEAD = 64 << 10;

  /** Throws {@link NotSent}. */
  Socket dial() {
    Socket socket = null;
    try {
      // With a channel, a pool can tell without waiting whether the server has closed the
      // connection.
      socket = SocketChannel.open().socket();
      socket.setTcpNoDelay(true);
      socket.setSoTimeout(TIMEOUT_MILLIS);
      socket.connect(
          proxy == null
              ? new InetSocketAddress(host, port)
              : new InetSocketAddress(proxy.host(), proxy.port()),
          TIMEOUT_MILLIS);
      if (proxy != null && proxy.scheme().startsWith("socks")) {
        socks(socket, proxy);
      } else if (proxy != null) {
        socket =
            proxy.scheme().equals("https")
                ? secure(socket, proxyTls(), proxy.host(), proxy.port())
                : socket;
        connect(socket, proxy);
      }
      socket.setSoTimeout(0);
      return socket;
    } catch (IOException e) {
      Utils.closeQuietly(socket);
      throw new NotSent(
          0,
          "no answer from %s:%d%s (%s)"
              .formatted(host, port, proxy == null ? "" : " through " + proxy, reason(e)));
    } catch (NotSent e) {
      Utils.closeQuietly(socket);
      throw e;
    }
  }

  private static String reason(IOException failure) {
    return failure instanceof UnknownHostException
        ? "unknown host " + failure.getMessage()
        : failure.getMessage() == null ? "the connection was closed" : failure.getMessage();
  }

  private SSLContext proxyTls() {
    return SSLUtils.sslContext(null, trust.toArray(TrustManager[]::new));
  }

  /** Puts TLS on top of a socket. The other end's certificate must be for this name. */
  static SSLSocket secure(Socket plain, SSLContext tls, String name, int port) throws IOException {
    SSLSocket socket = (SSLSocket) tls.getSocketFactory().createSocket(plain, name, port, true);
    SSLParameters parameters = socket.getSSLParameters();
    parameters.setEndpointIdentificationAlgorithm("HTTPS");
    socket.setSSLParameters(parameters);
    return socket;
  }

  private void connect(Socket socket, Proxy proxy) throws IOException {
    String login =
        proxy.user().isEmpty()
            ? ""
            : "Proxy-Authorization: %s\r\n"
                .formatted(HttpClientUtils.basicCredentials(proxy.user(), proxy.password()));
    socket
        .getOutputStream()
        .write(
            "CONNECT %1$s HTTP/1.1\r\nHost: %1$s\r\n%2$s\r\n"
                .formatted(host + ":" + port, login)
                .getBytes(UTF_8));
    String head = head(socket.getInputStream());
    if (!head.matches("(?s)HTTP/1\\.[01] \\d{3}.*")) {
      throw new IOException("it is not an HTTP proxy");
    }
    String status = head.substring(9, 12);
    // Tinyproxy answers a wrong password with 401.
    if (status.equals("407") || status.equals("401")) {
      throw loginRefused(proxy);
    } else if (!status.startsWith("2")) {
      throw new IOException("the proxy answered " + status);
    }
  }

  /** Reads an HTTP message up to its body, and not a byte more. */
  static String head(InputStream stream) throws IOException {
    DataInputStream in = new DataInputStream(stream);
    ByteArrayOutputStream head = new ByteArrayOutputStream();
    for (int lastFour = 0; lastFour != 0x0d0a0d0a; head.write(lastFour)) {
      if (head.size() == MAX_HEAD) {
        throw new IOException("the HTTP headers are too long");
      }
      lastFour = (lastFour << 8) | in.readUnsignedByte();
    }
    return head.toString(ISO_8859_1);
  }

  /** RFC 1928, with RFC 1929's password. The proxy resolves the server's name, as for kubectl. */
  private void socks(Socket socket, Proxy proxy) throws IOException {
    DataInputStream in = new DataInputStream(socket.getInputStream());
    send(socket, proxy.user().isEmpty() ? new byte[] {5, 1, 0} : new byte[] {5, 2, 0, 2});
    if (in.readByte() != 5) {
      throw new IOException("it is not a SOCKS5 proxy");
    }
    int method = in.readByte();
    if (method == 2) {
      send(socket, new byte[] {1}, counted(proxy.user()), counted(proxy.password()));
    }
    if (method == 2 ? (in.readShort() & 0xff) != 0 : method != 0) {
      throw loginRefused(proxy);
    }
    InetAddress literal = NoProxy.literal(host);
    byte[] address = literal == null ? counted(host) : literal.getAddress();
    byte type = (byte) (literal == null ? 3 : address.length == 4 ? 1 : 4);
    send(socket, new byte[] {5, 1, 0, type}, address, new byte[] {(byte) (port >> 8), (byte) port});
    int status = in.readShort() & 0xff;
    if (status != 0) {
      throw new IOException("the proxy could not connect, with SOCKS error " + status);
    }
    int bound = in.readShort() & 0xff;
    in.readFully(new byte[2 + (bound == 1 ? 4 : bound == 4 ? 16 : in.readUnsignedByte())]);
  }

  private static byte[] counted(String text) throws IOException {
    byte[] bytes = ("\0" + text).getBytes(UTF_8);
    if (bytes.length > 256) {
      throw new IOException("SOCKS5 takes no name or password over 255 bytes");
    }
    bytes[0] = (byte) (bytes.length - 1);
    return bytes;
  }

  /** Some proxies expect each message in one packet. */
  private static void send(Socket socket, byte[]... parts) throws IOException {
    ByteArrayOutputStream message = new ByteArrayOutputStream();
    for (byte[] part : parts) {
      message.writeBytes(part);
    }
    message.writeTo(socket.getOutputStream());
  }

  private static NotSent loginRefused(Proxy proxy) {
    return new NotSent(
        407,
        proxy
            + (proxy.user().isEmpty()
                ? " wants a user and a password. Put them in its URL."
                : " refused the user and the password in its URL."));
  }
}
