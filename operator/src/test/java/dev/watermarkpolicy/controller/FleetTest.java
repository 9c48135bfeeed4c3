package dev.watermarkpolicy.controller;

import static dev.watermarkpolicy.kit.MockApiServer.CLUSTER_POLICIES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.watermarkpolicy.admission.AgentJar;
import dev.watermarkpolicy.admission.Injection;
import dev.watermarkpolicy.api.Json;
import dev.watermarkpolicy.kit.FakeJobManager;
import dev.watermarkpolicy.kit.MockApiServer;
import dev.watermarkpolicy.protocol.SessionJobKeys;
import dev.watermarkpolicy.testing.Manifests;
import dev.watermarkpolicy.testing.WindowJob;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.NamespaceBuilder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Cluster policies, reports, session jobs and the agent's jar, with the controllers running. */
class FleetTest extends ControllersOnMock {
  private void clusterPolicy(String spec) {
    ObjectNode policy = Manifests.clusterPolicy("defaults", spec);
    cluster
        .client()
        .genericKubernetesResources(CLUSTER_POLICIES)
        .resource(Json.MAPPER.convertValue(policy, GenericKubernetesResource.class))
        .create();
  }

  private static Namespace namespace(String tier) {
    return new NamespaceBuilder()
        .withNewMetadata()
        .withName("shop")
        .addToLabels("tier", tier)
        .endMetadata()
        .build();
  }

  private JsonNode clusterStatus() {
    var policies = cluster.client().genericKubernetesResources(CLUSTER_POLICIES);
    return Json.MAPPER.valueToTree(policies.withName("defaults").get()).path("status");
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
        shop.run(name, flink.address());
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
    cluster.client().resource(namespace("prod")).create();
    shop.create(Manifests.deployment("orders"));
    clusterPolicy(
        "{namespaceSelector: {matchLabels: {tier: prod}}, latencyBudget: 30s, watermark: {idleTimeout: 20s}}");
    startOperator();
    eventually()
        .until(() -> shop.report("orders").path("policy").asText().equals("cluster/defaults"));
    eventually().until(() -> clusterStatus().at("/counts/Injected").asInt() == 1);
    assertASecondReconcileWritesNothing();

    cluster.client().resource(namespace("dev")).update();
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

    soon(() -> assertThat(shop.configMap("orders")).contains("jobs.0.keys.idle-timeout=10s"));
    assertThat(shop.liveKeys("orders")).isEmpty();
    assertThat(shop.targets("p")).allMatch(target -> target.startsWith("orders.sessionjob "));
    GenericKubernetesResource job = shop.all(MockApiServer.SESSION_JOBS).withName("orders").get();
    assertThat(job.<String>get("spec", "flinkConfiguration", SessionJobKeys.MARK))
        .isEqualTo("orders");
    eventually().until(() -> operator.injection("shop", "orders").isPresent());

    shop.all(MockApiServer.POLICIES).withName("p").delete();
    eventually().until(() -> shop.configMap("orders").isEmpty());
  }

  @Test
  void aConfigMapThatHasTheJarsNameAndOtherContentIsReplaced() {
    var named = cluster.client().configMaps().inNamespace("shop").withName(JAR.configMapName());
    String altered = "{metadata: {name: %s}, immutable: true, binaryData: {%s: b3RoZXI=}}";
    shop.create(ConfigMap.class, altered.formatted(JAR.configMapName(), AgentJar.FILE));
    shop.createOrders("{}");
    Controllers operator = startOperator();
    soon(
        () ->
            assertThat(operator.injection("shop", "orders").map(Injection::jar))
                .contains(AgentJar.Presence.PRESENT));
    assertThat(named.get().getBinaryData()).containsExactly(entry(AgentJar.FILE, JAR.base64()));
    assertThat(named.get().getImmutable()).isTrue();
  }

  @Test
  void theJarIsSuppliedForAPodBeforeAnyJobOfItsNamespaceIsReconciled() {
    Controllers operator = startOperator();

    assertThat(operator.supplyJar("shop", Duration.ofMinutes(1)))
        .isEqualTo(AgentJar.Presence.PRESENT);

    var named = cluster.client().configMaps().inNamespace("shop").withName(JAR.configMapName());
    assertThat(named.get().getBinaryData()).containsExactly(entry(AgentJar.FILE, JAR.base64()));
  }

  @Test
  void anEditOfRestartAloneIsNoInjection() {
    try (FakeJobManager flink = new FakeJobManager()) {
      shop.createOrders("{}");
      startOperator();
      eventually().until(() -> !shop.liveKeys("orders").isEmpty());
      JsonNode report = Manifests.report(shop.liveKeys("orders"));
      flink.reports = subtask -> report;
      shop.run("orders", flink.address());
      awaitTargets("orders Effective/Effective");

      shop.edit(MockApiServer.POLICIES, "p", "spec: {restart: WhenSafe}");

      awaitTargets("orders Effective/Effective");
      assertThat(shop.events("WatermarkPolicy", "p")).containsOnlyOnce("SettingsInjected");
    }
  }
}
