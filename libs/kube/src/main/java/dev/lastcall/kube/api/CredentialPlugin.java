package dev.lastcall.kube.api;

import static java.util.Objects.requireNonNullElse;

import dev.lastcall.core.text.Json;
import io.fabric8.kubernetes.api.model.Cluster;
import io.fabric8.kubernetes.api.model.ExecConfig;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.internal.SSLUtils;
import io.fabric8.kubernetes.client.utils.Utils;
import java.io.Console;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import javax.net.ssl.KeyManager;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Runs the kubeconfig's {@code exec} plugin, and again when its credentials have expired or been
 * refused. fabric8 would read its warnings as part of its answer, and never renew a certificate.
 */
final class CredentialPlugin {
  /** The token or the certificate can be empty. */
  record Credentials(String token, String certificate, List<KeyManager> keys, Instant expiry) {
    @Override
    public String toString() {
      return "credentials until " + expiry;
    }
  }

  /** Long enough for a login in a browser. */
  private static final Duration TIMEOUT = Duration.ofMinutes(5);

  private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(5);
  private static final int MAX_OUTPUT = 1 << 20;

  private final Kubeconfig kubeconfig;
  private final ExecConfig exec;
  private final InstantSource clock;
  private final AtomicReference<@Nullable Credentials> cached = new AtomicReference<>();
  private @Nullable NotSent failure;
  private Instant failedAt = Instant.MIN;

  private CredentialPlugin(Kubeconfig kubeconfig, InstantSource clock) {
    this.kubeconfig = kubeconfig;
    this.exec = kubeconfig.user().getExec();
    this.clock = clock;
  }

  /** Null if the user has no plugin, or has other credentials, which kubectl prefers. */
  static @Nullable CredentialPlugin of(Kubeconfig kubeconfig, InstantSource clock) {
    var user = kubeconfig.user();
    return user.getExec() == null
            || Stream.of(
                    user.getToken(),
                    user.getTokenFile(),
                    user.getUsername(),
                    user.getClientCertificate(),
                    user.getClientCertificateData())
                .anyMatch(Utils::isNotNullOrEmpty)
        ? null
        : new CredentialPlugin(kubeconfig, clock);
  }

  /** Throws {@link NotSent}. Only one plugin runs at a time, since it may talk to the user. */
  synchronized Credentials current() {
    Credentials credentials = cached.get();
    if (credentials != null && clock.instant().isBefore(credentials.expiry())) {
      return credentials;
    } else if (failure != null && clock.instant().isBefore(failedAt.plus(PAUSE_AFTER_FAILURE))) {
      throw failure;
    }
    try {
      credentials = parse(run());
      cached.set(credentials);
      return credentials;
    } catch (NotSent e) {
      failure = e;
      failedAt = clock.instant();
      throw e;
    }
  }

  /** Has no effect if they have been replaced already. */
  void refused(Credentials credentials) {
    cached.compareAndSet(credentials, null);
  }

  private byte[] run() {
    boolean interactive =
        !"Never".equals(exec.getInteractiveMode())
            && Optional.ofNullable(System.console()).filter(Console::isTerminal).isPresent();
    if (!interactive && "Always".equals(exec.getInteractiveMode())) {
      throw failed("needs a terminal");
    }
    Process process = start(interactive);
    try {
      if (!interactive) {
        process.getOutputStream().close();
      }
      var output = new FutureTask<>(() -> process.getInputStream().readNBytes(MAX_OUTPUT));
      Thread.ofPlatform().daemon().start(output);
      byte[] answer = output.get(TIMEOUT.toSeconds(), TimeUnit.SECONDS);
      if (answer.length < MAX_OUTPUT && process.waitFor(TIMEOUT) && process.exitValue() != 0) {
        throw failed("failed with exit code " + process.exitValue());
      }
      return answer;
    } catch (IOException | ExecutionException | TimeoutException e) {
      throw failed("did not answer");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw failed("was interrupted");
    } finally {
      process.destroy();
    }
  }

