package dev.watermarkpolicy.controller;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.util.Set;

/** What the two reconcilers share. */
record Parts(
    Inventory inventory,
    Outcomes outcomes,
    Writer writer,
    Events events,
    Meters meters,
    Checkups checkups,
    Clock clock) {
  static Parts of(
      KubernetesClient client, Set<String> namespaces, MeterRegistry registry, Clock clock) {
    Inventory inventory = new Inventory(client, namespaces, clock);
    Outcomes outcomes = new Outcomes(inventory.policies::propagateEvent);
    Meters meters = new Meters(registry, outcomes);
    return new Parts(
        inventory,
        outcomes,
        new Writer(client, meters),
        new Events(client, clock, meters),
        meters,
        new Checkups(inventory, meters, clock),
        clock);
  }
}
