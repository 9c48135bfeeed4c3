package dev.watermarkpolicy.kubernetes;

import static dev.watermarkpolicy.kit.MockApiServer.DEPLOYMENTS;
import static dev.watermarkpolicy.kit.Wait.eventually;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/**
 * Plays the steps of Apache's blue/green controller, which does not run here. It needs {@code
 * -Dflink.crds=FOLDER}, which holds the CRDs of Apache's operator 1.15.
 */
class BlueGreenCheck {
  private final ControlPlane cluster = ControlPlane.shared();
  private final TestNamespace shop = new TestNamespace(cluster);
  private GenericKubernetesResource parent;

  @Test
  void eachNewColourHasTheAgentTheSettingsAndTheFilterAndNothingIsWrittenToIt() {
    Crds.installFlink(cluster);
    Crds.install(
        cluster,
        Path.of(
            requireNonNull(System.getProperty("flink.crds"), "-Dflink.crds=FOLDER is required"),
            "flinkbluegreendeployments.flink.apache.org-v1.yml"));
    try (Release release = Release.watching(cluster, shop.namespace())) {
      Replica replica = release.startReplica().awaitReady();
      var parents =
          cluster
              .client()
              .genericKubernetesResources("flink.apache.org/v1beta1", "FlinkBlueGreenDeployment")
              .inNamespace(shop.namespace());
      JsonNode spec = TestNamespace.tree(TestNamespace.manifest("any", "savepoint")).path("spec");
      String manifest =
          "{apiVersion: flink.apache.org/v1beta1, kind: FlinkBlueGreenDeployment, metadata: {name: orders}, spec: {template: {spec: %s}}}";
      parent = parents.resource(shop.generic(manifest.formatted(spec))).create();

      // INITIALIZING_BLUE, with a key from Git and no policy.
      String blue = deploy("orders-blue", TestNamespace.REQUIRES_AGENT);
      awaitFile("orders-blue", "heartbeat-filter=true");
      shop.policy(
          "targetRefs: [{kind: FlinkBlueGreenDeployment, name: orders}], "
              + TestNamespace.SETTINGS);
      awaitFile("orders-blue", "heartbeat-filter=true", "idle-timeout=10s");
      eventually("the next colour to be guarded")
          .until(() -> release.webhooks().get().toString().contains("orders-green"));

      // TRANSITIONING_TO_GREEN, from a template that has lost the key.
      String green = deploy("orders-green", "");
      eventually("its first pod")
          .ignoreExceptions()
          .until(() -> "injected".equals(shop.tryTaskManager("orders-green")));
      awaitFile("orders-green", "heartbeat-filter=true", "idle-timeout=10s", "out-of-orderness=3s");
      eventually("both colours")
          .until(() -> shop.reasons().keySet().equals(Set.of("orders-blue", "orders-green")));
      assertThat(version("orders-blue")).isEqualTo(blue);

      // ACTIVE_GREEN, an edit of the policy, and back to blue.
      shop.all(DEPLOYMENTS).withName("orders-blue").delete();
      shop.policy(
          "targetRefs: [{kind: FlinkBlueGreenDeployment, name: orders}], watermark: {idleTimeout: 5s}");
      awaitFile("orders-green", "heartbeat-filter=true", "idle-timeout=5s");
      blue = deploy("orders-blue", "");
      awaitFile("orders-blue", "heartbeat-filter=true", "idle-timeout=5s");

      assertThat(List.of(version("orders-blue"), version("orders-green")))
          .containsExactly(blue, green);
      assertThat(parents.withName("orders").get().getMetadata()).isEqualTo(parent.getMetadata());
      assertThat(replica.process().output()).doesNotContainIgnoringCase("forbidden");
    }
  }

  /** A child has none of its parent's labels, and an owner that is not its controller. */
  private String deploy(String name, String keys) {
    ObjectNode child = TestNamespace.tree(TestNamespace.manifest(name, "savepoint"));
    child.withObject("/spec/flinkConfiguration").setAll(TestNamespace.tree("{" + keys + "}"));
    child.withObject("/metadata").remove("labels");
    var resource = shop.generic(child.toString());
    resource.addOwnerReference(parent).setController(false);
    return shop.all(DEPLOYMENTS).resource(resource).create().getMetadata().getResourceVersion();
  }

  private String version(String child) {
    return shop.deployment(child).at("/metadata/resourceVersion").asText();
  }

  private void awaitFile(String child, String... lines) {
    eventually("the file of " + child)
        .untilAsserted(() -> assertThat(shop.settingsFile(child)).contains(lines));
  }
}
