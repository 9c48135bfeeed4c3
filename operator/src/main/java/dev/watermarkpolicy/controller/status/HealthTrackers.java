package dev.watermarkpolicy.controller.status;

import static java.util.Objects.requireNonNull;

import dev.watermarkpolicy.api.PolicyStatus;
import dev.watermarkpolicy.controller.cache.Caches;
import dev.watermarkpolicy.health.Health;
import dev.watermarkpolicy.health.HealthTracker;
import dev.watermarkpolicy.health.JobTracker;
import dev.watermarkpolicy.job.FlinkDeployment;
import dev.watermarkpolicy.job.Observation;
import dev.watermarkpolicy.policy.Policy;
import dev.watermarkpolicy.sample.Poll;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Each deployment's health under each of its policies. Polls come here and not through the
 * reconcilers, which are woken only when there is news.
 */
public final class HealthTrackers {

  /** For this long, what status holds is taken to be an earlier operator's. */
  private static final Duration TAKEOVER = Duration.ofMinutes(2);

  private final Map<ResourceID, Target> targets = new ConcurrentHashMap<>();
  private final AtomicReference<@Nullable Instant> leadingSince = new AtomicReference<>();
  private final Caches caches;
  private final ControllerMeters meters;
  private final Clock clock;

  public HealthTrackers(Caches caches, ControllerMeters meters, Clock clock) {
    this.caches = caches;
    this.meters = meters;
    this.clock = clock;
  }

  /**
   * Says whose budgets a deployment is held to.
   *
   * @param unasked why its JobManager is not polled, if it is not
   */
  public void follow(ResourceID id, List<Policy> policies, @Nullable String unasked) {
    leadingSince.compareAndSet(null, clock.instant());
    if (policies.isEmpty()) {
      forget(id);
    } else {
      targets.computeIfAbsent(id, Target::new).follow(policies, unasked);
    }
  }

  public void polled(ResourceID id, Poll poll) {
    meters.polled(poll.observation() instanceof Observation.Answered);
    Target tracked = targets.get(id);
    if (tracked != null) {
      tracked.see(poll);
    }
  }

  public void forget(ResourceID id) {
    Target tracked = targets.remove(id);
    if (tracked != null) {
      tracked.follow(List.of(), null);
    }
  }

  public Health of(Policy policy, FlinkDeployment deployment) {
    Target tracked = targets.get(Caches.id(deployment));
    return tracked == null
        ? Health.UNSETTLED
        : tracked.posted.getOrDefault(policy.uid(), Health.UNSETTLED);
  }

  private HealthTracker open(Policy policy, String target) {
    PolicyStatus status =
        caches.policies.get(id(policy)).map(cached -> cached.status).orElse(PolicyStatus.NONE);
    boolean judged =
        status.diagnoses() != null
            || status.condition("Healthy").filter(c -> c.status().equals("True")).isPresent();
    boolean takingOver =
        clock.instant().isBefore(requireNonNull(leadingSince.get()).plus(TAKEOVER));
    if (!judged || !takingOver) {
      return new HealthTracker(policy);
    }
    Health earlier = Health.read(status, target);
    // Advice for an older spec was for other budgets.
    boolean edited = status.observedGeneration() != policy.generation();
    return new HealthTracker(
        policy, edited ? new Health(false, earlier.diagnoses(), List.of()) : earlier);
  }

  private static ResourceID id(Policy policy) {
    return new ResourceID(policy.name(), policy.namespace());
  }

  private final class Target {
    /** By the policy's uid, like the trackers. */
    final Map<String, Health> posted = new ConcurrentHashMap<>();

    private final ResourceID id;
    private final JobTracker jobs = new JobTracker(false);
    private final Map<String, HealthTracker> healthTrackers = new HashMap<>();
    private List<Policy> policies = List.of();
    private @Nullable String unasked;

    Target(ResourceID id) {
      this.id = id;
    }

    synchronized void follow(List<Policy> next, @Nullable String whyUnasked) {
      List<Policy> readable = next.stream().filter(policy -> policy.validated() != null).toList();
      for (Policy former : policies) {
        if (readable.stream().noneMatch(policy -> policy.uid().equals(former.uid()))) {
          healthTrackers.remove(former.uid());
          posted.remove(former.uid());
          meters.forgetTarget(former, id.getName());
        }
      }
      policies = readable;
      unasked = whyUnasked;
      for (Policy policy : policies) {
        HealthTracker tracker =
            healthTrackers.computeIfAbsent(policy.uid(), uid -> open(policy, id.getName()));
        if (unasked != null) {
          tracker.restart();
        }
        post(policy, tracker);
      }
    }

    synchronized void see(Poll poll) {
      if (unasked != null) {
        return;
      }
      JobTracker.Round round = jobs.see(poll);
      for (Policy policy : policies) {
        HealthTracker tracker = requireNonNull(healthTrackers.get(policy.uid()));
        tracker.see(round, policy, requireNonNull(policy.validated()));
        post(policy, tracker);
      }
    }

    private void post(Policy policy, HealthTracker tracker) {
      Health health = unasked == null ? tracker.health() : tracker.health().whileDown(unasked);
      meters.target(
          policy, id.getName(), tracker.lagSeconds(), tracker.lateShare(), health.diagnoses());
      if (!health.equals(posted.put(policy.uid(), health))) {
        caches.policies.propagateEvent(id(policy));
      }
    }
  }
}
