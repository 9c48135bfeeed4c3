package dev.watermarkpolicy.controller;

import dev.watermarkpolicy.api.TargetState;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.concurrent.TimeUnit;

/** The controllers' Prometheus metrics. No label takes a user's text, so their number is fixed. */
final class Meters {
  private final MeterRegistry registry;

  Meters(MeterRegistry registry, Outcomes outcomes) {
    this.registry = registry;
    for (TargetState state : TargetState.values()) {
      Gauge.builder("watermarkpolicy.targets", () -> outcomes.count(state))
          .description("Targets by state, over all policies; 0 on a replica that is not the leader")
          .tag("state", state.label())
          .register(registry);
    }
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
}
