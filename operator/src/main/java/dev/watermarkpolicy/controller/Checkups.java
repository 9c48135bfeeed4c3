package dev.watermarkpolicy.controller;

import static java.util.Objects.requireNonNull;

import dev.watermarkpolicy.api.PolicyStatus;
import dev.watermarkpolicy.health.Checkup;
import dev.watermarkpolicy.health.Health;
import dev.watermarkpolicy.health.Watch;
import dev.watermarkpolicy.job.Deployment;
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
final class Checkups {

  /** For this long, what status holds is taken to be an earlier operator's. */
  private static final Duration TAKEOVER = Duration.ofMinutes(2);

  private final Map<ResourceID, Patient> patients = new ConcurrentHashMap<>();
  private final AtomicReference<@Nullable Instant> leadingSince = new AtomicReference<>();
  private final Inventory inventory;
  private final Meters meters;
  private final Clock clock;

  Checkups(Inventory inventory, Meters meters, Clock clock) {
    this.inventory = inventory;
    this.meters = meters;
    this.clock = clock;
  }

  /**
   * Says whose budgets a deployment is held to.
   *
   * @param unasked why its JobManager is not polled, if it is not
   */
  void follow(ResourceID id, List<Policy> policies, @Nullable String unasked) {
    leadingSince.compareAndSet(null, clock.instant());
    if (policies.isEmpty()) {
      forget(id);
    } else {
      patients.computeIfAbsent(id, Patient::new).follow(policies, unasked);
    }
  }

  void polled(ResourceID id, Poll poll) {
    meters.polled(poll.observation() instanceof Observation.Answered);
    Patient patient = patients.get(id);
    if (patient != null) {
      patient.see(poll);
    }
  }

  void forget(ResourceID id) {
    Patient patient = patients.remove(id);
    if (patient != null) {
      patient.follow(List.of(), null);
    }
  }

  Health of(Policy policy, Deployment deployment) {
    Patient patient = patients.get(Inventory.id(deployment));
    return patient == null
        ? Health.UNSETTLED
        : patient.posted.getOrDefault(policy.uid(), Health.UNSETTLED);
  }

  private Checkup open(Policy policy, String target) {
    PolicyStatus status =
        inventory.policies.get(id(policy)).map(cached -> cached.status).orElse(PolicyStatus.NONE);
    boolean judged =
        status.diagnoses() != null
            || status.condition("Healthy").filter(c -> c.status().equals("True")).isPresent();
    boolean takingOver =
        clock.instant().isBefore(requireNonNull(leadingSince.get()).plus(TAKEOVER));
    if (!judged || !takingOver) {
      return new Checkup(policy);
    }
    Health earlier = Health.read(status, target);
    // Advice for an older spec was for other budgets.
    boolean edited = status.observedGeneration() != policy.generation();
    return new Checkup(
        policy, edited ? new Health(false, earlier.diagnoses(), List.of()) : earlier);
  }

  private static ResourceID id(Policy policy) {
    return new ResourceID(policy.name(), policy.namespace());
  }

  private final class Patient {
    /** By the policy's uid, like the checkups. */
    final Map<String, Health> posted = new ConcurrentHashMap<>();

    private final ResourceID id;
    private final Watch watch = new Watch(false);
    private final Map<String, Checkup> checkups = new HashMap<>();
    private List<Policy> policies = List.of();
    private @Nullable String unasked;

    Patient(ResourceID id) {
      this.id = id;
    }

    synchronized void follow(List<Policy> next, @Nullable String whyUnasked) {
      List<Policy> readable = next.stream().filter(policy -> policy.terms() != null).toList();
      for (Policy former : policies) {
        if (readable.stream().noneMatch(policy -> policy.uid().equals(former.uid()))) {
          checkups.remove(former.uid());
          posted.remove(former.uid());
          meters.forgetTarget(former, id.getName());
        }
      }
      policies = readable;
      unasked = whyUnasked;
      for (Policy policy : policies) {
        Checkup checkup = checkups.computeIfAbsent(policy.uid(), uid -> open(policy, id.getName()));
        if (unasked != null) {
          checkup.restart();
        }
        post(policy, checkup);
      }
    }

    synchronized void see(Poll poll) {
      if (unasked != null) {
        return;
      }
      Watch.Round round = watch.see(poll);
      for (Policy policy : policies) {
        Checkup checkup = requireNonNull(checkups.get(policy.uid()));
        checkup.see(round, policy, requireNonNull(policy.terms()));
        post(policy, checkup);
      }
    }

    private void post(Policy policy, Checkup checkup) {
      Health health = unasked == null ? checkup.health() : checkup.health().whileDown(unasked);
      meters.target(
          policy, id.getName(), checkup.lagSeconds(), checkup.lateShare(), health.diagnoses());
      if (!health.equals(posted.put(policy.uid(), health))) {
        inventory.policies.propagateEvent(id(policy));
      }
    }
  }
}
