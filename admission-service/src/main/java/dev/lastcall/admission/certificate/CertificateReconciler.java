package dev.lastcall.admission.certificate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lastcall.core.text.UserException;
import dev.lastcall.service.config.AdmissionProperties;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Map;
import org.springframework.scheduling.annotation.Scheduled;

/**
 * Keeps the same certificate in a Secret, the webhook's {@code caBundle} and the files that the
 * server reads. Several replicas may run this at once.
 */
public final class CertificateReconciler {
  private static final Duration RENEW_BEFORE = Duration.ofDays(30);

  private final KubernetesClient client;
  private final AdmissionProperties properties;
  private volatile boolean trusted;

  public CertificateReconciler(KubernetesClient client, AdmissionProperties properties) {
    this.client = client;
    this.properties = properties;
  }

  /**
   * Writes the Secret's certificate to the folder, after generating one if it is missing or about
   * to expire.
   */
  public PemCertificate serve() {
    Path folder = Path.of(properties.certificateFolder());
    Path certificate = folder.resolve("tls.crt");
    try {
      PemCertificate pem = stored();
      // Write only on a change, because every write makes the server reload.
      if (!Files.exists(certificate) || !Files.readString(certificate).equals(pem.certificate())) {
        Files.writeString(Files.createDirectories(folder).resolve("tls.key"), pem.key());
        Files.writeString(certificate, pem.certificate());
      }
      return pem;
    } catch (IOException | KubernetesClientException e) {
      throw new UserException("Cannot copy the certificate to " + folder + ": " + e.getMessage());
    }
  }

  @Scheduled(fixedDelay = 10_000)
  void reconcile() {
    String bundle = Base64.getEncoder().encodeToString(serve().certificate().getBytes(UTF_8));
    var resource =
        client
            .admissionRegistration()
            .v1()
            .mutatingWebhookConfigurations()
            .withName(properties.webhookName());
    if (!resource.require().getWebhooks().stream()
        .allMatch(webhook -> bundle.equals(webhook.getClientConfig().getCaBundle()))) {
      resource.accept(found ->
          found.getWebhooks().forEach(webhook -> webhook.getClientConfig().setCaBundle(bundle)));
    }
    trusted = true;
  }

  /** Whether the webhook's {@code caBundle} has been set to the certificate. */
  public boolean trusted() {
    return trusted;
  }

  private PemCertificate stored() {
    var resource = client.secrets().withName(properties.certificateSecret());
    Secret secret = resource.require();
    if (read(secret).lastsUntil(Instant.now().plus(RENEW_BEFORE))) {
      return read(secret);
    }
    PemCertificate made = PemCertificate.selfSigned(properties.webhookHost());
    secret.setStringData(Map.of("tls.crt", made.certificate(), "tls.key", made.key()));
    try {
      return read(client.resource(secret).update());
    } catch (KubernetesClientException e) {
      if (e.getCode() != 409) {
        throw e;
      }
      return read(resource.require());
    }
  }

  private static PemCertificate read(Secret secret) {
    return new PemCertificate(decoded(secret, "tls.crt"), decoded(secret, "tls.key"));
  }

  private static String decoded(Secret secret, String key) {
    return new String(Base64.getDecoder().decode(secret.getData().getOrDefault(key, "")), UTF_8);
  }
}
