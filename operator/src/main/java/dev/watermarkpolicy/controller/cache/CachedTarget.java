package dev.watermarkpolicy.controller.cache;

import com.fasterxml.jackson.databind.JsonNode;
import dev.watermarkpolicy.job.FlinkDeployment;
import io.fabric8.kubernetes.api.model.Namespaced;

/** A resource that a policy can target, in the cache. */
public abstract class CachedTarget extends CachedResource implements Namespaced {
  private static final long serialVersionUID = 1L;

  public final transient FlinkDeployment deployment;

  CachedTarget(JsonNode resource) {
    super(resource);
    deployment = FlinkDeployment.read(resource);
  }
}
