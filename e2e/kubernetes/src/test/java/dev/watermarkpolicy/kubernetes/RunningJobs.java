package dev.watermarkpolicy.kubernetes;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.watermarkpolicy.kit.FakeJobManager;
import io.fabric8.kubernetes.api.model.Service;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;

/**
 * Stands in for Flink and its operator: a REST API with a checkpointing job that has no agent, and
 * the status of a deployment that runs or is upgrading.
 */
public final class RunningJobs implements AutoCloseable {
  private final TestNamespace shop;
  private final List<FakeJobManager> servers = new ArrayList<>();

  public RunningJobs(TestNamespace shop) {
    this.shop = shop;
  }

  /** Creates a job that keeps its state, and runs it. */
  void start(String name) {
    shop.create(name, "savepoint");
    String rest =
        """
        apiVersion: v1
        kind: Service
        metadata: {name: %s-rest, labels: {app: %1$s, type: flink-native-kubernetes}}
        spec: {ports: [{name: rest, port: 18081}]}
        """
            .formatted(name);
    Service service = (Service) shop.cluster().create(shop.namespace(), rest).get(0);
    // The test cluster's service range is inside loopback.
    servers.add(new FakeJobManager(new InetSocketAddress(service.getSpec().getClusterIP(), 18081)));
    settle(name);
  }

  /** Records that the present spec is deployed and runs stably. */
  void settle(String name) {
    shop.merge(name, running(shop.deployment(name).path("spec")).toString());
  }

  /** The status of a deployment that runs this spec stably. */
  public static ObjectNode running(JsonNode spec) {
    ObjectNode status =
        TestNamespace.tree(
            "status: {jobManagerDeploymentStatus: READY, jobStatus: {state: RUNNING}, reconciliationStatus: {state: DEPLOYED}}");
    String record = "{\"spec\":" + spec + ",\"resource_metadata\":{}}";
    status
        .withObject("/status/reconciliationStatus")
        .put("lastReconciledSpec", record)
        .put("lastStableSpec", record);
    return status;
  }

  /** Carries out a restart: the new TaskManager goes through admission. */
  void restart(String name) {
    shop.merge(
        name,
        "status: {jobManagerDeploymentStatus: DEPLOYING, reconciliationStatus: {state: UPGRADING}}");
    shop.create(shop.taskManager(name));
    settle(name);
  }

  @Override
  public void close() {
    servers.forEach(FakeJobManager::close);
  }
}
