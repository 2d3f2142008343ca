package dev.lastcall.kube.api;

import dev.lastcall.core.text.UserException;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.io.IOException;
import java.net.URI;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.time.InstantSource;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Connects to the cluster that kubectl would, or from inside a pod to its own. */
public final class Clients {
  private Clients() {}

  public static KubernetesClient connect(@Nullable Path kubeconfig, @Nullable String context) {
    return connect(Kubeconfig.load(kubeconfig, context), System.getenv(), InstantSource.system());
  }

  static KubernetesClient connect(
      Kubeconfig kubeconfig, Map<String, String> environment, InstantSource clock) {
    Config config = kubeconfig.config();
    // ApiClient does the retrying, since fabric8 repeats writes and ignores Retry-After.
    config.setRequestRetryBackoffLimit(0);

    // A request that times out closes its own connection; on HTTP/2, a dead one would stay in use
    // for all.
    config.setHttp2Disable(true);
    // The API server takes a write's field manager from this.
    config.setUserAgent("lastcall");
    // fabric8 chooses a proxy by other rules than kubectl.
    config.setHttpProxy(null);
    config.setHttpsProxy(null);

    URI server = URI.create(config.getMasterUrl());
    Proxy proxy = Proxy.choose(server, kubeconfig.cluster().getProxyUrl(), environment);
    CredentialPlugin plugin = CredentialPlugin.of(kubeconfig, clock);
    try {
      Kubeconfig.detectKeyAlgorithm(config);
      return new KubernetesClientBuilder()
          .withConfig(config)
          .withHttpClientFactory(Transport.factory(proxy, plugin))
          .build();
    } catch (IOException | CertificateException | RuntimeException e) {
      // Any other message can quote a key.
      throw UserException.rootOf(e) instanceof NoSuchFileException missing
          ? UserException.reading(String.valueOf(missing.getFile()), missing)
          : new UserException(
              "The kubeconfig's certificates or key cannot be read. Check them with: kubectl"
                  + " version");
    }
  }
}
