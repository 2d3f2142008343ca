package dev.lastcall.actuator.step;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.lastcall.actuator.gate.LivePod;
import dev.lastcall.kube.api.ApiResponse;
import dev.lastcall.kube.api.JsonFields;
import io.fabric8.kubernetes.client.http.WebSocket;
import java.net.URLEncoder;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One port-forward or exec through the kubelet. It reads one message and waits a few seconds at
 * most, so a container that answers slowly or without end costs nothing.
 */
final class PodStreams implements WebSocket.Listener {
  private static final Duration TIMEOUT = Duration.ofSeconds(5);
  private static final Duration QUICKEST_START = Duration.ofMillis(250);
  private static final Pattern STATUS_LINE = Pattern.compile("HTTP/1\\.[01] (\\d{3})");

  /** Given a channel and a message on it, says how the exchange went, if that settles it. */
  private final BiFunction<Integer, String, Optional<ApiResponse>> reader;

  private final CompletableFuture<ApiResponse> answer = new CompletableFuture<>();

  private PodStreams(BiFunction<Integer, String, Optional<ApiResponse>> reader) {
    this.reader = reader;
  }

  /**
   * Sends a POST to a port on the pod's loopback. Channel 0 carries the bytes, and channel 1
   * errors.
   */
  static ApiResponse post(StepContext context, String container, int port, String path) {
    Set<Integer> greeted = ConcurrentHashMap.newKeySet();
    PodStreams streams =
        new PodStreams((channel, message) -> {
          // Each channel's first message is the port's number.
          if (greeted.add(channel)) {
            return Optional.empty();
          }
          Matcher status = STATUS_LINE.matcher(message);
          return Optional.of(
              channel == 0 && status.lookingAt()
                  ? response(status.group(1).startsWith("2"), "answered " + status.group(1))
                  : response(
                      false, channel == 0 ? "the answer is not HTTP" : "nothing listens there"));
        });
    String request =
        "\0POST %s HTTP/1.1\r\nHost: localhost:%d\r\nContent-Length: 0\r\nConnection: close\r\n\r\n"
            .formatted(path, port);
    String call = "POST :" + port + path + " in " + container;
    return noted(context, call, streams.run(context, "/portforward?ports=" + port, request));
  }

  /** Runs a command. Channel 3 tells how it ended; its output is not read. */
  static ApiResponse exec(StepContext context, String container, List<String> command) {
    PodStreams streams =
        new PodStreams((channel, message) -> {
          if (channel != 3 || message.isEmpty()) {
            return Optional.empty();
          }
          // A command that ends its own container is killed with it.
          boolean ran = message.contains("\"Success\"") || message.contains("\"137\"");
          return Optional.of(response(ran, ran ? "the command ran" : "the command failed"));
        });
    String words =
        command.stream()
            .map(word -> "&command=" + URLEncoder.encode(word, UTF_8))
            .collect(joining());
    return noted(
        context,
        "exec in " + container,
        streams.run(context, "/exec?stderr=true&container=" + container + words, ""));
  }

  private static ApiResponse response(boolean accepted, String what) {
    return new ApiResponse(accepted ? 200 : 400, what);
  }

  private static ApiResponse noted(StepContext context, String call, ApiResponse response) {
    context.calls().add(call + ": " + response.problem());
    return response;
  }

  /**
   * These calls name the pod but not its UID, so it is read again once another pod could have
   * started under its name.
   */
  private static boolean mayCall(StepContext context) {
    LivePod live = context.live();
    return (context.api().now().isBefore(live.readAt().plus(QUICKEST_START))
            || JsonFields.metadata(context.api().get(live.path()).body(), "uid")
                .equals(live.pod().uid()))
        && !context.api().now().isAfter(live.deadline());
  }

  /** After a 401 nothing has reached the pod, and the next call has new credentials. */
  private ApiResponse run(StepContext context, String stream, String request) {
    ApiResponse response = call(context, stream, request);
    return response.code() == 401 ? call(context, stream, request) : response;
  }

  private ApiResponse call(StepContext context, String stream, String request) {
    try {
      context.api().awaitTurn();
      if (!mayCall(context)) {
        return ApiResponse.EXPIRED;
      }
      context.freeWorker().run();
      WebSocket socket = context.api().connect(context.live().path() + stream, this).get();
      try {
        if (!request.isEmpty()) {
          if (!mayCall(context)) {
            return new ApiResponse(0, "not sent, because connecting took too long");
          }
          socket.send(ByteBuffer.wrap(request.getBytes(UTF_8)));
        }
        // Some endpoints answer only once they have drained.
        return answer
            .completeOnTimeout(
                response(true, "sent, with no answer yet"),
                TIMEOUT.toMillis(),
                TimeUnit.MILLISECONDS)
            .get();
      } finally {
        socket.sendClose(1000, "");
      }
    } catch (ExecutionException e) {
      return ApiResponse.ofHandshake(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return ApiResponse.ofHandshake(e);
    }
  }

  @Override
  public void onMessage(WebSocket socket, ByteBuffer frame) {
    if (frame.hasRemaining() && !answer.isDone()) {
      int channel = frame.get();
      reader.apply(channel, UTF_8.decode(frame).toString()).ifPresent(answer::complete);
    }
    socket.request();
  }

  @Override
  public void onClose(WebSocket socket, int code, String reason) {
    answer.complete(response(false, "closed with no answer"));
  }

  @Override
  public void onError(WebSocket socket, Throwable failure) {
    // For a closed port, the kubelet may drop the connection before it has said why.
    onClose(socket, 0, "");
  }
}
