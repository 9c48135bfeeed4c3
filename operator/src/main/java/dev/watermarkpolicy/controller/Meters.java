package dev.watermarkpolicy.controller;

import dev.watermarkpolicy.api.Names;
import dev.watermarkpolicy.api.PolicyStatus;
import dev.watermarkpolicy.api.TargetState;
import dev.watermarkpolicy.health.Diagnosis;
import dev.watermarkpolicy.job.Deployment;
import dev.watermarkpolicy.policy.Policy;
import dev.watermarkpolicy.policy.Share;
import dev.watermarkpolicy.policy.Terms;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * The controllers' Prometheus metrics. Labels name policies, targets and reasons, and never
 * anything that a job chooses, such as a source or partition.
 */
final class Meters {

  private final MeterRegistry registry;
  private final Series series;

  Meters(MeterRegistry registry, Outcomes outcomes) {
    this.registry = registry;
    this.series = new Series(registry);
    for (TargetState state : TargetState.values()) {
      Gauge.builder("watermarkpolicy.targets", () -> outcomes.count(state))
          .description("Targets by state, over all policies; 0 on a replica that is not the leader")
          .tag("state", state.label())
          .register(registry);
    }
    // A counter that is born at 1 shows no increase.
    for (String kind : List.of(Names.KIND, Deployment.KIND)) {
      registry.counter("watermarkpolicy.reconcile.errors", "kind", kind);
    }
    List.of("answered", "failed")
        .forEach(result -> registry.counter("watermarkpolicy.polls", "result", result));
  }

  void wrote(String kind) {
    registry.counter("watermarkpolicy.writes", "kind", kind).increment();
  }

  void failed(String kind) {
    registry.counter("watermarkpolicy.reconcile.errors", "kind", kind).increment();
  }

  void reconciled(String kind, long nanos) {
    registry.timer("watermarkpolicy.reconcile", "kind", kind).record(nanos, TimeUnit.NANOSECONDS);
  }

  void polled(boolean answered) {
    registry
        .counter("watermarkpolicy.polls", "result", answered ? "answered" : "failed")
        .increment();
  }

  void policy(ResourceID id, Policy policy, PolicyStatus status) {
    Tags tags = tags(policy);
    Map<Series.Id, Double> values = new HashMap<>();
    status
        .condition("Ready")
        .ifPresent(
            ready ->
                values.put(
                    new Series.Id(
                        "watermarkpolicy.ready",
                        "1 if the policy is Ready, else 0",
                        tags.and("reason", ready.reason())),
                    ready.status().equals("True") ? 1.0 : 0.0));
    Terms terms = policy.terms();
    if (terms != null) {
      values.put(
          new Series.Id(
              "watermarkpolicy.latency.budget.seconds", "The policy's latencyBudget", tags),
          terms.latencyBudget().toMillis() / 1000.0);
      Share loss = terms.lossBudget();
      values.put(
          new Series.Id("watermarkpolicy.loss.budget.ratio", "The policy's lossBudget", tags),
          loss == null ? Double.NaN : loss.ratio());
    }
    series.set(id, values);
  }

  void forgetPolicy(ResourceID id) {
    series.set(id, Map.of());
  }

  void target(Policy policy, String target, double lag, double late, List<Diagnosis> diagnoses) {
    Tags tags = tags(policy).and("target", target);
    Map<Series.Id, Double> values = new HashMap<>();
    values.put(
        new Series.Id(
            "watermarkpolicy.lag.seconds", "How far the job's watermark is behind the clock", tags),
        lag);
    values.put(
        new Series.Id(
            "watermarkpolicy.late.ratio", "The share of recent records that were late", tags),
        late);
    for (Diagnosis diagnosis : diagnoses) {
      Tags about =
          tags.and(
              "reason", diagnosis.reason().label(), "problem", String.valueOf(diagnosis.problem()));
      values.put(
          new Series.Id("watermarkpolicy.diagnosis", "1 while the diagnosis holds", about), 1.0);
    }
    series.set(owner(policy, target), values);
  }

  void forgetTarget(Policy policy, String target) {
    series.set(owner(policy, target), Map.of());
  }

  private static Object owner(Policy policy, String target) {
    return List.of(policy.namespace(), policy.name(), target);
  }

  private static Tags tags(Policy policy) {
    return Tags.of("namespace", policy.namespace(), "policy", policy.name());
  }
}
