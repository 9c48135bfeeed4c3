package dev.watermarkpolicy.plan;

/**
 * That a deployment's TaskManagers should start with the agent.
 *
 * @param required the job would lose or corrupt data without it
 */
public record AgentNeed(String configMapName, boolean required) {}
