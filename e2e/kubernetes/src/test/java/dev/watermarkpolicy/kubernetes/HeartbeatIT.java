package dev.watermarkpolicy.kubernetes;

import static dev.watermarkpolicy.kit.MockApiServer.POLICIES;
import static dev.watermarkpolicy.kit.Wait.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.watermarkpolicy.kit.Child;
import dev.watermarkpolicy.kit.Project;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodStatusBuilder;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The producer's Deployment on a real API server, and its pod run out of the image. */
class HeartbeatIT {
  private static final String POLICY =
      """
      apiVersion: watermarkpolicy.dev/v1alpha1
      kind: WatermarkPolicy
      metadata: {name: orders}
      spec:
        targetRefs: [{name: orders}]
        latencyBudget: 30s
        maxProducerLag: 8s
        heartbeat:
          bootstrapServers: 127.0.0.1:9092
          topics: [orders]
          eventTime: {jsonPointer: /ts}
          payload: '{"ts":${timestampMillis}}'
          filter: Job
          credentialsSecret: absent
      """;

  private final ControlPlane cluster = ControlPlane.shared();
  private final TestNamespace jobs =
      new TestNamespace(cluster, cluster.namespace("heartbeat", Release.RESTRICTED));

  @Test
  void itsPodIsRestrictedReportsToThePolicyAndGoesWithIt() {
    Crds.installFlink(cluster);
    var deployments = cluster.client().apps().deployments().inNamespace(jobs.namespace());
    var deployment = deployments.withName("orders-heartbeat");
    try (Release release = Release.watching(cluster, jobs.namespace(), "admission.enabled=false")) {
      release.startReplica().awaitReady();
      jobs.createRestricted("orders", "");
      cluster.create(jobs.namespace(), POLICY);
      awaitReason("ProducerStarting");
      Deployment created = deployment.require();
      assertThat(created.getSpec().getReplicas()).isOne();
      assertThat(created.getMetadata().getOwnerReferences().get(0).getUid())
          .isEqualTo(jobs.policyJson("orders").at("/metadata/uid").asText());

      Pod pod = jobs.create(podOf(created));
      assertThat(pod.getSpec().getVolumes()).noneMatch(volume -> volume.getProjected() != null);
      StandInKubelet node = new StandInKubelet(cluster, jobs.namespace(), pod.getSpec());
      Project.write(
          node.volume("config").resolve("config.json"),
          pod.getMetadata().getAnnotations().get("watermarkpolicy.dev/heartbeat-config"));
      try (Child unused = node.run(pod.getSpec().getContainers().get(0))) {
        pod.setStatus(new PodStatusBuilder(pod.getStatus()).withPodIP(node.address()).build());
        cluster.client().resource(pod).updateStatus();
        awaitReason("SecretNotConsenting");
        eventually("no write of what the server has defaulted")
            .during(Duration.ofSeconds(6))
            .until(() -> deployment.require().equals(created));
      }

      jobs.all(POLICIES).withName("orders").delete();
      eventually("the Deployment to go").until(() -> deployment.get() == null);
    }
  }

  private Pod podOf(Deployment deployment) {
    var template = deployment.getSpec().getTemplate();
    return new PodBuilder()
        .withNewMetadataLike(template.getMetadata())
        .withNamespace(jobs.namespace())
        .withName("orders-heartbeat-1")
        .endMetadata()
        .withSpec(template.getSpec())
        .build();
  }

  private void awaitReason(String reason) {
    eventually("HeartbeatReady")
        .until(
            () -> TestNamespace.condition(jobs.policyJson("orders"), "HeartbeatReady", "reason"),
            List.of(reason)::equals);
  }
}
