package dev.watermarkpolicy.testing;

import static dev.watermarkpolicy.kit.MockApiServer.DEPLOYMENTS;
import static dev.watermarkpolicy.kit.MockApiServer.POLICIES;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.watermarkpolicy.api.Json;
import dev.watermarkpolicy.api.Names;
import dev.watermarkpolicy.kit.MockApiServer;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.GenericKubernetesResourceList;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Service;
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

  /** Creates a built-in resource that is written as YAML. */
  public <T extends HasMetadata> T create(Class<T> type, String yaml) {
    T resource = client.getKubernetesSerialization().convertValue(Manifests.yaml(yaml), type);
    return client.resource(resource).inNamespace(name).create();
  }

  /** Creates the deployment {@code orders}, and the policy {@code p} with these changes. */
  public void createOrders(String policyChanges) {
    create(Manifests.deployment("orders"));
    create(Manifests.policy("p", policyChanges));
  }

  /** Has a deployment run its present spec, with its REST API at this address. */
  public void run(String deployment, URI rest) {
    editStatus(deployment, Manifests::running);
    create(
        Service.class,
        """
        metadata: {name: %s-rest, labels: {app: %1$s, type: flink-native-kubernetes}}
        spec: {clusterIP: '%s', ports: [{name: rest, port: %d}]}
        """
            .formatted(deployment, rest.getHost(), rest.getPort()));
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

  /** Applies a merge patch by reading and replacing, again if another writer comes between. */
  public void edit(ResourceDefinitionContext kind, String resource, String patch) {
    rewrite(kind, resource, tree -> Manifests.merge(tree, patch), Resource::update);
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
    if (resource.at("/status/observedGeneration").asLong()
        != resource.at("/metadata/generation").asLong()) {
      return List.of();
    }
    return resource
        .at("/status/targets")
        .valueStream()
        .map(Json::strings)
        .map(it -> it.get("name") + " " + it.get("state") + "/" + it.get("reason"))
        .toList();
  }

  /** One of a policy's conditions, by its fields; empty if it has none of this type. */
  public Map<String, String> condition(String policy, String type) {
    return policy(policy)
        .at("/status/conditions")
        .valueStream()
        .<Map<String, String>>map(Json::strings)
        .filter(condition -> type.equals(condition.get("type")))
        .findFirst()
        .orElse(Map.of());
  }

  /** The reasons of the Events on one resource. */
  public List<String> events(String kind, String resource) {
    return client.events().v1().events().inNamespace(name).list().getItems().stream()
        .filter(event -> event.getRegarding().getKind().equals(kind))
        .filter(event -> event.getRegarding().getName().equals(resource))
        .map(Event::getReason)
        .toList();
  }

  /** A TaskManager pod that admission has given the agent. */
  public void startTaskManager(String deployment) {
    create(
        Pod.class,
        """
        metadata:
          name: %s-taskmanager
          labels: {app: %1$s, type: flink-native-kubernetes, component: taskmanager}
          annotations: {%s: injected}
        spec: {containers: [{name: flink-main-container, image: flink}]}
        """
            .formatted(deployment, Names.AGENT_ANNOTATION));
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
