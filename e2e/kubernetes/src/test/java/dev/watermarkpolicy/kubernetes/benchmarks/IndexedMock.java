package dev.watermarkpolicy.kubernetes.benchmarks;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.watermarkpolicy.kit.MockApiServer;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.client.server.mock.KubernetesCrudDispatcher;
import io.fabric8.mockwebserver.crud.AttributeSet;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The CRUD mock with an index. Its own search of every resource for each write would swamp a large
 * run.
 */
final class IndexedMock extends KubernetesCrudDispatcher {
  private final Map<List<Object>, Map.Entry<AttributeSet, String>> byName =
      new ConcurrentHashMap<>();

  IndexedMock() {
    super(MockApiServer.KINDS);
  }

  /** Stores a resource as it is, status and all, before anything watches. */
  void seed(String collection, ObjectNode resource) {
    resource
        .withObjectProperty("metadata")
        .put("namespace", "default")
        .put("generation", 1)
        .put("creationTimestamp", "2026-01-01T00:00:00Z")
        .put("uid", UUID.randomUUID().toString())
        .put("resourceVersion", String.valueOf(requestResourceVersion()));
    processEvent(collection, getKey(collection), null, null, resource.toString());
  }

  @Override
  public Map.Entry<AttributeSet, String> findResource(AttributeSet attributes) {
    return byName.get(name(attributes));
  }

  @Override
  public void processEvent(
      String path,
      AttributeSet pathAttributes,
      AttributeSet old,
      GenericKubernetesResource resource,
      String state) {
    super.processEvent(path, pathAttributes, old, resource, state);
    AttributeSet stored = attributeExtractor.fromResource(state);
    stored = stored.containsKey("plural") ? stored : AttributeSet.merge(pathAttributes, stored);
    byName.put(name(stored), Map.entry(stored, state));
  }

  private static List<Object> name(AttributeSet attributes) {
    return List.of(attributes.getAttribute("plural"), attributes.getAttribute("name"));
  }
}
