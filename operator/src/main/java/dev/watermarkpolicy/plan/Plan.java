package dev.watermarkpolicy.plan;

import dev.watermarkpolicy.api.Names;
import dev.watermarkpolicy.job.Mirror;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What to do about one deployment, in order: edit it, tell of it, then mirror it.
 *
 * @param mirror what its mirror should hold; absent if it has none and needs none
 * @param outcomes by the name of each policy that asks for it
 */
public record Plan(
    Edit edit, List<Notice> notices, @Nullable Mirror mirror, Map<String, Outcome> outcomes) {

  /** Whether a TaskManager that starts now should get the agent. */
  public Optional<AgentNeed> agentNeed() {
    return mirror == null || mirror.file().isEmpty()
        ? Optional.empty()
        : Optional.of(
            new AgentNeed(Names.mirrorName(edit.deployment().name()), mirror.agentRequired()));
  }
}
