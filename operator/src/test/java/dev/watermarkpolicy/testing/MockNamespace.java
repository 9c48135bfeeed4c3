package dev.watermarkpolicy.testing;

import static dev.watermarkpolicy.kit.MockApiServer.DEPLOYMENTS;
import static dev.watermarkpolicy.kit.MockApiServer.POLICIES;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.watermarkpolicy.api.Names;
import dev.watermarkpolicy.kit.MockApiServer;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.GenericKubernetesResourceList;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.ServiceBuilder;
import io.fabric8.kubernetes.api.model.events.v1.Event;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.NonNamespaceOperation;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.function.Consumer;

/** One namespace of a test's own API server, mock or real, as its user sees it. */
public record MockNamespace(KubernetesClient client, String name) {
  public NonNamespaceOperation<
          GenericKubernetesResource,
          GenericKubernetesResourceList,
          Resource<GenericKubernetesResource>>
      all(ResourceDefinitionContext kind) {
    return client.genericKubernetesResources(kind).inNamespace(name);
  }

  public ObjectNode create(ObjectNode resource) {
    return tree(of(resource).create());
  }

  public ObjectNode policy(String policy) {
    return tree(all(POLICIES).withName(policy).require());
  }

  public ObjectNode deployment(String deployment) {
    return tree(all(DEPLOYMENTS).withName(deployment).require());
  }

  /** A missing node if the target has no report. */
  public JsonNode report(String target) {
    GenericKubernetesResource found = all(MockApiServer.REPORTS).withName(target).get();
    return found == null ? MissingNode.getInstance() : tree(found).path("report");
  }

  public SortedMap<String, String> liveKeys(String deployment) {
    return Manifests.liveKeys(deployment(deployment));
  }

  /** Reads, changes and replaces a resource, again if another writer comes between. */
  public void edit(ResourceDefinitionContext kind, String resource, Consumer<ObjectNode> change) {
    rewrite(kind, resource, change, Resource::update);
  }

  public void editStatus(String deployment, Consumer<ObjectNode> change) {
    rewrite(DEPLOYMENTS, deployment, change, Resource::updateStatus);
  }

  /**
   * The agent's file in a deployment's settings ConfigMap, or null if there is no settings
   * ConfigMap.
   */
  public String configMap(String deployment) {
    ConfigMap map =
        client.configMaps().inNamespace(name).withName(Names.configMapName(deployment)).get();
    return map == null ? null : map.getData().get(Names.SETTINGS_FILE);
  }

  /**
   * Each listed target as {@code name state/reason}; nothing until status describes the present
   * spec.
   */
  public List<String> targets(String policy) {
    JsonNode resource = policy(policy);
    return resource
        .at("/status/targets")
        .valueStream()
        .filter(
            target ->
                resource.at("/status/observedGeneration").asLong()
                    == resource.at("/metadata/generation").asLong())
        .map(
            target ->
                target.path("name").asText()
                    + " "
                    + target.path("state").asText()
                    + "/"
                    + target.path("reason").asText())
        .toList();
  }

  /** The reasons of the Events on one resource. */
  public List<String> events(String kind, String resource) {
    return client.events().v1().events().inNamespace(name).list().getItems().stream()
        .filter(
            event ->
                event.getRegarding().getKind().equals(kind)
                    && event.getRegarding().getName().equals(resource))
        .map(Event::getReason)
        .toList();
  }

  /** The REST Service that Flink would create, leading to this address. */
  public void serve(String deployment, URI rest) {
    client
        .services()
        .inNamespace(name)
        .resource(
            new ServiceBuilder()
                .withNewMetadata()
                .withName(deployment + "-rest")
                .addToLabels(labels(deployment))
                .endMetadata()
                .withNewSpec()
                .withClusterIP(rest.getHost())
                .addNewPort()
                .withName("rest")
                .withPort(rest.getPort())
                .endPort()
                .endSpec()
                .build())
        .create();
  }

  public void startTaskManager(String deployment, Map<String, String> annotations) {
    client
        .pods()
        .inNamespace(name)
        .resource(
            new PodBuilder()
                .withNewMetadata()
                .withName(deployment + "-taskmanager")
                .addToLabels(labels(deployment))
                .addToLabels("component", "taskmanager")
                .withAnnotations(annotations)
                .endMetadata()
                .withNewSpec()
                .addNewContainer()
                .withName("flink-main-container")
                .withImage("flink")
                .endContainer()
                .endSpec()
                .build())
        .create();
  }

  private static Map<String, String> labels(String deployment) {
    return Map.of("app", deployment, "type", "flink-native-kubernetes");
  }

  private void rewrite(
      ResourceDefinitionContext kind,
      String resource,
      Consumer<ObjectNode> change,
      Consumer<Resource<GenericKubernetesResource>> write) {
    for (int tries = 1; ; tries++) {
      ObjectNode tree = tree(all(kind).withName(resource).require());
      change.accept(tree);
      try {
        write.accept(of(tree));
        return;
      } catch (KubernetesClientException e) {
        if (e.getCode() != 409 || tries == 20) {
          throw e;
        }
      }
    }
  }

  private Resource<GenericKubernetesResource> of(ObjectNode resource) {
    GenericKubernetesResource generic =
        client.getKubernetesSerialization().convertValue(resource, GenericKubernetesResource.class);
    generic.getMetadata().setNamespace(name);
    return all(MockApiServer.KINDS.stream()
            .filter(kind -> kind.getKind().equals(generic.getKind()))
            .findFirst()
            .orElseThrow())
        .resource(generic);
  }

  private ObjectNode tree(GenericKubernetesResource resource) {
    return client.getKubernetesSerialization().convertValue(resource, ObjectNode.class);
  }
}
