package dev.lastcall.kube.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ConnectionPoolTest extends ConnectionFixture {
  @Test
  void requestsInTurnShareOneConnection() throws Exception {
    connect(byServerName(), "token: t", Map.of());

    assertThat(List.of(api.get("/pod"), patch(), api.get("/pod"))).allMatch(ApiResponse::ok);
    assertThat(server.connections()).isEqualTo(1);
  }

  @Test
  void aWriteIsNotSentOnAConnectionThatTheServerHasClosed() throws Exception {
    connect(byServerName(), "token: t", Map.of());
    assertThat(patch().ok()).isTrue();
    server.dropConnections();

    assertThat(patch().problem()).isEmpty();
    assertThat(server.requests).hasSize(2);
  }

  @Test
  void theConnectionOfACancelledWatchIsNotUsedAgain() throws Exception {
    connect(byServerName(), "token: t", Map.of());

    assertThat(List.of(watch(), patch())).allMatch(ApiResponse::ok);
    assertThat(server.connections()).isEqualTo(2);
  }

  @Test
  void aServerWhoseCertificateIsForAnotherNameGetsNoToken() throws Exception {
    connect("server: 'https://127.0.0.1:%d'".formatted(server.port()), "token: t", Map.of());

    assertThat(patch().problem()).contains("No subject alternative names matching");
    assertThat(server.requests).isEmpty();
  }

  @Test
  void aRequestKeepsTheServersPathAndCarriesTheImpersonatedUser() throws Exception {
    connect(
        "server: 'https://localhost:%d/k8s/clusters/c-1/', tls-server-name: %s"
            .formatted(server.port(), NAME),
        "token: t, as: dana, as-groups: [a, b]",
        Map.of());

    assertThat(api.get("/pods?labelSelector=a%3Db").ok()).isTrue();
    assertThat(server.requests.getFirst().head())
        .startsWith("GET /k8s/clusters/c-1/pods?labelSelector=a%3Db HTTP/1.1")
        .contains(
            "User-Agent: lastcall",
            "Impersonate-User: dana",
            "Impersonate-Group: a",
            "Impersonate-Group: b");
  }
}
