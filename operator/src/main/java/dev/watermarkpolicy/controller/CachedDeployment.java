package dev.watermarkpolicy.controller;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.databind.JsonNode;
import dev.watermarkpolicy.job.Deployment;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Kind;
import io.fabric8.kubernetes.model.annotation.Plural;
import io.fabric8.kubernetes.model.annotation.Version;
import org.apache.flink.kubernetes.operator.api.CrdConstants;

/** A FlinkDeployment in the cache. */
@Group(CrdConstants.API_GROUP)
@Version(CrdConstants.API_VERSION)
@Kind(Deployment.KIND)
@Plural("flinkdeployments")
final class CachedDeployment extends Cached {
  private static final long serialVersionUID = 1L;

  final transient Deployment deployment;

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  CachedDeployment(JsonNode resource) {
    super(resource);
    deployment = Deployment.read(resource);
  }
}
