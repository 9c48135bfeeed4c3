package dev.watermarkpolicy.controller.cache;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Kind;
import io.fabric8.kubernetes.model.annotation.Plural;
import io.fabric8.kubernetes.model.annotation.Version;
import org.apache.flink.kubernetes.operator.api.CrdConstants;

/** A FlinkSessionJob in the cache. */
@Group(CrdConstants.API_GROUP)
@Version(CrdConstants.API_VERSION)
@Kind(CrdConstants.KIND_SESSION_JOB)
@Plural("flinksessionjobs")
public final class CachedSessionJob extends CachedTarget {
  private static final long serialVersionUID = 1L;

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public CachedSessionJob(JsonNode resource) {
    super(resource);
  }
}
