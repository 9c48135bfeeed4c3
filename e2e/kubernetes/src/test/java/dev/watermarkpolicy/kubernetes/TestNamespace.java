package dev.watermarkpolicy.kubernetes;

import static dev.watermarkpolicy.kit.Wait.eventually;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.events.v1.Event;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** A namespace whose jobs all fall under one policy, named {@code shop}, as their owner sees it. */
public record TestNamespace(ControlPlane cluster, String namespace) {
  public static final String LIVE = "kubernetes.operator.plugins.watermark-policy.";
  public static final String SETTINGS = "watermark: {outOfOrderness: 3s, idleTimeout: 10s}";
  public static final Map<String, String> KEYS =
      Map.of("out-of-orderness", "3s", "idle-timeout", "10s");

  private static final YAMLMapper YAML = new YAMLMapper();

  public TestNamespace(ControlPlane cluster) {
    this(cluster, cluster.namespace("shop"));
  }

  /** An application cluster; with no upgrade mode, a session cluster. */
  public static String manifest(String name, String upgradeMode) {
    return """
        apiVersion: flink.apache.org/v1beta1
        kind: FlinkDeployment
        metadata:
          name: %s
          labels: {team: shop}
        spec:
          image: flink:1.18
          flinkVersion: v1_18
          serviceAccount: flink
          flinkConfiguration:
            taskmanager.numberOfTaskSlots: "2"
          jobManager: {resource: {memory: 1024m, cpu: 1}}
          taskManager: {resource: {memory: 1024m, cpu: 0.5}}
          podTemplate:
            spec:
              containers: [{name: flink-main-container, env: [{name: A, value: b}]}]
        """
            .formatted(name)
        + (upgradeMode == null
            ? ""
            : "  job: {jarURI: 'local:///opt/flink/usrlib/job.jar', parallelism: 1, upgradeMode: %s}\n"
                .formatted(upgradeMode));
  }

  public static ObjectNode tree(String yaml) {
    try {
      return (ObjectNode) YAML.readTree(yaml);
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException(e);
    }
  }

  public Jobs jobs() {
    return new Jobs(cluster, namespace);
  }

  public void create(String name, String upgradeMode) {
    Crds.deployments(cluster, namespace).resource(generic(manifest(name, upgradeMode))).create();
  }

  /** Creates the policy, or replaces its spec. */
  public void policy(String fields) {
    Crds.policies(cluster, namespace)
        .resource(
            generic(
                """
                apiVersion: watermarkpolicy.dev/v1alpha1
                kind: WatermarkPolicy
                metadata: {name: shop}
                spec: {selector: {matchLabels: {team: shop}}, latencyBudget: 30s, trial: 0s, %s}
                """
                    .formatted(fields)))
        .serverSideApply();
  }

  void deletePolicy() {
    Crds.policies(cluster, namespace).withName("shop").delete();
  }

  GenericKubernetesResource generic(String yaml) {
    return cluster
        .client()
        .getKubernetesSerialization()
        .convertValue(tree(yaml), GenericKubernetesResource.class);
  }

  /** Applies a JSON Merge Patch, written as YAML, to a deployment or to its status. */
  void merge(String name, String patch) {
    var resource =
        Crds.deployments(cluster, namespace).resource(generic("metadata: {name: " + name + "}"));
    JsonNode change = tree(patch);
    (change.has("status") ? resource.subresource("status") : resource)
        .patch(PatchContext.of(PatchType.JSON_MERGE), change.toString());
  }

  JsonNode deployment(String name) {
    return jobs().deploymentJson(name);
  }

  /** The policy's status, or an empty node until it describes the present spec. */
  public JsonNode status() {
    JsonNode policy = jobs().policyJson("shop");
    return policy.at("/status/observedGeneration").asLong()
            == policy.at("/metadata/generation").asLong()
        ? policy.path("status")
        : MissingNode.getInstance();
  }

  /** Each listed target's reason, by name. */
  Map<String, String> reasons() {
    return status()
        .path("targets")
        .valueStream()
        .collect(Collectors.toMap(t -> t.path("name").asText(), t -> t.path("reason").asText()));
  }

  Map<String, String> liveKeys(String name) {
    return liveKeysIn(deployment(name).path("spec"));
  }

  static Map<String, String> liveKeysIn(JsonNode spec) {
    return spec.path("flinkConfiguration")
        .propertyStream()
        .filter(key -> key.getKey().startsWith(LIVE))
        .collect(
            Collectors.toMap(
                key -> key.getKey().substring(LIVE.length()), key -> key.getValue().asText()));
  }

  /** Waits until these are the live keys, in the spec and in its settings ConfigMap. */
  void awaitKeys(String name, Map<String, String> keys) {
    String file = new TreeMap<>(keys).entrySet().stream().map(key -> key + "\n").collect(joining());
    eventually("the keys of " + name)
        .untilAsserted(
            () -> {
              assertThat(
                      jobs()
                          .awaitConfigMap(name)
                          .getData()
                          .get("agent.properties")
                          .replace("#since-2 ", ""))
                  .isEqualTo(file);
              assertThat(liveKeys(name)).isEqualTo(keys);
            });
  }

  /** The Events with this reason, each as its resource's name and its note. */
  List<String> events(String reason) {
    return events().stream()
        .filter(e -> reason.equals(e.getReason()))
        .map(e -> e.getRegarding().getName() + ": " + e.getNote())
        .toList();
  }

  List<Event> events() {
    return cluster.client().events().v1().events().inNamespace(namespace).list().getItems();
  }
}
