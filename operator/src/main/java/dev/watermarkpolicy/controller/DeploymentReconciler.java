package dev.watermarkpolicy.controller;

import dev.watermarkpolicy.api.PolicySpec;
import dev.watermarkpolicy.job.Deployment;
import dev.watermarkpolicy.job.Lifecycle;
import dev.watermarkpolicy.job.Mirror;
import dev.watermarkpolicy.job.Observation;
import dev.watermarkpolicy.job.TaskManager;
import dev.watermarkpolicy.observe.Poller;
import dev.watermarkpolicy.plan.Claims;
import dev.watermarkpolicy.plan.Facts;
import dev.watermarkpolicy.plan.Notice;
import dev.watermarkpolicy.plan.Outcome;
import dev.watermarkpolicy.plan.Plan;
import dev.watermarkpolicy.plan.Planner;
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

/** Plans one FlinkDeployment, writes its keys, Events and mirror, and posts where it stands. */
final class DeploymentReconciler extends SyncedReconciler<CachedDeployment> {
  private static final Set<Reason> SOON_OVER =
      Set.of(Reason.AGENT_NOT_REPORTING, Reason.SETTINGS_PROPAGATING, Reason.JOB_NOT_RUNNING);

  /** For deployments with no mirror, and so no ledger. */
  private final Map<ResourceID, List<Notice>> lastTold = new ConcurrentHashMap<>();

  private final Superseded editedVersions;
  private final Superseded mirroredVersions;
  private final Writer writer;
  private final Events events;
  private final Outcomes outcomes;
  private final Checkups checkups;
  private final Poller<ResourceID> poller;
  private final Clock clock;
  private final boolean admissionServed;

  DeploymentReconciler(Parts parts, Poller<ResourceID> poller, boolean admissionServed) {
    super(parts.inventory(), parts.inventory().deployments, parts.meters());
    this.writer = parts.writer();
    this.events = parts.events();
    this.outcomes = parts.outcomes();
    this.checkups = parts.checkups();
    this.clock = parts.clock();
    this.poller = poller;
    this.admissionServed = admissionServed;
    this.editedVersions = new Superseded(clock);
    this.mirroredVersions = new Superseded(clock);
    inventory.deployments.onChange(
        (before, after) -> before.map(ResourceID::fromResource).ifPresent(this::forgetIfGone));
  }

  @Override
  Optional<Duration> reconcile(ResourceID id, CachedDeployment cached) {
    ConfigMap mirror = inventory.mirror(id).orElse(null);
    if (editedVersions.isStale(id, cached) || mirroredVersions.isStale(id, mirror)) {
      return AGAIN;
    }
    Deployment deployment = cached.deployment;
    List<Policy> policies = inventory.candidates(id);
    List<TaskManager> pods = inventory.taskManagers(id);
    Facts facts =
        new Facts(
            deployment,
            policies,
            mirror == null ? null : Mirrors.read(mirror),
            pods,
            observe(id, deployment, policies, pods),
            admissionServed,
            clock.instant());
    Plan plan = Planner.plan(facts);
    try {
      if (!deployment.deleting()) {
        carryOut(id, cached, plan, facts.mirror(), mirror);
      }
      outcomes.post(id, plan.outcomes());
    } catch (KubernetesClientException e) {
      if (Writer.refused(e)) {
        Finding failure = new Finding(Reason.WRITE_FAILED, Writer.explain(e));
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
    return DONE;
  }

  private void carryOut(
      ResourceID id,
      CachedDeployment cached,
      Plan plan,
      @Nullable Mirror before,
      @Nullable ConfigMap map) {
    if (!plan.edit().isEmpty()) {
      writer.edit(cached, plan.edit());
      editedVersions.add(id, cached);
    }
    // Before the mirror, whose ledger says that they were told.
    if (!plan.notices().equals(lastTold.getOrDefault(id, List.of()))) {
      plan.notices().forEach(notice -> events.tell(cached, notice));
      lastTold.compute(id, (key, last) -> plan.notices().isEmpty() ? null : plan.notices());
    }
    Mirror mirror = plan.mirror();
    if (mirror != null && !mirror.equals(before)) {
      writer.mirror(cached.deployment, mirror, map);
      mirroredVersions.add(id, map);
    }
  }

  private Observation observe(
      ResourceID id, Deployment deployment, List<Policy> policies, List<TaskManager> pods) {
    boolean worthAsking = Planner.worthAsking(deployment, policies);
    Optional<URI> address = worthAsking ? inventory.restAddress(id) : Optional.empty();
    Claims claims = Claims.on(deployment, policies);
    if (address.isEmpty()) {
      String noService =
          "there is no Service " + deployment.name() + "-rest with a port named rest";
      String unready =
          deployment.obstacle() == null ? "its JobManager is not ready" : "it is not supported";
      poller.forget(id);
      checkups.follow(id, claims.all(), worthAsking ? noService : unready);
      return worthAsking ? new Observation.Unreachable(noService) : new Observation.None();
    }
    checkups.follow(id, claims.all(), null);
    boolean mayRestart =
        claims.enforcing().stream()
            .flatMap(policy -> Stream.ofNullable(policy.terms()))
            .anyMatch(terms -> terms.restart() != PolicySpec.Restart.NEVER);
    Lifecycle lifecycle = deployment.lifecycle();
    return poller.observe(
        id,
        new Poller.Subject(
            address.get(),
            mayRestart,
            List.of(deployment.uid(), pods, lifecycle.jobState(), lifecycle.settled())));
  }

  private void forgetIfGone(ResourceID id) {
    if (inventory.deployments.get(id).isEmpty()) {
      poller.forget(id);
      checkups.forget(id);
      lastTold.remove(id);
      editedVersions.forget(id);
      mirroredVersions.forget(id);
      outcomes.post(id, Map.of());
    }
  }
}
