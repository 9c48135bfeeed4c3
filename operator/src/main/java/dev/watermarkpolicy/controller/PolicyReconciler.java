package dev.watermarkpolicy.controller;

import static java.util.Objects.requireNonNull;

import dev.watermarkpolicy.api.Json;
import dev.watermarkpolicy.api.Names;
import dev.watermarkpolicy.api.PolicyStatus;
import dev.watermarkpolicy.controller.cache.CachedDeployment;
import dev.watermarkpolicy.controller.cache.CachedPolicy;
import dev.watermarkpolicy.controller.cache.Caches;
import dev.watermarkpolicy.controller.cache.SupersededVersions;
import dev.watermarkpolicy.controller.context.ControllerContext;
import dev.watermarkpolicy.controller.heartbeats.Producers;
import dev.watermarkpolicy.controller.status.ControllerMeters;
import dev.watermarkpolicy.controller.status.HealthTrackers;
import dev.watermarkpolicy.controller.status.Outcomes;
import dev.watermarkpolicy.controller.write.EventWriter;
import dev.watermarkpolicy.controller.write.ResourceWriter;
import dev.watermarkpolicy.job.FlinkDeployment;
import dev.watermarkpolicy.plan.keys.Edit;
import dev.watermarkpolicy.plan.outcome.Outcome;
import dev.watermarkpolicy.plan.restarts.RestartQueue;
import dev.watermarkpolicy.plan.status.StatusPlan;
import dev.watermarkpolicy.policy.Policy;
import dev.watermarkpolicy.report.Finding;
import dev.watermarkpolicy.report.Reason;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Sums up one policy's targets in its status and Events, and restarts them one at a time. */
final class PolicyReconciler extends SyncedReconciler<CachedPolicy> {
  /**
   * How long a status may wait for targets that are still being looked at, so that it does not
   * flicker.
   */
  private static final Duration PATIENCE = Duration.ofSeconds(15);

  /** How often a heartbeat producer is asked how it is. */
  private static final Optional<Duration> ASK_AGAIN = Optional.of(Duration.ofSeconds(5));

  private final Map<ResourceID, Instant> waitingSince = new ConcurrentHashMap<>();
  private final SupersededVersions writtenVersions;
  private final KubernetesClient client;
  private final ResourceWriter writer;
  private final EventWriter events;
  private final Outcomes outcomes;
  private final HealthTrackers healthTrackers;
  private final ControllerMeters meters;
  private final Producers producers;
  private final Clock clock;

  PolicyReconciler(ControllerContext shared, KubernetesClient client, Producers producers) {
    super(shared.caches(), shared.caches().policies, shared.meters());
    this.client = client;
    this.producers = producers;
    this.writer = shared.writer();
    this.events = shared.events();
    this.outcomes = shared.outcomes();
    this.healthTrackers = shared.healthTrackers();
    this.meters = shared.meters();
    this.clock = shared.clock();
    this.writtenVersions = new SupersededVersions(clock);
    caches.policies.onChange(
        (before, after) ->
            before
                .filter(gone -> after.isEmpty())
                .map(ResourceID::fromResource)
                .ifPresent(this::forget));
  }

  @Override
  Optional<Duration> reconcile(ResourceID id, CachedPolicy cached) {
    if (writtenVersions.isStale(id, cached) || producers.isStale(id)) {
      return AGAIN;
    }
    Policy policy = cached.policy;
    List<Outcome> targets = targets(policy);
    // First, since stopping a producer must wait for nothing.
    Finding heartbeats = producers.reconcile(id, policy, targets).orElse(null);
    boolean pending = targets.stream().anyMatch(outcome -> outcome.has(Reason.PENDING));
    Instant now = clock.instant();
    if (pending
        && cached.status.observedGeneration() == policy.generation()
        && now.isBefore(waitingSince.computeIfAbsent(id, key -> now).plus(PATIENCE))) {
      return AGAIN;
    }
    waitingSince.remove(id);

    PolicyStatus.RestartStatus claim = cached.status.restart();
    RestartQueue turn = RestartQueue.next(policy, claim, claimed(policy, claim), targets, now);
    CachedPolicy written = report(id, cached, targets, heartbeats, turn);
    restart(turn)
        .ifPresent(
            why ->
                report(
                    id,
                    written,
                    targets,
                    heartbeats,
                    RestartQueue.failed(policy, requireNonNull(turn.claim()), why)));
    boolean restarting = turn.claim() != null && turn.claim().failure() == null;
    return pending || restarting || !caches.deployments.synced()
        ? AGAIN
        : heartbeats == null ? DONE : ASK_AGAIN;
  }

