package dev.watermarkpolicy.controller.context;

import dev.watermarkpolicy.controller.cache.Caches;
import dev.watermarkpolicy.controller.status.ControllerMeters;
import dev.watermarkpolicy.controller.status.HealthTrackers;
import dev.watermarkpolicy.controller.status.Outcomes;
import dev.watermarkpolicy.controller.write.EventWriter;
import dev.watermarkpolicy.controller.write.ResourceWriter;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.util.Set;

/** What the two reconcilers share. */
public record ControllerContext(
    Caches caches,
    Outcomes outcomes,
    ResourceWriter writer,
    EventWriter events,
    ControllerMeters meters,
    HealthTrackers healthTrackers,
    Clock clock) {
  public static ControllerContext of(
      KubernetesClient client, Set<String> namespaces, MeterRegistry registry, Clock clock) {
    Caches caches = new Caches(client, namespaces, clock);
    Outcomes outcomes = new Outcomes(caches.policies::propagateEvent);
    ControllerMeters meters = new ControllerMeters(registry, outcomes);
    return new ControllerContext(
        caches,
        outcomes,
        new ResourceWriter(client, meters),
        new EventWriter(client, clock, meters),
        meters,
        new HealthTrackers(caches, meters, clock),
        clock);
  }
}
