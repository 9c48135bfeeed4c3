package dev.watermarkpolicy.controller.cache;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** A cache of resources that are each found by one name, over all the watched namespaces. */
public final class RelatedCache<T extends HasMetadata> implements AutoCloseable {
  public static final long PAGE = 200;

  private static final String INDEX = "deployment";

  private final List<SharedIndexInformer<T>> informers = new ArrayList<>();
  private final Function<T, String> deploymentName;

  /** Watches what the selector matches in these namespaces, or in all if there are none. */
  public RelatedCache(
      KubernetesClient client,
      Class<T> type,
      String selector,
      Set<String> namespaces,
      Function<T, String> deploymentName) {
    this(client, type, selector, namespaces, deploymentName, PAGE);
  }

  RelatedCache(
      KubernetesClient client,
      Class<T> type,
      String selector,
      Set<String> namespaces,
      Function<T, String> deploymentName,
      long page) {
    this.deploymentName = deploymentName;
    var all = client.resources(type);
    if (namespaces.isEmpty()) {
      informers.add(
          all.inAnyNamespace().withLabelSelector(selector).withLimit(page).runnableInformer(0));
    }
    namespaces.forEach(
        namespace ->
            informers.add(
                all.inNamespace(namespace)
                    .withLabelSelector(selector)
                    .withLimit(page)
                    .runnableInformer(0)));
    for (SharedIndexInformer<T> informer : informers) {
      informer.addIndexers(Map.of(INDEX, resource -> List.of(Caches.key(owner(resource)))));
      informer.exceptionHandler((started, failure) -> true);
    }
  }

  public void start(Consumer<ResourceID> changed) {
    for (SharedIndexInformer<T> informer : informers) {
      informer
          .addEventHandler(
              new ResourceEventHandler<T>() {
                @Override
                public void onAdd(T resource) {
                  changed.accept(owner(resource));
                }

                @Override
                public void onUpdate(T before, T after) {
                  Stream.of(owner(before), owner(after)).distinct().forEach(changed);
                }

                @Override
                public void onDelete(T resource, boolean finalStateUnknown) {
                  changed.accept(owner(resource));
                }
              })
          .start();
    }
  }

  public boolean synced() {
    return informers.stream().allMatch(SharedIndexInformer::hasSynced);
  }

  public Stream<T> of(ResourceID deployment) {
    return informers.stream()
        .flatMap(informer -> informer.getIndexer().byIndex(INDEX, Caches.key(deployment)).stream());
  }

  public Stream<T> all() {
    return informers.stream().flatMap(informer -> informer.getStore().list().stream());
  }

  @Override
  public void close() {
    informers.forEach(SharedIndexInformer::stop);
  }

  private ResourceID owner(T resource) {
    return new ResourceID(deploymentName.apply(resource), resource.getMetadata().getNamespace());
  }
}
