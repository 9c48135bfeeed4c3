package dev.watermarkpolicy.agent.late;

import org.jspecify.annotations.Nullable;

/**
 * The Kafka record that is on its way through a source's task. The source and its assigners share
 * this.
 */
public final class CurrentRecord {
  /**
   * To store each record costs a write barrier. So unless this is set, a record is picked up only
   * once it has been found late.
   */
  boolean tracked;

  @Nullable Object record;

  private @Nullable Object copied;
  private @Nullable LateCopies awaitedBy;
  private long eventTime;
  private long watermark;

  CurrentRecord() {}

  /** Called from the connector's record emitter. */
  public static void emitting(@Nullable Object state, Object record) {
    if (state != null && ((CurrentRecord) state).tracked) {
      ((CurrentRecord) state).record = record;
    }
  }

  /** Called from the connector's record emitter, once the job has had the record. */
  public static void emitted(@Nullable Object state, Object record) {
    if (state != null && ((CurrentRecord) state).awaitedBy != null) {
      ((CurrentRecord) state).handOver(record);
    }
  }

  void track(boolean on) {
    if (tracked && !on) {
      record = null;
    }
    tracked = on;
  }

  /** Has it copied once, however often it is found late. */
  void copyWith(LateCopies copies, long itsTime, long itsWatermark) {
    awaitedBy = copies;
    eventTime = itsTime;
    watermark = itsWatermark;
    if (record != null) {
      handOver(record);
    }
  }

  private void handOver(Object late) {
    LateCopies copies = awaitedBy;
    awaitedBy = null;
    if (copies != null && late != copied) {
      copied = late;
      copies.copy(late, eventTime, watermark);
    }
  }
}