  private void forget(ResourceID id) {
    waitingSince.remove(id);
    writtenVersions.forget(id);
    meters.forgetPolicy(id);
    producers.policyDeleted(id);
  }

  private List<Outcome> targets(Policy policy) {
    Map<String, Outcome> targets = new HashMap<>();
    caches
        .targets(policy)
        .forEach(
            deployment ->
                targets.put(
                    deployment.name(),
                    outcomes.of(policy, deployment).with(healthTrackers.of(policy, deployment))));
    for (String name : policy.scope().names()) {
      targets.computeIfAbsent(
          name,
          missing ->
              Outcome.unknown(
                  policy.edition(),
                  name,
                  new Finding(Reason.TARGET_NOT_FOUND, absence(policy, name))));
    }
    return List.copyOf(targets.values());
  }

  private String absence(Policy policy, String name) {
    if (!caches.deployments.synced()) {
      return "the cluster has no FlinkDeployment CRD; install Flink's operator";
    }
    return caches.deployments.get(new ResourceID(name, policy.namespace())).isPresent()
        ? "it opts out with the annotation " + Names.IGNORE_ANNOTATION
        : "there is no such FlinkDeployment in this namespace";
  }

  /** Read past the cache, which may not show our restart yet. */
  private @Nullable FlinkDeployment claimed(
      Policy policy, PolicyStatus.@Nullable RestartStatus claim) {
    if (claim == null || claim.failure() != null) {
      return null;
    }
    CachedDeployment live =
        client
            .resources(CachedDeployment.class)
            .inNamespace(policy.namespace())
            .withName(claim.target())
            .get();
    return live == null ? null : live.deployment;
  }

  private CachedPolicy report(
      ResourceID id,
      CachedPolicy cached,
      List<Outcome> targets,
      @Nullable Finding heartbeats,
      RestartQueue turn) {
    StatusPlan plan =
        StatusPlan.of(cached.policy, cached.status, targets, turn, heartbeats, clock.instant());
    meters.policy(id, cached.policy, plan.status());
    if (caches.policies.get(id).isEmpty()) {
      // Deleted meanwhile, and forgotten before its series were set.
      meters.forgetPolicy(id);
    }
    if (Json.write(plan.status()).equals(Json.write(cached.status))) {
      return cached;
    }
    // Before the status, which says that they were told.
    plan.events().forEach(event -> events.tell(cached, event));
    plan.onTargets()
        .forEach(
            (name, planned) ->
                caches
                    .deployments
                    .get(new ResourceID(name, cached.policy.namespace()))
                    .ifPresent(target -> planned.forEach(event -> events.tell(target, event))));
    CachedPolicy written = writer.status(cached, plan.status());
    writtenVersions.add(id, cached);
    return written;
  }

  /** Makes the turn's restart, if it has one, and says why if the API server refuses. */
  private Optional<String> restart(RestartQueue turn) {
    Edit edit = turn.restart();
    try {
      if (edit != null) {
        caches
            .deployments
            .get(Caches.id(edit.deployment()))
            .ifPresent(cached -> writer.edit(cached, edit));
      }
      return Optional.empty();
    } catch (KubernetesClientException e) {
      if (!ResourceWriter.refused(e)) {
        throw e;
      }
      return Optional.of("its restart was refused: " + ResourceWriter.explain(e));
    }
  }
}
