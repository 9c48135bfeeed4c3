package dev.watermarkpolicy.standin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.watermarkpolicy.kit.Child;
import dev.watermarkpolicy.kit.Loopback;

/** What Flink and Apache's operator would write to the API server for a deployment. */
final class FlinkResources {
  private FlinkResources() {}

  static ObjectNode restService(String name, int port) {
    return Manifests.parse(
        """
        apiVersion: v1
        kind: Service
        metadata: {name: %1$s-rest, labels: {app: %1$s, type: flink-native-kubernetes}}
        spec: {clusterIP: %2$s, ports: [{name: rest, port: %3$d}]}
        """
            .formatted(name, Loopback.HOST, port));
  }

  static ObjectNode taskManagerPod(String name, int attempt) {
    return Manifests.parse(
        """
        apiVersion: v1
        kind: Pod
        metadata:
          name: %1$s-taskmanager-%2$d-1
          namespace: default
          labels: {app: %1$s, component: taskmanager, type: flink-native-kubernetes}
        spec:
          containers:
            - name: flink-main-container
              image: flink
              env: [{name: JVM_ARGS, value: "%3$s"}]
        """
            .formatted(name, attempt, String.join(" ", Child.FRUGAL)));
  }

  static ObjectNode status(JsonNode deployedSpec, String jobManagerState, String jobState) {
    String spec = Manifests.JSON.createObjectNode().set("spec", deployedSpec).toString();
    ObjectNode status = Manifests.JSON.createObjectNode();
    status.put("jobManagerDeploymentStatus", jobManagerState);
    status.putObject("jobStatus").put("state", jobState);
    status
        .putObject("reconciliationStatus")
        .put("state", "DEPLOYED")
        .put("lastReconciledSpec", spec)
        .put("lastStableSpec", spec);
    return status;
  }
}
