package dev.lastcall.kube.api;

import static java.util.Objects.requireNonNullElse;

import dev.lastcall.kube.api.CredentialPlugin.Credentials;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.http.BasicBuilder;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.StandardHttpClient;
import io.fabric8.kubernetes.client.http.TlsVersion;
import io.fabric8.kubernetes.client.internal.SSLUtils;
import io.fabric8.kubernetes.client.jdkhttp.JdkHttpClientFactory;
import io.fabric8.kubernetes.client.utils.Utils;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.jspecify.annotations.Nullable;

/**
 * The way to the API server: directly or through a proxy, and with the kubeconfig's credentials or
 * those of its plugin. {@link ApiClient}'s requests use a {@link ConnectionPool}. WebSockets and
 * fabric8's own requests use the JDK's client, which is created when it is first needed.
 */
final class Route {
  private final Config config;
  private final URI server;
  private final @Nullable CredentialPlugin plugin;
  private final TrustManager[] trust;
  private final KeyManager @Nullable [] ownKeys;
  private final Dialer dialer;
  private volatile @Nullable Relay relay;
  private @Nullable ConnectionPool pool;
  private @Nullable StandardHttpClient<?, ?, ?> client;
  private String certificate = "";

  Route(Config config, @Nullable Proxy proxy, @Nullable CredentialPlugin plugin) {
    this.config = config;
    this.plugin = plugin;
    server = URI.create(config.getMasterUrl());
    try {
      trust = SSLUtils.trustManagers(config);
      ownKeys = SSLUtils.keyManagers(config);
    } catch (IOException | GeneralSecurityException e) {
      throw KubernetesClientException.launderThrowable(e);
    }
    dialer = new Dialer(server.getHost(), Proxy.port(server), proxy, List.of(trust));
  }

  URI server() {
    return server;
  }

  @Nullable CredentialPlugin plugin() {
    return plugin;
  }

  /** Sends a request once, on this thread. After a 401 the next gets new credentials. */
  ConnectionPool.Exchange exchange(ClassicHttpRequest request, Duration timeout)
      throws IOException {
    Credentials credentials = plugin == null ? null : plugin.current();
    if (credentials != null && !credentials.token().isEmpty()) {
      request.setHeader("Authorization", "Bearer " + credentials.token());
    }
    request.setHeader("Host", renamed(server).getRawAuthority());
    ConnectionPool.Exchange exchange = pool(credentials).send(request, timeout);
    if (plugin != null && credentials != null && exchange.code() == 401) {
      plugin.refused(credentials);
    }
    return exchange;
  }

  private synchronized ConnectionPool pool(@Nullable Credentials credentials) {
    useCertificateOf(credentials);
    if (pool == null && "https".equalsIgnoreCase(server.getScheme())) {
      SSLContext tls = SSLUtils.sslContext(keys(credentials), trust);
      pool = new ConnectionPool(() -> handshake(dialer.dial(), tls));
    } else if (pool == null) {
      pool = new ConnectionPool(dialer::dial);
    }
    return pool;
  }

  private Socket handshake(Socket plain, SSLContext tls) throws IOException {
    try {
      SSLSocket socket =
          Dialer.secure(
              plain,
              tls,
              requireNonNullElse(config.getTlsServerName(), dialer.host()),
              dialer.port());
      socket.setEnabledProtocols(
          Stream.of(config.getTlsVersions()).map(TlsVersion::javaName).toArray(String[]::new));
      socket.setSoTimeout(Dialer.TIMEOUT_MILLIS);
      socket.startHandshake();
      return socket;
    } catch (IOException | RuntimeException e) {
      plain.close();
      throw e;
    }
  }

  /** The same as {@link #exchange}, for the JDK's client. */
  <T> CompletableFuture<T> send(
      BasicBuilder request,
      URI uri,
      Function<StandardHttpClient<?, ?, ?>, CompletableFuture<T>> sender,
      ToIntFunction<T> status) {
    Credentials credentials;
    try {
      credentials = plugin == null ? null : plugin.current();
    } catch (NotSent e) {
      return CompletableFuture.failedFuture(e);
    }
    if (credentials != null && !credentials.token().isEmpty()) {
      request.setHeader("Authorization", "Bearer " + credentials.token());
    }
    StandardHttpClient<?, ?, ?> jdk = client(credentials);
    if (relay != null) {
      request.uri(renamed(uri)).setHeader("Proxy-Authorization", relay.authorization());
    }
    return sender
        .apply(jdk)
        .whenComplete((response, failure) -> {
          if (plugin != null
              && credentials != null
              && failure == null
              && status.applyAsInt(response) == 401) {
            plugin.refused(credentials);
          }
        })
        .exceptionallyCompose(failure -> CompletableFuture.failedFuture(explained(failure)));
  }

  /** The JDK takes the name for SNI and for the certificate from the URL and from nowhere else. */
  private URI renamed(URI uri) {
    String name = config.getTlsServerName();
    return name == null
        ? uri
        : URI.create(
            "https://%s:%d%s%s"
                .formatted(
                    name.contains(":") ? "[" + name + "]" : name,
                    Proxy.port(uri),
                    uri.getRawPath(),
                    uri.getRawQuery() == null ? "" : "?" + uri.getRawQuery()));
  }

  /** The relay's failure may be that of another request, so this one stays in doubt. */
  private Throwable explained(Throwable failure) {
    NotSent known = relay == null ? null : relay.failure();
    if (known == null) {
      return failure;
    }
    return String.valueOf(failure.getMessage()).contains("Tunnel failed")
        ? known
        : new IOException(known.getMessage());
  }

  /**
   * A new certificate needs new connections and TLS sessions, and so new clients. The old ones
   * finish their requests.
   */
  private void useCertificateOf(@Nullable Credentials credentials) {
    String wanted = credentials == null ? "" : credentials.certificate();
    if (!wanted.equals(certificate)) {
      certificate = wanted;
      if (pool != null) {
        pool.close();
      }
      pool = null;
      client = null;
    }
  }

  private KeyManager @Nullable [] keys(@Nullable Credentials credentials) {
    return credentials == null ? ownKeys : credentials.keys().toArray(KeyManager[]::new);
  }

  private synchronized StandardHttpClient<?, ?, ?> client(@Nullable Credentials credentials) {
    useCertificateOf(credentials);
    if (relay == null && (dialer.proxy() != null || config.getTlsServerName() != null)) {
      try {
        relay = new Relay(dialer);
      } catch (IOException e) {
        throw KubernetesClientException.launderThrowable(e);
      }
    }
    if (client == null) {
      HttpClient.Factory factory = new JdkHttpClientFactory();
      HttpClient.Builder builder =
          factory
              .newBuilder()
              .sslContext(keys(credentials), trust)
              .tlsVersions(config.getTlsVersions())
              .connectTimeout(config.getConnectionTimeout(), TimeUnit.MILLISECONDS)
              .followAllRedirects()
              .preferHttp11();
      if (relay != null) {
        builder.proxyAddress(relay.address());
      }
      client = (StandardHttpClient<?, ?, ?>) builder.build();
    }
    return client;
  }

  synchronized void close() {
    Utils.closeQuietly(relay);
    if (pool != null) {
      pool.close();
    }
    if (client != null) {
      client.close();
    }
  }
}
