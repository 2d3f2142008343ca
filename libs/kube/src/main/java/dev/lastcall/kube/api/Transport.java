package dev.lastcall.kube.api;

import com.google.common.base.CharMatcher;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.http.AsyncBody;
import io.fabric8.kubernetes.client.http.BasicBuilder;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.http.Interceptor;
import io.fabric8.kubernetes.client.http.StandardHttpClient;
import io.fabric8.kubernetes.client.http.StandardHttpClientBuilder;
import io.fabric8.kubernetes.client.http.StandardHttpRequest;
import io.fabric8.kubernetes.client.http.StandardWebSocketBuilder;
import io.fabric8.kubernetes.client.http.WebSocket;
import io.fabric8.kubernetes.client.http.WebSocketResponse;
import io.fabric8.kubernetes.client.http.WebSocketUpgradeResponse;
import io.fabric8.kubernetes.client.jdkhttp.JdkHttpClientFactory;
import io.fabric8.kubernetes.client.utils.HttpClientUtils;
import io.fabric8.kubernetes.client.utils.TokenRefreshInterceptor;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;
import org.jspecify.annotations.Nullable;

/** Makes fabric8 send every request, and open every WebSocket, by a {@link Route}. */
final class Transport extends StandardHttpClient<Transport, HttpClient.Factory, Transport.Builder> {
  private final Route route;

  /** The interceptors ask for a request, and treat all alike. */
  private final HttpRequest anyRequest;

  private Transport(Transport.Builder builder, AtomicBoolean closed, Route route) {
    super(builder, closed);
    this.route = route;
    anyRequest = newHttpRequestBuilder().uri(route.server()).build();
  }

  static HttpClient.Factory factory(@Nullable Proxy proxy, @Nullable CredentialPlugin plugin) {
    // The builder without a Config stays the JDK's, since it is for calls to an OIDC provider.
    return new JdkHttpClientFactory() {
      @Override
      public HttpClient.Builder newBuilder(Config config) {
        var builder = new Transport.Builder(this, new Route(config, proxy, plugin));
        builder.tag(config.getRequestConfig());
        HttpClientUtils.createApplicableInterceptors(config, this)
            .forEach(builder::addOrReplaceInterceptor);
        return plugin == null
            ? builder
            : builder.addOrReplaceInterceptor(TokenRefreshInterceptor.NAME, null);
      }
    };
  }

  @Nullable CredentialPlugin plugin() {
    return route.plugin();
  }

  /**
   * Sends a request on this thread. fabric8's interceptors give it its headers, and renew a token
   * that the server refuses, after which it is sent once more.
   */
  ConnectionPool.Exchange exchange(
      String method, String path, @Nullable HttpEntity body, Duration timeout) throws IOException {
    Headers headers =
        new Headers(
            new BasicClassicHttpRequest(
                method,
                (String) null,
                null,
                CharMatcher.is('/').trimTrailingFrom(route.server().getRawPath()) + path));
    ClassicHttpRequest request = headers.request();
    request.setHeader("Accept", ApiClient.JSON);
    if (body != null) {
      request.setEntity(body);
      request.setHeader("Content-Type", body.getContentType());
      request.setHeader("Content-Length", body.getContentLength());
    }
    builder.getInterceptors().values().forEach(each -> each.before(headers, anyRequest, this));
    ConnectionPool.Exchange exchange = route.exchange(request, timeout);
    Interceptor tokens = builder.getInterceptors().get(TokenRefreshInterceptor.NAME);
    if (exchange.code() != 401 || tokens == null) {
      return exchange;
    }
    boolean renewed =
        tokens
            .afterFailure(headers, new WebSocketUpgradeResponse(anyRequest, 401), this)
            .exceptionally(_ -> false)
            .join();
    if (!renewed) {
      return exchange;
    }
    exchange.close();
    return route.exchange(request, timeout);
  }

  /** A request, as fabric8's interceptors write to it. */
  private record Headers(ClassicHttpRequest request) implements BasicBuilder {
    @Override
    public BasicBuilder header(String name, String value) {
      request.addHeader(name, value);
      return this;
    }

    @Override
    public BasicBuilder setHeader(String name, String value) {
      request.setHeader(name, value);
      return this;
    }

    @Override
    public BasicBuilder uri(URI uri) {
      request.setUri(uri);
      return this;
    }
  }

  @Override
  public CompletableFuture<HttpResponse<AsyncBody>> consumeBytesDirect(
      StandardHttpRequest request, AsyncBody.Consumer<List<ByteBuffer>> consumer) {
    StandardHttpRequest.Builder copy = request.newBuilder();
    return route.send(
        copy,
        request.uri(),
        client -> client.consumeBytesDirect(copy.build(), consumer),
        HttpResponse::code);
  }

  @Override
  public CompletableFuture<WebSocketResponse> buildWebSocketDirect(
      StandardWebSocketBuilder request, WebSocket.Listener listener) {
    StandardWebSocketBuilder copy = request.newBuilder();
    return route.send(
        copy,
        request.asHttpRequest().uri(),
        client -> client.buildWebSocketDirect(copy, listener),
        // fabric8 hides the status here, so ApiClient tells the plugin of a 401.
        _ -> 0);
  }

  @Override
  protected void doClose() {
    route.close();
  }

  static final class Builder
      extends StandardHttpClientBuilder<Transport, HttpClient.Factory, Transport.Builder> {
    private final Route route;

    private Builder(HttpClient.Factory factory, Route route) {
      super(factory);
      this.route = route;
    }

    @Override
    public HttpClient build() {
      return new Transport(this, client == null ? new AtomicBoolean() : client.getClosed(), route);
    }

    @Override
    protected Transport.Builder newInstance(HttpClient.Factory factory) {
      return new Transport.Builder(factory, route);
    }
  }
}