  private Process start(boolean interactive) {
    String program = requireNonNullElse(exec.getCommand(), "");
    List<String> command = new ArrayList<>(exec.getArgs());
    command.addFirst(program.contains("/") ? kubeconfig.resolve(program).toString() : program);
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .redirectError(Redirect.INHERIT)
            .redirectInput(interactive ? Redirect.INHERIT : Redirect.PIPE);
    try {
      exec.getEnv()
          .forEach(each ->
              builder.environment().put(each.getName(), requireNonNullElse(each.getValue(), "")));
      builder.environment().put("KUBERNETES_EXEC_INFO", request(interactive).toString());
      return builder.start();
    } catch (IOException | RuntimeException e) {
      String hint = requireNonNullElse(exec.getInstallHint(), "").strip().replaceAll("\\s+", " ");
      throw failed(
          "is not installed, or cannot be started" + (hint.isEmpty() ? "" : " (" + hint + ")"));
    }
  }

  private ObjectNode request(boolean interactive) throws IOException {
    ObjectNode request =
        Json.object().put("kind", "ExecCredential").put("apiVersion", exec.getApiVersion());
    ObjectNode spec = request.putObject("spec").put("interactive", interactive);
    if (Boolean.TRUE.equals(exec.getProvideClusterInfo())) {
      Cluster cluster = kubeconfig.cluster();
      String authority = kubeconfig.config().getCaCertFile();
      ObjectNode info =
          spec.putObject("cluster")
              .put("server", cluster.getServer())
              .put("tls-server-name", cluster.getTlsServerName())
              .put("insecure-skip-tls-verify", cluster.getInsecureSkipTlsVerify())
              .put("certificate-authority-data", cluster.getCertificateAuthorityData())
              .put("proxy-url", cluster.getProxyUrl());
      if (authority != null) {
        info.put("certificate-authority-data", Files.readAllBytes(Path.of(authority)));
      }
      cluster.getExtensions().stream()
          .filter(each -> "client.authentication.k8s.io/exec".equals(each.getName()))
          .forEach(each -> info.set("config", Json.MAPPER.valueToTree(each.getExtension())));
      info.removeNulls();
    }
    return request;
  }

  private Credentials parse(byte[] output) {
    try {
      JsonNode answer = Json.MAPPER.readTree(output);
      JsonNode status = answer.path("status");
      String token = Kubeconfig.token(JsonFields.text(status, "token"), "the plugin");
      String certificate = JsonFields.text(status, "clientCertificateData");
      String key = JsonFields.text(status, "clientKeyData");
      if (!JsonFields.text(answer, "apiVersion").equals(exec.getApiVersion())) {
        throw failed("did not answer with the apiVersion " + exec.getApiVersion());
      } else if (certificate.isEmpty() != key.isEmpty() || (token + key).isEmpty()) {
        throw failed("gave neither a token nor a certificate with its key");
      }
      String until = JsonFields.text(status, "expirationTimestamp");
      Instant expiry = until.isEmpty() ? Instant.MAX : OffsetDateTime.parse(until).toInstant();
      return new Credentials(
          token,
          certificate,
          key.isEmpty() ? List.of() : keys(certificate, key),
          // Our clock may be ahead, and then only the server can tell when they expire.
          expiry.isAfter(clock.instant()) ? expiry : Instant.MAX);
    } catch (NotSent e) {
      throw e;
    } catch (IOException | GeneralSecurityException | RuntimeException e) {
      // The cause's message can quote the credentials.
      throw failed("printed no valid ExecCredential");
    }
  }

  private static List<KeyManager> keys(String certificate, String key)
      throws IOException, GeneralSecurityException {
    Config pair = Config.empty();
    pair.setClientCertData(certificate);
    pair.setClientKeyData(key);
    Kubeconfig.detectKeyAlgorithm(pair);
    return List.of(SSLUtils.keyManagers(pair));
  }

  private NotSent failed(String how) {
    return new NotSent(401, "the credential plugin " + exec.getCommand() + " " + how);
  }
}
