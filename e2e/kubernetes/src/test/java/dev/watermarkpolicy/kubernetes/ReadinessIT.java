package dev.watermarkpolicy.kubernetes;

import static dev.watermarkpolicy.kit.MockApiServer.POLICIES;
import static dev.watermarkpolicy.kit.Wait.eventually;

import dev.watermarkpolicy.kit.Project;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

/**
 * What a tool that installs jobs, and a cluster that guards owner references, make of the operator.
 */
class ReadinessIT {
  private final ControlPlane cluster = ControlPlane.shared();
  private final TestNamespace shop = new TestNamespace(cluster);

  @Test
  void helmInstallsASuspendedJobWithItsPolicyAndAConfigMapWithNoOwnerIsStillUpdated()
      throws IOException {
    Crds.installFlink(cluster);
    Path chart = Project.newDirectory("chart");
    Project.write(chart.resolve("Chart.yaml"), "{apiVersion: v2, name: job, version: 1.0.0}");
    Project.write(
        Files.createDirectory(chart.resolve("templates")).resolve("job.yaml"),
        TestNamespace.manifest("orders", "savepoint").replace("parallelism: 1", "state: suspended")
            + """
            ---
            {apiVersion: watermarkpolicy.dev/v1alpha1, kind: WatermarkPolicy, metadata: {name: orders},
             spec: {targetRefs: [{name: orders}], latencyBudget: 30s, watermark: {idleTimeout: 10s}}}
            ---
            {apiVersion: watermarkpolicy.dev/v1alpha1, kind: WatermarkPolicy, metadata: {name: early},
             spec: {targetRefs: [{name: not-yet}], latencyBudget: 30s, watermark: {idleTimeout: 10s}}}
            """);
    try (Release release = Release.watching(cluster, shop.namespace())) {
      release.startReplica().awaitReady();

      cluster
          .helm(
              4,
              "install",
              "job",
              chart.toString(),
              "--namespace=" + shop.namespace(),
              "--rollback-on-failure",
              "--timeout=3m")
          .succeeds();

      shop.awaitKeys("orders", Map.of("idle-timeout", "10s"));
      var map = cluster.client().resource(shop.awaitConfigMap("orders"));
      map.patch(
          PatchContext.of(PatchType.JSON_MERGE), "{\"metadata\": {\"ownerReferences\": null}}");
      shop.all(POLICIES)
          .withName("orders")
          .patch(
              PatchContext.of(PatchType.JSON_MERGE),
              "{\"spec\": {\"watermark\": {\"idleTimeout\": \"5s\"}}}");
      shop.awaitKeys("orders", Map.of("idle-timeout", "5s"));
      eventually("its owner").until(() -> map.get().getMetadata().getOwnerReferences().size() == 1);
    }
  }
}
