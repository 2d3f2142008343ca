package dev.lastcall.actuator.hold;

import static java.util.Objects.requireNonNull;

import dev.lastcall.core.pod.Pod;
import dev.lastcall.kube.api.ApiClient;
import dev.lastcall.kube.api.ApiResource;
import dev.lastcall.kube.api.ApiResponse;
import dev.lastcall.kube.api.JsonFields;
import dev.lastcall.service.config.ActuatorProperties;
import io.fabric8.kubernetes.api.model.NamespaceBuilder;
import io.fabric8.kubernetes.api.model.OwnerReference;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Creates and deletes the placeholder pods of one namespace. */
public final class Placeholders {
  private static final ApiResource ACCOUNTS = ApiResource.of("v1", "serviceaccounts");

  private final ApiClient api;
  private final String namespace;
  private final String ownerAccount;
  private volatile @Nullable OwnerReference owner;

  public Placeholders(ApiClient api, ActuatorProperties properties) {
    this.api = api;
    namespace = properties.holdNamespace();
    ownerAccount = properties.holdOwner().strip();
  }

  String namespace() {
    return namespace;
  }

  /** Throws {@link ApiResponse.Failed} if it cannot be created. */
  Placeholder create(JsonNode json, Pod pod) {
    ObjectNode manifest = Placeholder.manifest(json, pod);
    if (!ownerAccount.isEmpty()) {
      manifest.withArray("/metadata/ownerReferences").addPOJO(owner());
    }
    ApiResponse response = post(manifest);
    if (response.notFound()) {
      createNamespace();
      response = post(manifest);
    }
    // The pod's PriorityClass may have been deleted, or be kept for other namespaces by a quota.
    if (response.refused() && manifest.withObject("spec").remove("priorityClassName") != null) {
      response = post(manifest);
    }
    return requireNonNull(
        Placeholder.read(
            response.orThrow("create a placeholder pod in the namespace " + namespace)));
  }

  private ApiResponse post(ObjectNode manifest) {
    return api.write("POST", ApiResource.PODS.path(namespace), ApiClient.JSON, manifest);
  }

  /**
   * A new namespace takes no pod until it has its ServiceAccount, which would make the first
   * conclude late. Where the placeholders have an owner, as under the chart, the namespace exists,
   * and the actuator may have no right to read it.
   */
  void prepareNamespace() {
    try {
      if (ownerAccount.isEmpty()
          && api.get(ApiResource.NAMESPACES.path("", namespace)).notFound()) {
        createNamespace();
      }
    } catch (ApiResponse.Failed e) {
      // The first placeholder tries again, and reports the failure.
    }
  }

  private void createNamespace() {
    ApiResponse response =
        api.write(
            "POST",
            ApiResource.NAMESPACES.path(""),
            ApiClient.JSON,
            new NamespaceBuilder().withNewMetadata().withName(namespace).endMetadata().build());
    if (!response.conflict()) {
      response.orThrow("create the namespace " + namespace + " for placeholder pods");
    }
  }

  /**
   * The garbage collector deletes the placeholders with their owner. It is a controller, because
   * kubectl drain refuses a pod with none.
   */
  private OwnerReference owner() {
    OwnerReference known = owner;
    if (known == null) {
      JsonNode account =
          api.get(ACCOUNTS.path(namespace, ownerAccount))
              .orThrow("read the ServiceAccount " + ownerAccount);
      known =
          new OwnerReference(
              "v1",
              null,
              true,
              "ServiceAccount",
              ownerAccount,
              JsonFields.metadata(account, "uid"));
      owner = known;
    }
    return known;
  }
}
