package dev.watermarkpolicy.controller.write;

import dev.watermarkpolicy.admission.AgentJar;
import dev.watermarkpolicy.admission.Injection;
import dev.watermarkpolicy.api.Names;
import dev.watermarkpolicy.controller.cache.CachedAgentJar;
import dev.watermarkpolicy.controller.cache.Caches;
import dev.watermarkpolicy.controller.status.ControllerMeters;
import dev.watermarkpolicy.controller.write.JarWrites.Result;
import dev.watermarkpolicy.plan.AgentNeed;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.RequestConfig;
import io.fabric8.kubernetes.client.RequestConfigBuilder;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import java.time.Clock;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the agent's jar in each namespace whose jobs need it. Every replica supplies its own
 * version, because during an upgrade it admits pods before it becomes leader. Only the leader
 * removes unused versions.
 */
public final class AgentConfigMaps implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(AgentConfigMaps.class);
  private static final Duration PERIOD = Duration.ofSeconds(5);

  /**
   * A busy API server can need more than the client's usual 10 s for an object this large, and a
   * retry starts the work over. The server itself gives up on a write after 34 s.
   */
  private static final Duration REQUEST_TIMEOUT = Duration.ofSeconds(40);

  private final KubernetesClient client;
  private final AgentJar jar;
  private final Caches caches;
  private final ControllerMeters meters;
  private final Clock clock;
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(task -> new Thread(task, "agent-jars"));
  private final JarWrites writes;
  private final Set<String> altered = ConcurrentHashMap.newKeySet();
  private final UnusedJarSweeper sweeper;
  private volatile boolean leading;
  private volatile boolean supplied;

  public AgentConfigMaps(
      KubernetesClient client, AgentJar jar, Caches caches, ControllerMeters meters, Clock clock) {
    RequestConfig patient =
        new RequestConfigBuilder(client.getConfiguration().getRequestConfig())
            .withRequestTimeout((int) REQUEST_TIMEOUT.toMillis())
            .build();
    this.client = client.newClient(patient).adapt(KubernetesClient.class);
    this.jar = jar;
    this.caches = caches;
    this.meters = meters;
    this.clock = clock;
    writes = new JarWrites(this::write, clock);
    sweeper = new UnusedJarSweeper(jar, caches, this::delete, clock);
  }

  public void start() {
    var unused = timer.schedule(this::supplyAndSweep, 0, TimeUnit.MILLISECONDS);
  }

  /** Whether each namespace that needed the jar when this replica started has been given it. */
  public boolean hasSupplied() {
    return supplied;
  }

  public Injection injection(String namespace, AgentNeed need) {
    return new Injection(
        need.configMapName(), need.required(), jar.configMapName(), presence(namespace));
  }

  /** Called by the leader for each job that it has planned. */
  public void planned(String namespace, boolean needsAgent) {
    leading = true;
    if (needsAgent) {
      supply(namespace);
    }
  }

  /** Writes the jar for a pod that is being admitted. The write continues after the timeout. */
  public AgentJar.Presence supply(String namespace, Duration timeout) {
    if (presence(namespace) == AgentJar.Presence.PRESENT) {
      return AgentJar.Presence.PRESENT;
    }
    JarWrites.Write write = writes.startOrShare(namespace);
    Result result =
        write
            .outcome()
            .thenApply(JarWrites.Outcome::result)
            .completeOnTimeout(Result.UNSETTLED, timeout.toMillis(), TimeUnit.MILLISECONDS)
            .join();
    if (result == Result.WRITTEN || presence(namespace) == AgentJar.Presence.PRESENT) {
      return AgentJar.Presence.PRESENT;
    }
    return result == Result.UNSETTLED && clock.instant().isBefore(write.awaitedUntil())
        ? AgentJar.Presence.COMING
        : presence(namespace);
  }

  @Override
  public void close() {
    timer.shutdownNow();
    writes.close();
  }

  private AgentJar.Presence presence(String namespace) {
    return caches
        .agentJars
        .first(new ResourceID(jar.configMapName(), namespace))
        .map(cached -> cached.holds(jar) ? AgentJar.Presence.PRESENT : AgentJar.Presence.ALTERED)
        .orElse(
            altered.contains(namespace) ? AgentJar.Presence.ALTERED : AgentJar.Presence.MISSING);
  }

  private void supplyAndSweep() {
    try {
      if (caches.synced()) {
        Set<String> needing = caches.settings.namespacesWithSettings();
        needing.forEach(this::supply);
        supplied = true;
        writes.forgetFinished(it -> presence(it) == AgentJar.Presence.PRESENT);
        if (leading) {
          sweeper.sweep(needing);
        }
      }
    } catch (RuntimeException e) {
      LOG.warn("Could not update the agent's ConfigMaps: {}", e.toString());
    }
    if (!timer.isShutdown()) {
      var unused =
          timer.schedule(
              this::supplyAndSweep, supplied ? PERIOD.toMillis() : 200, TimeUnit.MILLISECONDS);
    }
  }

  /**
   * A failure blocks nothing else: most jobs start without the agent, and their status then says
   * so.
   */
  private void supply(String namespace) {
    if (presence(namespace) != AgentJar.Presence.PRESENT) {
      writes.startOrShare(namespace).outcome().join();
    }
  }

  private Result write(String namespace) {
    try {
      String name = jar.configMapName();
      CachedAgentJar found =
          client.resources(CachedAgentJar.class).inNamespace(namespace).withName(name).get();
      if (found != null && found.holds(jar)) {
        return Result.WRITTEN;
      }
      if (found != null) {
        altered.add(namespace);
        LOG.warn("Replacing the ConfigMap {}/{}, which is not as it was written", namespace, name);
        delete(found);
      }
      meters.wrote("ConfigMap");
      client.configMaps().inNamespace(namespace).resource(configMap()).create();
      altered.remove(namespace);
      return Result.WRITTEN;
    } catch (KubernetesClientException e) {
      WriteFailure failure = WriteFailure.of(e);
      if (failure != WriteFailure.STALE) {
        LOG.warn(
            "Could not put the agent's jar in namespace {}: {}",
            namespace,
            WriteFailure.message(e));
      }
      return failure == WriteFailure.REFUSED ? Result.REFUSED : Result.UNSETTLED;
    }
  }

  private ConfigMap configMap() {
    return new ConfigMapBuilder()
        .withNewMetadata()
        .withName(jar.configMapName())
        .addToLabels(Names.AGENT_JAR_LABEL, "true")
        .addToLabels("app.kubernetes.io/managed-by", Names.FIELD_MANAGER)
        .endMetadata()
        .withImmutable(true)
        .addToBinaryData(AgentJar.FILE, jar.base64())
        .build();
  }

  private void delete(CachedAgentJar cached) {
    meters.wrote("ConfigMap");
    client.resource(cached).delete();
  }
}
