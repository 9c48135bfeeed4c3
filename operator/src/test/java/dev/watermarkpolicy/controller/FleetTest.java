package dev.watermarkpolicy.controller;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import com.fasterxml.jackson.databind.JsonNode;
import dev.watermarkpolicy.admission.AgentJar;
import dev.watermarkpolicy.api.Json;
import dev.watermarkpolicy.kit.FakeJobManager;
import dev.watermarkpolicy.kit.MockApiServer;
import dev.watermarkpolicy.protocol.SessionJobKeys;
import dev.watermarkpolicy.testing.Manifests;
import dev.watermarkpolicy.testing.WindowJob;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.NamespaceBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Cluster policies, reports, session jobs and the agent's jar, with the controllers running. */
class FleetTest extends ControllersOnMock {
  private void clusterPolicy(String spec) {
    cluster
        .client()
        .genericKubernetesResources(MockApiServer.CLUSTER_POLICIES)
        .resource(
            Json.MAPPER.convertValue(
                Manifests.clusterPolicy("defaults", spec), GenericKubernetesResource.class))
        .create();
  }

  private JsonNode clusterStatus() {
    return Json.MAPPER
        .valueToTree(
            cluster
                .client()
                .genericKubernetesResources(MockApiServer.CLUSTER_POLICIES)
                .withName("defaults")
                .get())
        .path("status");
  }

  @Test
  void eachOfManyJobsThatDropRecordsHasAReportAndAnEventOfItsOwn() {
    List<String> names = IntStream.range(0, 55).mapToObj(i -> "job-" + i).toList();
    List<WindowJob> flinks = new ArrayList<>();
    try {
      for (String name : names) {
        WindowJob flink = new WindowJob();
        flink.dropped = 3000;
        flinks.add(flink);
        shop.create(Manifests.deployment(name));
        shop.editStatus(name, Manifests::running);
        shop.serve(name, flink.address());
      }
      shop.create(
          Manifests.merge(
              Manifests.deployment("exempt"),
              "metadata: {annotations: {watermarkpolicy.dev/ignore: 'true'}}"));
      clusterPolicy("{latencyBudget: 30s, mode: Audit}");
      startOperator();

      eventually().until(() -> clusterStatus().path("unhealthy").asInt() == names.size());

      assertThat(clusterStatus().path("optedOut").asInt()).isEqualTo(1);
      assertThat(clusterStatus().at("/omitted/targets").asInt()).isEqualTo(5);
      assertThat(clusterStatus().at("/targets/0/name").asText()).isEqualTo("shop/job-0");
      for (String name : names) {
        eventually()
            .until(() -> shop.report(name).path("reason").asText().equals("LateRecordsDropped"));
      }
      stopOperator();
      assertThat(cluster.client().events().v1().events().inNamespace("shop").list().getItems())
          .filteredOn(event -> event.getReason().equals("LateRecordsDropped"))
          .extracting(event -> event.getRegarding().getName())
          .containsExactlyInAnyOrderElementsOf(names);
      assertThat(shop.report("exempt").isMissingNode()).isTrue();
    } finally {
      flinks.forEach(WindowJob::close);
    }
  }

  @Test
  void aNamespacesLabelsDecideWhetherAClusterPolicyReachesIt() {
    var namespace =
        cluster
            .client()
            .resource(
                new NamespaceBuilder()
                    .withNewMetadata()
                    .withName("shop")
                    .addToLabels("tier", "prod")
                    .endMetadata()
                    .build());
    namespace.create();
    shop.create(Manifests.deployment("orders"));
    clusterPolicy(
        "{namespaceSelector: {matchLabels: {tier: prod}}, latencyBudget: 30s, watermark: {idleTimeout: 20s}}");
    startOperator();
    eventually()
        .until(() -> shop.report("orders").path("policy").asText().equals("cluster/defaults"));
    eventually().until(() -> clusterStatus().at("/counts/Injected").asInt() == 1);
    assertASecondReconcileWritesNothing();

    cluster
        .client()
        .namespaces()
        .withName("shop")
        .edit(
            it ->
                new NamespaceBuilder(it)
                    .editMetadata()
                    .addToLabels("tier", "dev")
                    .endMetadata()
                    .build());

    eventually()
        .until(() -> shop.liveKeys("orders").isEmpty() && shop.report("orders").isMissingNode());
  }

