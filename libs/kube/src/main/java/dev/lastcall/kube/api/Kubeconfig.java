package dev.lastcall.kube.api;

import dev.lastcall.core.text.Text;
import dev.lastcall.core.text.UserException;
import io.fabric8.kubernetes.api.model.AuthInfo;
import io.fabric8.kubernetes.api.model.Cluster;
import io.fabric8.kubernetes.api.model.Context;
import io.fabric8.kubernetes.api.model.NamedAuthInfo;
import io.fabric8.kubernetes.api.model.NamedCluster;
import io.fabric8.kubernetes.api.model.NamedContext;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.internal.CertUtils;
import io.fabric8.kubernetes.client.internal.KubeConfigUtils;
import io.fabric8.kubernetes.client.utils.Utils;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One context as fabric8 reads it, and its entries, which hold what fabric8 leaves out. */
record Kubeconfig(Config config, Cluster cluster, AuthInfo user) {
  static Kubeconfig load(@Nullable Path file, @Nullable String context) {
    if (file != null && !Files.isReadable(file)) {
      throw new UserException("Cannot read the kubeconfig " + file + ".");
    }
    try {
      return read(file, context);
    } catch (UserException e) {
      throw e;
    } catch (RuntimeException e) {
      // The parser's own message can quote the file, which holds credentials.
      throw new UserException(
          "The kubeconfig cannot be understood. Check it with: kubectl config view");
    }
  }

  private static Kubeconfig read(@Nullable Path file, @Nullable String context) {
    var files =
        (file == null
                ? Config.getKubeconfigFilenames().stream()
                    .map(File::new)
                    .filter(each -> each.isFile() && each.canRead() && each.length() > 0)
                : Stream.of(file.toFile()))
            .map(KubeConfigUtils::parseConfig)
            .toArray(io.fabric8.kubernetes.api.model.Config[]::new);
    Config config = files.length == 0 ? Config.autoConfigure(null) : Config.empty();
    // With a token provider, fabric8 leaves the credential plugin to us.
    config.setOauthTokenProvider(() -> "");
    KubeConfigUtils.merge(config, context, files);
    config.setOauthTokenProvider(null);
    if (file == null && files.length > 0) {
      Config.configFromSysPropsOrEnvVars(config);
      config.setAutoConfigure(true);
    }
    Context current = current(config, context);
    if (current == null) {
      return new Kubeconfig(config, new Cluster(), new AuthInfo());
    }
    Cluster cluster =
        Stream.of(files)
            .flatMap(each -> each.getClusters().stream())
            .filter(each -> each.getName().equals(current.getCluster()))
            .map(NamedCluster::getCluster)
            .findFirst()
            .orElseThrow(() ->
                new UserException(
                    "The kubeconfig has no cluster \"" + current.getCluster() + "\"."));
    AuthInfo user =
        Stream.of(files)
            .flatMap(each -> each.getUsers().stream())
            .filter(each -> each.getName().equals(current.getUser()) && each.getUser() != null)
            .map(NamedAuthInfo::getUser)
            .findFirst()
            .orElseGet(AuthInfo::new);
    Kubeconfig kubeconfig = new Kubeconfig(config, cluster, user);
    kubeconfig.completeServer();
    kubeconfig.completeUser();
    return kubeconfig;
  }

  /** Null in a pod. */
  private static @Nullable Context current(Config config, @Nullable String asked) {
    NamedContext current = config.getCurrentContext();
    // fabric8 falls back to the current context, which could be another cluster.
    if (asked != null && (current == null || !asked.equals(current.getName()))) {
      List<String> known = config.getContexts().stream().map(NamedContext::getName).toList();
      throw new UserException(
          "The kubeconfig has no context \""
              + asked
              + "\". "
              + (known.isEmpty() ? "" : Text.suggestion(asked, known)));
    }
    if (current == null && System.getenv("KUBERNETES_SERVICE_HOST") == null) {
      throw new UserException(
          "No cluster is configured. Set KUBECONFIG or give --kubeconfig, or try: lastcall demo");
    }
    return current == null ? null : current.getContext();
  }

  private void completeServer() {
    URI server = URI.create(config.getMasterUrl());
    // Messages name the server, so its URL must hold no password.
    if (server.getHost() == null || server.getUserInfo() != null) {
      throw new UserException(
          "The kubeconfig's server must be like https://HOST:PORT, with no user or password in it"
              + " and no underscore in the host.");
    }
    String name = config.getTlsServerName();
    if (Utils.isNullOrEmpty(name)
        || name.equalsIgnoreCase(server.getHost())
        || !"https".equals(server.getScheme())) {
      config.setTlsServerName(null);
    } else if (!name.matches("[-.a-zA-Z0-9]+|[:.0-9a-fA-F]+")) {
      throw new UserException("The kubeconfig's tls-server-name is not a host name: " + name);
    }
  }

  private void completeUser() {
    if (Utils.isNotNullOrEmpty(user.getTokenFile())) {
      Path file = resolve(user.getTokenFile());
      config.setOauthTokenProvider(() -> {
        try {
          return token(Files.readString(file), file.toString());
        } catch (IOException e) {
          throw new NotSent(401, "the tokenFile " + file + " cannot be read");
        }
      });
    } else if (config.getAutoOAuthToken() != null) {
      config.setAutoOAuthToken(token(config.getAutoOAuthToken(), "the kubeconfig"));
    }
    if (user.getExec() != null && config.getOauthTokenProvider() == null) {
      // Otherwise fabric8 would run the plugin when it reads the file again.
      config.setOauthTokenProvider(config::getAutoOAuthToken);
    }
    if (Utils.isNotNullOrEmpty(user.getAs())) {
      config.setImpersonateUsername(user.getAs());
      config.setImpersonateGroups(user.getAsGroups().toArray(String[]::new));
    }
  }

  /** A path in the user's entry is relative to the file that has the entry. */
  Path resolve(String path) {
    return config.getFileWithAuthInfo().toPath().toAbsolutePath().resolveSibling(path);
  }

  /** fabric8 takes every PKCS #8 key for RSA. The certificate knows better. */
  static void detectKeyAlgorithm(Config config) throws IOException, CertificateException {
    String data = config.getClientCertData();
    String file = config.getClientCertFile();
    if (Utils.isNotNullOrEmpty(data) || Utils.isNotNullOrEmpty(file)) {
      config.setClientKeyAlgo(
          CertificateFactory.getInstance("X.509")
              .generateCertificate(CertUtils.getInputStreamFromDataOrFile(data, file))
              .getPublicKey()
              .getAlgorithm());
    }
  }

  /** The JDK would refuse a bad token too, but its message quotes it. */
  static String token(String text, String source) {
    if (!text.strip().matches("[ -~]*")) {
      throw new NotSent(401, "the token from " + source + " has characters that HTTP forbids");
    }
    return text.strip();
  }
}
