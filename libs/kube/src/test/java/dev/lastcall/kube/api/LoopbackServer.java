package dev.lastcall.kube.api;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ServerSocketFactory;

/** Serves each connection on a thread of its own. */
abstract class LoopbackServer implements AutoCloseable {
  private final ServerSocket listener;
  private final Thread acceptor;
  private final List<Socket> sockets = new CopyOnWriteArrayList<>();

  LoopbackServer(ServerSocketFactory factory) throws IOException {
    listener = factory.createServerSocket(0, 50, InetAddress.getLoopbackAddress());
    acceptor =
        Thread.startVirtualThread(() -> {
          try {
            while (true) {
              Socket socket = listener.accept();
              sockets.add(socket);
              Thread.startVirtualThread(() -> serveAndClose(socket));
            }
          } catch (IOException e) {
            // The test has ended.
          }
        });
  }

  private void serveAndClose(Socket socket) {
    try (socket) {
      serve(socket);
    } catch (Exception e) {
      // The client has gone.
    }
  }

  abstract void serve(Socket socket) throws Exception;

  int port() {
    return listener.getLocalPort();
  }

  boolean idle() {
    return sockets.stream().allMatch(Socket::isClosed);
  }

  static void write(Socket socket, String text) throws IOException {
    socket.getOutputStream().write(text.getBytes(ISO_8859_1));
  }

  static String header(String head, String name) {
    Matcher found = Pattern.compile("(?im)^" + name + ": (.*)$").matcher(head);
    return found.find() ? found.group(1) : "";
  }

  @Override
  public void close() throws IOException {
    listener.close();
    // The port takes connections until the thread that waits on it has noticed.
    Uninterruptibles.joinUninterruptibly(acceptor);
    dropConnections();
  }

  int connections() {
    return sockets.size();
  }

  void dropConnections() throws IOException {
    for (Socket socket : sockets) {
      socket.close();
    }
  }
}
