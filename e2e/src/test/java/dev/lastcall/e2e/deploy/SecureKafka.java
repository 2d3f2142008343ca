package dev.lastcall.e2e.deploy;

import static org.apache.kafka.common.acl.AclOperation.DESCRIBE;
import static org.apache.kafka.common.acl.AclOperation.READ;
import static org.apache.kafka.common.acl.AclOperation.WRITE;

import dev.lastcall.broker.Broker;
import dev.lastcall.e2e.cluster.Cluster;
import dev.lastcall.e2e.cluster.Io;
import dev.lastcall.e2e.product.Ports;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;

/** Someone else's Kafka: pods need TLS, a client certificate, SCRAM and the manual's ACLs. */
final class SecureKafka implements AutoCloseable {
  static final String PREFIX = "team.lastcall.";
  static final String PASSWORD = "s3cret";
  private static final String NODE_ADDRESS = "10.244.0.1";

  final Certificate certificate = Certificate.selfSigned("IP:" + NODE_ADDRESS);
  final String address = NODE_ADDRESS + ":" + Ports.free();
  private final Broker broker;

  SecureKafka() {
    int port = Ports.free();
    String controller = "127.0.0.1:" + Ports.free();
    String listeners = "CLIENT://127.0.0.1:" + port + ",PODS://" + address;
    var settings = new HashMap<String, String>();
    settings.put("controller.quorum.voters", "1@" + controller);
    settings.put("listeners", listeners + ",CONTROLLER://" + controller);
    settings.put("advertised.listeners", listeners);
    settings.put(
        "listener.security.protocol.map", "CLIENT:PLAINTEXT,PODS:SASL_SSL,CONTROLLER:PLAINTEXT");
    settings.put("sasl.enabled.mechanisms", "SCRAM-SHA-512");
    settings.put(
        "listener.name.pods.scram-sha-512.sasl.jaas.config",
        "org.apache.kafka.common.security.scram.ScramLoginModule required;");
    settings.put("listener.name.pods.ssl.client.auth", "required");
    settings.put("ssl.keystore.type", "PEM");
    settings.put("ssl.keystore.key", Io.get(() -> Files.readString(certificate.key())));
    settings.put("ssl.keystore.certificate.chain", certificate.pem());
    settings.put("ssl.truststore.type", "PEM");
    settings.put("ssl.truststore.certificates", certificate.pem());
    settings.put(
        "authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer");
    settings.put("super.users", "User:ANONYMOUS");
    broker =
        Broker.start(
            Cluster.newFolder("kafka"),
            port,
            settings,
            Map.of("watcher", PASSWORD, "policy", PASSWORD, "actuator", PASSWORD));
    try (Admin admin =
        Admin.create(Map.<String, Object>of("bootstrap.servers", broker.address()))) {
      Io.run(() -> admin.createTopics(topics()).all().get());
      Io.run(() -> admin.createAcls(acls()).all().get());
    }
  }

  /** Open to all, and only on loopback. */
  String administratorsAddress() {
    return broker.address();
  }

  private static List<NewTopic> topics() {
    return Stream.of("pods", "policy-verdicts-changelog", "decisions", "actions", "rejected")
        .map(name ->
            new NewTopic(PREFIX + name, 2, (short) 1)
                .configs(Map.of("cleanup.policy", name.startsWith("p") ? "compact" : "delete")))
        .toList();
  }

  private static List<AclBinding> acls() {
    List<AclBinding> acls = new ArrayList<>();
    for (String user : List.of("watcher", "policy", "actuator")) {
      acls.add(allow(user, DESCRIBE, ResourceType.TOPIC, ""));
    }
    Map.of(
            "watcher",
            List.of("pods"),
            "policy",
            List.of("pods", "policy-verdicts-changelog"),
            "actuator",
            List.of("decisions"))
        .forEach((user, topics) ->
            topics.forEach(topic -> acls.add(allow(user, READ, ResourceType.TOPIC, topic))));
    Map.of(
            "watcher",
            List.of("pods"),
            "policy",
            List.of("decisions", "rejected", "policy-verdicts-changelog"),
            "actuator",
            List.of("actions", "rejected"))
        .forEach((user, topics) ->
            topics.forEach(topic -> acls.add(allow(user, WRITE, ResourceType.TOPIC, topic))));
    acls.add(allow("policy", READ, ResourceType.GROUP, "policy"));
    acls.add(allow("actuator", READ, ResourceType.GROUP, "actuator"));
    return acls;
  }

  private static AclBinding allow(
      String user, AclOperation operation, ResourceType type, String name) {
    return new AclBinding(
        new ResourcePattern(
            type, PREFIX + name, name.isEmpty() ? PatternType.PREFIXED : PatternType.LITERAL),
        new AccessControlEntry("User:" + user, "*", operation, AclPermissionType.ALLOW));
  }

  @Override
  public void close() {
    broker.close();
  }
}
