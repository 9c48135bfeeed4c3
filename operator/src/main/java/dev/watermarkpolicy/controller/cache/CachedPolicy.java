package dev.watermarkpolicy.controller.cache;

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
public final class CachedPolicy extends CachedResource {
  private static final long serialVersionUID = 1L;

  public final transient Policy policy;
  public final transient PolicyStatus status;

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public CachedPolicy(JsonNode resource) {
    super(resource);
    policy = Policy.read(resource);
    status = Json.bind(resource.path("status"), PolicyStatus.class).orElse(PolicyStatus.NONE);
  }
}
