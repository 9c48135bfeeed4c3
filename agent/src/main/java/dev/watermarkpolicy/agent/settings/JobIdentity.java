package dev.watermarkpolicy.agent.settings;

/**
 * Which job a task belongs to, since the jobs of a session cluster can have settings of their own.
 */
public final class JobIdentity {
  public static final JobIdentity UNKNOWN = new JobIdentity("", "");

  private static final ThreadLocal<JobIdentity> OF_TASK = ThreadLocal.withInitial(() -> UNKNOWN);

  final String id;

  /** The name of its FlinkSessionJob, or empty if it was submitted without that mark. */
  final String name;

  public JobIdentity(String id, String name) {
    this.id = id;
    this.name = name;
  }

  /** For code in the connector, which is not told its job. */
  public static JobIdentity ofThisTask() {
    return OF_TASK.get();
  }

  public void bindToThisTask() {
    OF_TASK.set(this);
  }

  public AgentSettings settings() {
    return LiveSettings.get().of(this);
  }
}
