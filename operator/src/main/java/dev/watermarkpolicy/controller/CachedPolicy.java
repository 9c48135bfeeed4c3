package dev.watermarkpolicy.controller;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.databind.JsonNode;
import dev.watermarkpolicy.api.Json;
import dev.watermarkpolicy.api.Names;
import dev.watermarkpolicy.api.PolicyStatus;
import dev.watermarkpolicy.policy.Policy;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Kind;
import io.fabric8.kubernetes.model.annotation.Plural;
import io.fabric8.kubernetes.model.annotation.Version;

/** A WatermarkPolicy in the cache. */
@Group(Names.GROUP)
@Version(Names.VERSION)
@Kind(Names.KIND)
@Plural(Names.PLURAL)
final class CachedPolicy extends Cached {
  private static final long serialVersionUID = 1L;

  final transient Policy policy;
  final transient PolicyStatus status;

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  CachedPolicy(JsonNode resource) {
    super(resource);
    policy = Policy.read(resource);
    status = Json.bind(resource.path("status"), PolicyStatus.class).orElse(PolicyStatus.NONE);
  }
}
