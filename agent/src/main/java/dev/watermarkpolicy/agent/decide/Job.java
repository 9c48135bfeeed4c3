package dev.watermarkpolicy.agent.decide;

/** One source or assigner as the job was written, and how far the hooks reach it. */
public final class Job {
  /** Whether heartbeats can be kept from the job's deserializer. */
  public enum Heartbeats {
    NOT_KAFKA,
    FILTERABLE,
    HOOK_DOES_NOT_FIT
  }

  final String source;
  final Kind kind;
  final long intervalMs;
  final OwnBound bound;
  final long idleTimeoutMs;
  final Heartbeats heartbeats;
  final boolean hooksFit;

  /** A source of which only the name and kind are known so far. */
  public Job(String source, Kind kind, long intervalMs) {
    this(source, kind, intervalMs, OwnBound.UNKNOWN, Rules.NONE, Heartbeats.NOT_KAFKA, true);
  }

  private Job(
      String source,
      Kind kind,
      long intervalMs,
      OwnBound bound,
      long idleTimeoutMs,
      Heartbeats heartbeats,
      boolean hooksFit) {
    this.source = source;
    this.kind = kind;
    this.intervalMs = intervalMs;
    this.bound = bound;
    this.idleTimeoutMs = idleTimeoutMs;
    this.heartbeats = heartbeats;
    this.hooksFit = hooksFit;
  }

  public Job withKind(Kind kind) {
    return new Job(source, kind, intervalMs, bound, idleTimeoutMs, heartbeats, hooksFit);
  }

  public Job withBound(OwnBound bound) {
    return new Job(source, kind, intervalMs, bound, idleTimeoutMs, heartbeats, hooksFit);
  }

  public Job withIdleTimeout(long idleTimeoutMs) {
    return new Job(source, kind, intervalMs, bound, idleTimeoutMs, heartbeats, hooksFit);
  }

  public Job withHeartbeats(Heartbeats heartbeats) {
    return new Job(source, kind, intervalMs, bound, idleTimeoutMs, heartbeats, hooksFit);
  }

  public Job withHooksThatDoNotFit() {
    return new Job(source, kind, intervalMs, bound, idleTimeoutMs, heartbeats, false);
  }

  /** Whether any setting could change this source's watermarks. */
  public boolean isGovernable() {
    return kind.makesWatermarks() && hooksFit && intervalMs > 0;
  }
}
