package dev.watermarkpolicy.admission;

import java.util.Optional;

/**
 * Says which jobs get the agent. A pod's creation waits for the answer, so it comes from memory.
 */
@FunctionalInterface
public interface AgentNeeds {
  Optional<Need> of(String namespace, String deploymentName);
}
