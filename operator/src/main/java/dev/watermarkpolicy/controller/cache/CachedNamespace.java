package dev.watermarkpolicy.controller.cache;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.databind.JsonNode;
import dev.watermarkpolicy.api.Json;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Kind;
import io.fabric8.kubernetes.model.annotation.Plural;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.Map;

/** A Namespace in the cache. */
@Group("")
@Version("v1")
@Kind("Namespace")
@Plural("namespaces")
final class CachedNamespace extends CachedResource {
  private static final long serialVersionUID = 1L;

  final transient Map<String, String> labels;

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  CachedNamespace(JsonNode namespace) {
    super(namespace);
    labels = Map.copyOf(Json.strings(namespace.at("/metadata/labels")));
  }
}
