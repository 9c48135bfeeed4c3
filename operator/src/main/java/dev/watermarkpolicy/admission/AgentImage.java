package dev.watermarkpolicy.admission;

import java.util.List;

/**
 * The image that the agent is copied from. Only the installer chooses it.
 *
 * @param pullSecrets names of Secrets in each job's own namespace
 */
public record AgentImage(String reference, PullPolicy pullPolicy, List<String> pullSecrets) {
  /** Spelt as Kubernetes spells them. */
  public enum PullPolicy {
    Always,
    IfNotPresent,
    Never
  }

  public AgentImage {
    pullSecrets = pullSecrets.stream().distinct().toList();
  }
}