  @Test
  void aSessionJobsKeysReachItsClustersFileUnderItsNameAndId() {
    shop.create(Manifests.merge(Manifests.deployment("orders"), "spec: {job: null}"));
    shop.create(
        Manifests.yaml(
            "{apiVersion: flink.apache.org/v1beta1, kind: FlinkSessionJob, metadata: {name: orders}, spec: {deploymentName: orders, job: {}}}"));
    shop.create(Manifests.policy("p", "{targetRefs: [{kind: FlinkSessionJob, name: orders}]}"));
    Controllers operator = startOperator();

    eventually()
        .until(
            () ->
                String.valueOf(shop.configMap("orders")).contains("jobs.0.keys.idle-timeout=10s"));

    assertThat(shop.liveKeys("orders")).isEmpty();
    assertThat(shop.targets("p")).allMatch(target -> target.startsWith("orders.sessionjob "));
    assertThat(
            shop.all(MockApiServer.SESSION_JOBS)
                .withName("orders")
                .get()
                .<String>get("spec", "flinkConfiguration", SessionJobKeys.MARK))
        .isEqualTo("orders");
    eventually().until(() -> operator.agentNeed("shop", "orders").isPresent());
    shop.all(MockApiServer.POLICIES).withName("p").delete();
    eventually().until(() -> shop.configMap("orders").isEmpty());
  }

  @Test
  void aConfigMapThatHasTheJarsNameAndOtherContentIsReplaced() {
    var named = cluster.client().configMaps().inNamespace("shop").withName(JAR.configMapName());
    cluster
        .client()
        .configMaps()
        .inNamespace("shop")
        .resource(
            new ConfigMapBuilder()
                .withNewMetadata()
                .withName(JAR.configMapName())
                .endMetadata()
                .withImmutable(true)
                .addToBinaryData(AgentJar.FILE, "b3RoZXI=")
                .build())
        .create();
    shop.create(Manifests.deployment("orders"));
    shop.create(Manifests.policy("p", "{}"));
    Controllers operator = startOperator();

    eventually()
        .until(
            () ->
                operator
                    .agentNeed("shop", "orders")
                    .filter(need -> need.jar() == AgentJar.Presence.PRESENT)
                    .isPresent());

    assertThat(named.get().getBinaryData()).containsExactly(entry(AgentJar.FILE, JAR.base64()));
    assertThat(named.get().getImmutable()).isTrue();
  }

  @Test
  void anEditOfRestartAloneIsNoInjection() {
    try (FakeJobManager flink = new FakeJobManager()) {
      shop.create(Manifests.deployment("orders"));
      shop.create(Manifests.policy("p", "{}"));
      startOperator();
      eventually().until(() -> !shop.liveKeys("orders").isEmpty());
      JsonNode report = Manifests.report(shop.liveKeys("orders"));
      flink.reports = subtask -> report;
      shop.serve("orders", flink.address());
      shop.editStatus("orders", Manifests::running);
      eventually().until(() -> shop.targets("p").equals(List.of("orders Effective/Effective")));

      shop.edit(
          MockApiServer.POLICIES,
          "p",
          policy -> policy.withObject("/spec").put("restart", "WhenSafe"));

      eventually().until(() -> shop.targets("p").equals(List.of("orders Effective/Effective")));
      assertThat(shop.events("WatermarkPolicy", "p")).containsOnlyOnce("SettingsInjected");
    }
  }
}
