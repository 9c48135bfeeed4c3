package dev.watermarkpolicy.controller.cache;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.databind.JsonNode;
import dev.watermarkpolicy.api.Names;
import dev.watermarkpolicy.job.TaskManager;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Kind;
import io.fabric8.kubernetes.model.annotation.Plural;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A TaskManager pod in the cache. */
@Group("")
@Version("v1")
@Kind("Pod")
@Plural("pods")
final class CachedPod extends CachedResource {
  private static final long serialVersionUID = 1L;

  final String app;

  /** Absent once the pod has ended or is being deleted. */
  final transient @Nullable TaskManager taskManager;

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  CachedPod(JsonNode pod) {
    super(pod);
    JsonNode metadata = pod.path("metadata");
    app = metadata.at("/labels/app").asText();
    boolean gone =
        metadata.hasNonNull("deletionTimestamp")
            || Set.of("Succeeded", "Failed").contains(pod.at("/status/phase").asText());
    taskManager =
        gone
            ? null
            : new TaskManager(
                metadata.path("name").asText(),
                metadata.path("annotations").path(Names.AGENT_ANNOTATION).asText());
  }
}
