package dev.watermarkpolicy.kubernetes;

import static dev.watermarkpolicy.kit.MockApiServer.DEPLOYMENTS;
import static dev.watermarkpolicy.kit.Wait.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.watermarkpolicy.kit.Child;
import io.fabric8.kubernetes.api.model.authorization.v1.SubjectAccessReviewBuilder;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The life of a release, CRD included, with each major version of Helm. */
class InstallIT {
  private final ControlPlane cluster = ControlPlane.shared();
  private final TestNamespace jobs = new TestNamespace(cluster, cluster.namespace("jobs"));

  @BeforeEach
  void startFromNoCrd() {
    Crds.installFlink(cluster);
    Crds.OURS.forEach(name -> Crds.remove(cluster, name));
  }

  @ParameterizedTest(name = "Helm {0}, cluster-wide: {1}")
  @CsvSource({"3, true", "4, false"})
  void installUpgradeAndUninstall(int helm, boolean clusterWide) {
    String watched = "watchNamespaces={" + jobs.namespace() + "}";
    try (Release release =
        clusterWide ? new Release(cluster, helm) : new Release(cluster, helm, watched)) {
      Replica replica = release.startReplica().awaitReady();
      jobs.policyFor("orders");
      jobs.createRestricted("orders", "");
      jobs.createRestricted("ledger", TestNamespace.REQUIRES_AGENT);
      jobs.awaitConfigMap("orders");
      eventually("the fail-closed webhook")
          .until(() -> release.webhooks().get().toString().contains(jobs.namespace() + ".agent-"));
      assertThat(jobs.tryTaskManager("orders")).isEqualTo("injected");
      hasLeastPrivilege(release, clusterWide);
      JsonNode spec = jobs.deployment("orders").get("spec");

      // With no replica to repair it, what Helm did to the operator's fields would show.
      replica.stop();
      assertThat(replica.process().output()).doesNotContainIgnoringCase("forbidden");
      var secret = release.certificates();
      var certificates = secret.get().getData();
      var webhooks = release.webhooks().get().getWebhooks();
      release.upgrade("image.tag=next");
      assertThat(secret.get().getData()).isNotEmpty().isEqualTo(certificates);
      assertThat(release.webhooks().get().getWebhooks()).isEqualTo(webhooks);
      release.startReplica().awaitReady();
      assertThat(jobs.create(jobs.taskManager("ledger")).getSpec().toString())
          .contains("-javaagent:")
          .doesNotContain(":next");

      String abandoning = clusterWide ? "admission.enabled=false" : "watchNamespaces={default}";
      assertThat(release.tryUpgrade(abandoning).fails())
          .contains("Refusing to upgrade", jobs.namespace() + "/ledger")
          .doesNotContain(jobs.namespace() + "/orders");

      Child refused = release.helm("uninstall");
      assertThat(HookRunner.runNext(cluster, release.name()))
          .contains("Refusing", jobs.namespace() + "/ledger")
          .doesNotContain(jobs.namespace() + "/orders");
      refused.fails();
      assertThat(jobs.tryTaskManager("ledger")).isEqualTo("injected");
      release.helm("rollback", "2").succeeds();
      release.upgrade("logLevel=debug");

      if (clusterWide) {
        release.helm("uninstall", "--no-hooks").succeeds();
      } else {
        // Its settings ConfigMap outlives it, and must not keep the operator.
        jobs.all(DEPLOYMENTS).withName("ledger").delete();

        Child allowed = release.helm("uninstall");
        assertThat(HookRunner.runNext(cluster, release.name())).contains("safe to uninstall");
        allowed.succeeds();
      }

      assertThat(release.webhooks().get()).isNull();
      assertThat(secret.get()).isNull();
      eventually("pods to start as they would without us")
          .ignoreExceptions()
          .until(() -> jobs.tryTaskManager("ledger") == null);
      assertThat(jobs.deployment("orders").get("spec"))
          .as("a change could restart the job")
          .isEqualTo(spec);
      assertThat(jobs.policyJson("orders").at("/metadata/finalizers")).isEmpty();
      assertThat(jobs.deployment("orders").at("/metadata/finalizers")).isEmpty();
      assertThat(jobs.awaitConfigMap("orders").getMetadata().getFinalizers()).isEmpty();
    }
  }

  private void hasLeastPrivilege(Release release, boolean clusterWide) {
    for (String verb : List.of("get", "list", "watch")) {
      assertThat(may(release, verb, "", "secrets", jobs.namespace())).isFalse();
      assertThat(may(release, verb, "", "secrets", release.name())).isFalse();
    }
    for (String verb : List.of("create", "update")) {
      String group = "admissionregistration.k8s.io";
      assertThat(may(release, verb, group, "mutatingwebhookconfigurations", "")).isFalse();
    }
    assertThat(may(release, "delete", "flink.apache.org", "flinkdeployments", jobs.namespace()))
        .isFalse();
    assertThat(may(release, "list", "watermarkpolicy.dev", "clusterwatermarkpolicies", ""))
        .isEqualTo(clusterWide);
    assertThat(may(release, "patch", "flink.apache.org", "flinkdeployments", "default"))
        .isEqualTo(clusterWide);
  }

  private boolean may(
      Release release, String verb, String group, String resource, String namespace) {
    var review =
        new SubjectAccessReviewBuilder()
            .withNewSpec()
            .withUser("system:serviceaccount:" + release.name() + ":" + release.name())
            .withNewResourceAttributes()
            .withVerb(verb)
            .withGroup(group)
            .withResource(resource)
            .withNamespace(namespace)
            .endResourceAttributes()
            .endSpec()
            .build();
    var reviews = cluster.client().authorization().v1().subjectAccessReview();
    return reviews.create(review).getStatus().getAllowed();
  }
}
