package dev.watermarkpolicy.controller;

import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * A reconciler that runs only on full caches: from half of them, every policy would look deleted.
 */
abstract class SyncedReconciler<T extends Cached> implements Reconciler<T> {
  static final Optional<Duration> DONE = Optional.empty();
  static final Optional<Duration> AGAIN = Optional.of(Duration.ofSeconds(2));

  final Inventory inventory;

  private final Primary<T> primary;
  private final Meters meters;

  SyncedReconciler(Inventory inventory, Primary<T> primary, Meters meters) {
    this.inventory = inventory;
    this.primary = primary;
    this.meters = meters;
  }

  /** Reconciles one resource, and says when to look again if nothing happens before. */
  abstract Optional<Duration> reconcile(ResourceID id, T resource);

  @Override
  public final UpdateControl<T> reconcile(T queued, Context<T> context) {
    long start = System.nanoTime();
    ResourceID id = ResourceID.fromResource(queued);
    Optional<Duration> again;
    try {
      // The resource may have changed while it waited in the queue.
      again =
          inventory
              .whileSynced(() -> primary.get(id).flatMap(resource -> reconcile(id, resource)))
              .orElse(AGAIN);
    } catch (KubernetesClientException e) {
      if (!Writer.overtaken(e)) {
        meters.failed(queued.getKind());
        throw e;
      }
      again = AGAIN;
    } finally {
      meters.reconciled(queued.getKind(), System.nanoTime() - start);
    }
    UpdateControl<T> control = UpdateControl.noUpdate();
    return again.map(control::rescheduleAfter).orElse(control);
  }

  @Override
  public final List<EventSource<?, T>> prepareEventSources(EventSourceContext<T> context) {
    return List.of(primary.attach(context));
  }
}
