package dev.watermarkpolicy.controller;

import dev.watermarkpolicy.api.PolicySpec;
import dev.watermarkpolicy.controller.cache.CachedDeployment;
import dev.watermarkpolicy.controller.cache.SettingsConfigMaps;
import dev.watermarkpolicy.controller.cache.SupersededVersions;
import dev.watermarkpolicy.controller.context.ControllerContext;
import dev.watermarkpolicy.controller.status.HealthTrackers;
import dev.watermarkpolicy.controller.status.Outcomes;
import dev.watermarkpolicy.controller.write.EventWriter;
import dev.watermarkpolicy.controller.write.ResourceWriter;
import dev.watermarkpolicy.job.FlinkDeployment;
import dev.watermarkpolicy.job.Lifecycle;
import dev.watermarkpolicy.job.Observation;
import dev.watermarkpolicy.job.SettingsConfigMap;
import dev.watermarkpolicy.job.TaskManager;
import dev.watermarkpolicy.observe.Poller;
import dev.watermarkpolicy.plan.Plan;
import dev.watermarkpolicy.plan.Planner;
import dev.watermarkpolicy.plan.facts.Facts;
import dev.watermarkpolicy.plan.facts.MatchingPolicies;
import dev.watermarkpolicy.plan.outcome.Outcome;
import dev.watermarkpolicy.plan.outcome.PlannedEvent;
import dev.watermarkpolicy.policy.Policy;
import dev.watermarkpolicy.report.Finding;
import dev.watermarkpolicy.report.Reason;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Plans one FlinkDeployment, writes its keys, Events and settings ConfigMap, and posts where it
 * stands.
 */
final class DeploymentReconciler extends SyncedReconciler<CachedDeployment> {
  private static final Set<Reason> SOON_OVER =
      Set.of(Reason.AGENT_NOT_REPORTING, Reason.SETTINGS_PROPAGATING, Reason.JOB_NOT_RUNNING);

  /** For deployments with no settings ConfigMap, and so no stored state. */
  private final Map<ResourceID, List<PlannedEvent>> lastTold = new ConcurrentHashMap<>();

  private final SupersededVersions editedVersions;
  private final SupersededVersions configMapVersions;
  private final ResourceWriter writer;
  private final EventWriter events;
  private final Outcomes outcomes;
  private final HealthTrackers healthTrackers;
  private final Poller<ResourceID> poller;
  private final Clock clock;
  private final boolean admissionServed;

  DeploymentReconciler(
      ControllerContext shared, Poller<ResourceID> poller, boolean admissionServed) {
    super(shared.caches(), shared.caches().deployments, shared.meters());
    this.writer = shared.writer();
    this.events = shared.events();
    this.outcomes = shared.outcomes();
    this.healthTrackers = shared.healthTrackers();
    this.clock = shared.clock();
    this.poller = poller;
    this.admissionServed = admissionServed;
    this.editedVersions = new SupersededVersions(clock);
    this.configMapVersions = new SupersededVersions(clock);
    caches.deployments.onChange(
        (before, after) -> before.map(ResourceID::fromResource).ifPresent(this::forgetIfGone));
  }

  @Override
  Optional<Duration> reconcile(ResourceID id, CachedDeployment cached) {
    ConfigMap configMap = caches.configMap(id).orElse(null);
    if (editedVersions.isStale(id, cached) || configMapVersions.isStale(id, configMap)) {
      return AGAIN;
    }
    FlinkDeployment deployment = cached.deployment;
    List<Policy> policies = caches.candidates(id);
    List<TaskManager> pods = caches.taskManagers(id);
    Facts facts =
        new Facts(
            deployment,
            policies,
            configMap == null ? null : SettingsConfigMaps.read(configMap),
            pods,
            observe(id, deployment, policies, pods),
            poller.disorder(id),
            admissionServed,
            false,
            clock.instant());
    Plan plan = Planner.plan(facts);
    try {
      if (!deployment.deleting()) {
        carryOut(id, cached, plan, facts.configMap(), configMap);
      }
      outcomes.post(id, plan.outcomes());
    } catch (KubernetesClientException e) {
      if (ResourceWriter.refused(e)) {
        Finding failure = new Finding(Reason.WRITE_FAILED, ResourceWriter.explain(e));
        Map<String, Outcome> failed = new HashMap<>(plan.outcomes());
        failed.replaceAll(
            (policy, outcome) -> Outcome.unknown(outcome.edition(), deployment.name(), failure));
        outcomes.post(id, failed);
      }
      throw e;
    } finally {
      forgetIfGone(id);
    }
    if (plan.outcomes().values().stream()
        .anyMatch(outcome -> SOON_OVER.stream().anyMatch(outcome::has))) {
      poller.expectChange(id);
    }
    poller.followDisorder(
        id, plan.outcomes().values().stream().anyMatch(outcome -> outcome.has(Reason.ON_TRIAL)));
    return DONE;
  }

  private void carryOut(
      ResourceID id,
      CachedDeployment cached,
      Plan plan,
      @Nullable SettingsConfigMap before,
      @Nullable ConfigMap map) {
    if (!plan.edit().isEmpty()) {
      writer.edit(cached, plan.edit());
      editedVersions.add(id, cached);
    }
    // Before the settings ConfigMap, whose stored state says that they were told.
    if (!plan.events().equals(lastTold.getOrDefault(id, List.of()))) {
      plan.events().forEach(event -> events.tell(cached, event));
      lastTold.compute(id, (key, last) -> plan.events().isEmpty() ? null : plan.events());
    }
    SettingsConfigMap configMap = plan.configMap();
    if (configMap != null && !configMap.equals(before)) {
      writer.configMap(cached.deployment, configMap, map);
      configMapVersions.add(id, map);
    }
  }

  private Observation observe(
      ResourceID id, FlinkDeployment deployment, List<Policy> policies, List<TaskManager> pods) {
    boolean worthAsking = Planner.worthAsking(deployment, policies);
    Optional<URI> address = worthAsking ? caches.restAddress(id) : Optional.empty();
    MatchingPolicies claims = MatchingPolicies.on(deployment, policies);
    if (address.isEmpty()) {
      String noService =
          "there is no Service " + deployment.name() + "-rest with a port named rest";
      String unready =
          deployment.obstacle() == null ? "its JobManager is not ready" : "it is not supported";
      poller.forget(id);
      healthTrackers.follow(id, claims.all(), worthAsking ? noService : unready);
      return worthAsking ? new Observation.Unreachable(noService) : new Observation.None();
    }
    healthTrackers.follow(id, claims.all(), null);
    boolean mayRestart =
        claims.enforcing().stream()
            .flatMap(policy -> Stream.ofNullable(policy.validated()))
            .anyMatch(validated -> validated.restart() != PolicySpec.Restart.NEVER);
    Lifecycle lifecycle = deployment.lifecycle();
    return poller.observe(
        id,
        new Poller.Subject(
            address.get(),
            mayRestart,
            List.of(deployment.uid(), pods, lifecycle.jobState(), lifecycle.settled())));
  }

  private void forgetIfGone(ResourceID id) {
    if (caches.deployments.get(id).isEmpty()) {
      poller.forget(id);
      healthTrackers.forget(id);
      lastTold.remove(id);
      editedVersions.forget(id);
      configMapVersions.forget(id);
      outcomes.post(id, Map.of());
    }
  }
}
