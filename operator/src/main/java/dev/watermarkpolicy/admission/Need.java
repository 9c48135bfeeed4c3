package dev.watermarkpolicy.admission;

/**
 * A job's need for the agent.
 *
 * @param configMapName the ConfigMap that holds the job's settings
 * @param required whether the job would lose or corrupt data without the agent
 */
public record Need(String configMapName, boolean required) {}
