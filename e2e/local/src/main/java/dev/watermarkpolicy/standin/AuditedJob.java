package dev.watermarkpolicy.standin;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.watermarkpolicy.harness.FlinkJob;
import dev.watermarkpolicy.kit.Wait;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** A running job, made known to the operator as a FlinkDeployment with a policy of its own. */
public record AuditedJob(AppliedPolicy policy, SingleJobProxy window) implements AutoCloseable {

  private static final AtomicInteger COUNT = new AtomicInteger();

  /**
   * No poll is let through yet.
   *
   * @param fields the policy's spec but for its target, such as {@code latencyBudget: 10s}
   */
  public static AuditedJob of(ApiServer api, FlinkJob job, String fields) {
    String name = "job" + COUNT.incrementAndGet();
    SingleJobProxy window = new SingleJobProxy(job);
    declare(api, name, window.port());
    return new AuditedJob(
        apply(api, name, "targetRefs: [{name: " + name + "}], " + fields), window);
  }

  /** Creates a running FlinkDeployment whose REST API is on this port. */
  public static void declare(ApiServer api, String name, int port) {
    ObjectNode deployment = Example.deploymentNamed(name);
    api.create(Kind.SERVICE, FlinkResources.restService(name, port));
    api.create(Kind.FLINK_DEPLOYMENT, deployment);
    api.setStatus(
        Kind.FLINK_DEPLOYMENT,
        name,
        FlinkResources.status(deployment.path("spec"), "READY", "RUNNING"));
  }

  public static AppliedPolicy apply(ApiServer api, String name, String spec) {
    return AppliedPolicy.apply(
        api,
        Manifests.parse(
            "{apiVersion: watermarkpolicy.dev/v1alpha1, kind: WatermarkPolicy, metadata: {name: %s}, spec: {%s}}"
                .formatted(name, spec)));
  }

  /** The reasons in status; a problem has an exclamation mark. */
  public List<String> diagnoses() {
    return policy
        .status()
        .path("diagnoses")
        .valueStream()
        .map(
            entry -> entry.path("reason").asText() + (entry.path("problem").asBoolean() ? "!" : ""))
        .toList();
  }

  /** Waits for exactly these {@link #diagnoses}, and returns their whole text. */
  public String awaitDiagnoses(String... reasons) {
    List<String> wanted = List.of(reasons);
    Wait.until(
        () -> wanted + " after " + window.polls() + " polls, not " + policy.status(),
        Wait.PATIENCE,
        () -> diagnoses().equals(wanted));
    return policy.status().path("diagnoses").toString();
  }

  @Override
  public void close() {
    policy.api().delete(Kind.POLICY, policy.name());
    policy.api().delete(Kind.FLINK_DEPLOYMENT, policy.name());
    window.close();
  }
}
