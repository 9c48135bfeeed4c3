package dev.watermarkpolicy.controller;

import dev.watermarkpolicy.api.Names;
import dev.watermarkpolicy.job.Deployment;
import dev.watermarkpolicy.job.Observation;
import dev.watermarkpolicy.job.TaskManager;
import dev.watermarkpolicy.plan.AgentNeed;
import dev.watermarkpolicy.plan.Claims;
import dev.watermarkpolicy.plan.Facts;
import dev.watermarkpolicy.plan.Planner;
import dev.watermarkpolicy.policy.Policy;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ListOptionsBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import java.net.HttpURLConnection;
import java.net.URI;
import java.time.Clock;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The caches of all that we watch. Every replica keeps them, since every replica admits pods. */
public final class Inventory implements AutoCloseable {
  private static final String FLINK =
      "type in (flink-native-kubernetes,flink-standalone-kubernetes)";

  final Primary<CachedPolicy> policies = new Primary<>(cached -> lookupKeys(cached.policy));
  final Primary<CachedDeployment> deployments =
      new Primary<>(cached -> List.of(cached.deployment.namespace()));

  private final Related<ConfigMap> mirrors;
  private final Related<CachedPod> pods;
  private final Related<CachedService> services;
  private final KubernetesClient client;
  private final Set<String> namespaces;
  private final Clock clock;
  private final ReadWriteLock use = new ReentrantReadWriteLock();
  private volatile boolean complete;
  private volatile boolean closed;

  Inventory(KubernetesClient client, Set<String> namespaces, Clock clock) {
    this.client = client;
    this.namespaces = namespaces;
    this.clock = clock;
    mirrors =
        new Related<>(
            client, ConfigMap.class, Names.DEPLOYMENT_LABEL, namespaces, Mirrors::deploymentName);
    pods =
        new Related<>(
            client, CachedPod.class, "component=taskmanager," + FLINK, namespaces, pod -> pod.app);
    services =
        new Related<>(client, CachedService.class, FLINK, namespaces, service -> service.app);
    policies.onChange(
        (before, after) -> {
          if (!before.map(cached -> cached.policy).equals(after.map(cached -> cached.policy))) {
            Stream.concat(before.stream(), after.stream())
                .flatMap(cached -> targets(cached.policy))
                .map(Inventory::id)
                .distinct()
                .forEach(deployments::propagateEvent);
          }
        });
  }

  void start() {
    Stream.of(mirrors, pods, services)
        .forEach(related -> related.start(deployments::propagateEvent));
  }

  /**
   * Whether the caches show the cluster. One that has no FlinkDeployment CRD has no jobs to show.
   */
  public boolean synced() {
    if (closed) {
      return false;
    }
    if (!complete && policies.synced() && mirrors.synced() && pods.synced() && services.synced()) {
      complete = deployments.synced();
      return complete || flinkIsMissing();
    }
    return complete;
  }

  /** Does the work if the caches show the cluster, and keeps them open until it ends. */
  <R> Optional<R> whileSynced(Supplier<R> work) {
    use.readLock().lock();
    try {
      return synced() ? Optional.of(work.get()) : Optional.empty();
    } finally {
      use.readLock().unlock();
    }
  }

  /** Whether a TaskManager of this deployment that starts now should get the agent. */
  public Optional<AgentNeed> agentNeed(String namespace, String name) {
    ResourceID id = new ResourceID(name, namespace);
    return deployments
        .get(id)
        .map(
            cached ->
                new Facts(
                    cached.deployment,
                    candidates(id),
                    mirror(id).map(Mirrors::read).orElse(null),
                    List.of(),
                    new Observation.None(),
                    true,
                    clock.instant()))
        .flatMap(facts -> Planner.plan(facts).agentNeed());
  }

  /** The policies that might ask for a deployment. */
  List<Policy> candidates(ResourceID deployment) {
    return Stream.of(key(deployment), deployment.getNamespace().orElseThrow())
        .flatMap(key -> policies.indexed(key).stream())
        .map(cached -> cached.policy)
        .toList();
  }

  /** The deployments that a policy asks for. */
  Stream<Deployment> targets(Policy policy) {
    Stream<CachedDeployment> candidates =
        byNameAlone(policy)
            ? policy.scope().names().stream()
                .flatMap(name -> deployments.get(new ResourceID(name, policy.namespace())).stream())
            : deployments.indexed(policy.namespace()).stream();
    return candidates
        .map(cached -> cached.deployment)
        .filter(deployment -> Claims.asksFor(policy, deployment));
  }

  Optional<ConfigMap> mirror(ResourceID deployment) {
    String name = Names.mirrorName(deployment.getName());
    return mirrors
        .of(deployment)
        .filter(map -> map.getMetadata().getName().equals(name))
        .findFirst();
  }

  List<TaskManager> taskManagers(ResourceID deployment) {
    return pods.of(deployment)
        .flatMap(pod -> Stream.ofNullable(pod.taskManager))
        .sorted(Comparator.comparing(TaskManager::name))
        .toList();
  }

  Optional<URI> restAddress(ResourceID deployment) {
    return services.of(deployment).flatMap(service -> Stream.ofNullable(service.rest)).findFirst();
  }

  /** Waits for the work in hand, and lets no more begin. */
  @Override
  public void close() {
    use.writeLock().lock();
    try {
      closed = true;
    } finally {
      use.writeLock().unlock();
    }
    Stream.of(mirrors, pods, services).forEach(Related::close);
  }

  static ResourceID id(Deployment deployment) {
    return new ResourceID(deployment.name(), deployment.namespace());
  }

  static String key(ResourceID id) {
    return id.getNamespace().orElseThrow() + "/" + id.getName();
  }

  private static boolean byNameAlone(Policy policy) {
    return policy.scope().selector() == null && policy.scope().readable();
  }

  private static List<String> lookupKeys(Policy policy) {
    return byNameAlone(policy)
        ? policy.scope().names().stream()
            .map(name -> key(new ResourceID(name, policy.namespace())))
            .toList()
        : List.of(policy.namespace());
  }

  private boolean flinkIsMissing() {
    var all = client.resources(CachedDeployment.class);
    try {
      (namespaces.isEmpty() ? all.inAnyNamespace() : all.inNamespace(namespaces.iterator().next()))
          .list(new ListOptionsBuilder().withLimit(1L).build());
      return false;
    } catch (KubernetesClientException e) {
      return e.getCode() == HttpURLConnection.HTTP_NOT_FOUND;
    }
  }
}
