package dev.lastcall.e2e.workload;

import dev.lastcall.e2e.cluster.Cluster;
import dev.lastcall.e2e.cluster.Command;
import dev.lastcall.e2e.cluster.Io;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** A self-signed certificate for 127.0.0.1: what a server presents, and what its clients trust. */
record LoopbackCertificate(SSLContext tls, String pem) {
  private static final String PASSWORD = "throwaway";

  static LoopbackCertificate create() {
    Path folder = Cluster.newFolder("tls");
    String key = folder + "/key";
    String certificate = folder + "/crt";
    Path store = folder.resolve("store.p12");
    Command.of("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=loopback")
        .with("-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate)
        .succeed();
    Command.of("openssl", "pkcs12", "-export", "-inkey", key, "-in", certificate)
        .with("-out", store.toString(), "-passout", "pass:" + PASSWORD)
        .succeed();
    return Io.get(() -> {
      KeyManagerFactory keys =
          KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
      keys.init(
          KeyStore.getInstance(store.toFile(), PASSWORD.toCharArray()), PASSWORD.toCharArray());
      SSLContext tls = SSLContext.getInstance("TLS");
      tls.init(keys.getKeyManagers(), null, null);
      return new LoopbackCertificate(tls, Files.readString(Path.of(certificate)));
    });
  }
}
