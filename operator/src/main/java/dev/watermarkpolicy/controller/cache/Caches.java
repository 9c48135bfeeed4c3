package dev.watermarkpolicy.controller.cache;

import dev.watermarkpolicy.api.Names;
import dev.watermarkpolicy.job.FlinkDeployment;
import dev.watermarkpolicy.job.Observation;
import dev.watermarkpolicy.job.TaskManager;
import dev.watermarkpolicy.plan.AgentNeed;
import dev.watermarkpolicy.plan.Planner;
import dev.watermarkpolicy.plan.facts.Facts;
import dev.watermarkpolicy.plan.facts.MatchingPolicies;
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
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The caches of all that we watch. Every replica keeps them, since every replica admits pods. */
public final class Caches implements AutoCloseable {
  private static final String FLINK =
      "type in (flink-native-kubernetes,flink-standalone-kubernetes)";

  public final PrimaryCache<CachedPolicy> policies =
      new PrimaryCache<>(cached -> lookupKeys(cached.policy));
  public final PrimaryCache<CachedDeployment> deployments =
      new PrimaryCache<>(cached -> List.of(cached.deployment.namespace()));

  private final RelatedCache<ConfigMap> configMaps;
  private final RelatedCache<CachedPod> pods;
  private final RelatedCache<CachedService> services;
  private final KubernetesClient client;
  private final Set<String> namespaces;
  private final Clock clock;
  private final ReadWriteLock use = new ReentrantReadWriteLock();
  private volatile boolean complete;
  private volatile boolean closed;

  public Caches(KubernetesClient client, Set<String> namespaces, Clock clock) {
    this.client = client;
    this.namespaces = namespaces;
    this.clock = clock;
    configMaps =
        new RelatedCache<>(
            client,
            ConfigMap.class,
            Names.DEPLOYMENT_LABEL,
            namespaces,
            SettingsConfigMaps::deploymentName);
    pods =
        new RelatedCache<>(
            client, CachedPod.class, "component=taskmanager," + FLINK, namespaces, pod -> pod.app);
    services =
        new RelatedCache<>(client, CachedService.class, FLINK, namespaces, service -> service.app);
    policies.onChange(
        (before, after) -> {
          if (!before.map(cached -> cached.policy).equals(after.map(cached -> cached.policy))) {
            Stream.concat(before.stream(), after.stream())
                .flatMap(cached -> targets(cached.policy))
                .map(Caches::id)
                .distinct()
                .forEach(deployments::propagateEvent);
          }
        });
  }

  public void start() {
    Stream.of(configMaps, pods, services)
        .forEach(related -> related.start(deployments::propagateEvent));
  }

  /**
   * Whether the caches show the cluster. One that has no FlinkDeployment CRD has no jobs to show.
   */
  public boolean synced() {
    if (closed) {
      return false;
    }
    if (!complete
        && policies.synced()
        && configMaps.synced()
        && pods.synced()
        && services.synced()) {
      complete = deployments.synced();
      return complete || flinkIsMissing();
    }
    return complete;
  }

  /** Does the work if the caches show the cluster, and keeps them open until it ends. */
  public <R> Optional<R> whileSynced(Supplier<R> work) {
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
                    configMap(id).map(SettingsConfigMaps::read).orElse(null),
                    List.of(),
                    new Observation.None(),
                    Map.of(),
                    true,
                    false,
                    clock.instant()))
        .flatMap(facts -> Planner.plan(facts).agentNeed());
  }

  /** The policies that might ask for a deployment. */
  public List<Policy> candidates(ResourceID deployment) {
    return Stream.of(key(deployment), deployment.getNamespace().orElseThrow())
        .flatMap(key -> policies.indexed(key).stream())
        .map(cached -> cached.policy)
        .toList();
  }

  /** The deployments that a policy asks for. */
  public Stream<FlinkDeployment> targets(Policy policy) {
    Stream<CachedDeployment> candidates =
        byNameAlone(policy)
            ? policy.scope().names().stream()
                .flatMap(name -> deployments.get(new ResourceID(name, policy.namespace())).stream())
            : deployments.indexed(policy.namespace()).stream();
    return candidates
        .map(cached -> cached.deployment)
        .filter(deployment -> MatchingPolicies.asksFor(policy, deployment));
  }

  public Optional<ConfigMap> configMap(ResourceID deployment) {
    String name = Names.configMapName(deployment.getName());
    return configMaps
        .of(deployment)
        .filter(map -> map.getMetadata().getName().equals(name))
        .findFirst();
  }

  public List<TaskManager> taskManagers(ResourceID deployment) {
    return pods.of(deployment)
        .flatMap(pod -> Stream.ofNullable(pod.taskManager))
        .sorted(Comparator.comparing(TaskManager::name))
        .toList();
  }

  public Optional<URI> restAddress(ResourceID deployment) {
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
    Stream.of(configMaps, pods, services).forEach(RelatedCache::close);
  }

  public static ResourceID id(FlinkDeployment deployment) {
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
