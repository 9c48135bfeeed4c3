package dev.watermarkpolicy.controller.cache;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ListOptionsBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.HttpURLConnection;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Tells a cache that can't fill because its CRD is not installed from one that has yet to. */
final class MissingCrds {
  private static final Duration BELIEVED_FOR = Duration.ofSeconds(2);

  private final KubernetesClient client;
  private final Set<String> namespaces;
  private final Clock clock;
  private final Map<Class<?>, Instant> foundMissing = new ConcurrentHashMap<>();

  MissingCrds(KubernetesClient client, Set<String> namespaces, Clock clock) {
    this.client = client;
    this.namespaces = namespaces;
    this.clock = clock;
  }

  <T extends HasMetadata> boolean lacks(Class<T> type) {
    if (clock
        .instant()
        .isBefore(foundMissing.getOrDefault(type, Instant.EPOCH).plus(BELIEVED_FOR))) {
      return true;
    }
    var all = client.resources(type);
    try {
      (namespaces.isEmpty() ? all.inAnyNamespace() : all.inNamespace(namespaces.iterator().next()))
          .list(new ListOptionsBuilder().withLimit(1L).build());
      return false;
    } catch (KubernetesClientException e) {
      boolean missing = e.getCode() == HttpURLConnection.HTTP_NOT_FOUND;
      if (missing) {
        foundMissing.put(type, clock.instant());
      }
      return missing;
    }
  }
}
