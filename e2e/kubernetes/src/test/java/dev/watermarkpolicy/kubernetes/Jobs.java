package dev.watermarkpolicy.kubernetes;

import static dev.watermarkpolicy.kit.Wait.eventually;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.UUID;

/** Policies, FlinkDeployments and their pods in one namespace. */
public record Jobs(ControlPlane cluster, String namespace) {
  public static final String AGENT_ANNOTATION = "watermarkpolicy.dev/agent";

  /** A job that would read heartbeats as data if it started without the agent. */
  static final String REQUIRES_AGENT =
      "kubernetes.operator.plugins.watermark-policy.heartbeat-filter: 'true'";

  private static final ObjectMapper JSON = new ObjectMapper();

  /** Only an idle timeout, so the job is safe without the agent. */
  public void policy(String job) {
    cluster.create(
        namespace,
        """
        apiVersion: watermarkpolicy.dev/v1alpha1
        kind: WatermarkPolicy
        metadata: {name: %s}
        spec:
          targetRefs: [{kind: FlinkDeployment, name: %s}]
          latencyBudget: 30s
          watermark: {idleTimeout: 10s}
        """
            .formatted(job, job));
  }

  /** Its pods meet the restricted Pod Security level. */
  public void deployment(String name, String mode, String flinkConfiguration) {
    cluster.create(
        namespace,
        """
        apiVersion: flink.apache.org/v1beta1
        kind: FlinkDeployment
        metadata: {name: %s}
        spec:
          mode: %s
          image: flink:1.18
          flinkVersion: v1_18
          serviceAccount: flink
          flinkConfiguration: {%s}
          jobManager: {resource: {memory: 1024m, cpu: 1}}
          taskManager: {resource: {memory: 2048m, cpu: 1}}
          job: {jarURI: "local:///opt/flink/usrlib/job.jar", parallelism: 1}
          podTemplate:
            spec:
              containers:
                - name: flink-main-container
                  securityContext:
                    runAsNonRoot: true
                    runAsUser: 9999
                    allowPrivilegeEscalation: false
                    capabilities: {drop: [ALL]}
                    seccompProfile: {type: RuntimeDefault}
        """
            .formatted(name, mode, flinkConfiguration));
  }

  /** Writes the status that Apache's operator would, once it sees the job run. */
  void markRunning(String name) {
    Crds.deployments(cluster, namespace)
        .withName(name)
        .subresource("status")
        .patch(
            PatchContext.of(PatchType.JSON_MERGE),
            """
            {"status": {"jobManagerDeploymentStatus": "READY", "jobStatus": {"state": "RUNNING"}}}
            """);
  }

  /** A pod that the job's JobManager would ask for. It is not created yet. */
  public Pod taskManager(String job) {
    return new PodBuilder(
            cluster.client().getKubernetesSerialization().unmarshal(NativePod.of(job), Pod.class))
        .editMetadata()
        .withNamespace(namespace)
        .withName(job + "-taskmanager-" + UUID.randomUUID().toString().substring(0, 6))
        .endMetadata()
        .build();
  }

  /** Returns the pod as admission left it. */
  Pod create(Pod pod) {
    return cluster.client().resource(pod).create();
  }

  /** What admission would make of a new TaskManager: "injected", "skipped: ...", or null. */
  String tryTaskManager(String job) {
    Pod admitted = cluster.client().resource(taskManager(job)).dryRun().create();
    return admitted.getMetadata().getAnnotations().get(AGENT_ANNOTATION);
  }

  public ConfigMap awaitConfigMap(String job) {
    var configMap =
        cluster.client().configMaps().inNamespace(namespace).withName(job + "-watermark-policy");
    return eventually("the ConfigMap of " + job).until(configMap::get, found -> found != null);
  }

  JsonNode policyJson(String name) {
    return JSON.valueToTree(Crds.policies(cluster, namespace).withName(name).require());
  }

  JsonNode deploymentJson(String name) {
    return JSON.valueToTree(Crds.deployments(cluster, namespace).withName(name).require());
  }
}
