package dev.watermarkpolicy.agent.reader;

import static dev.watermarkpolicy.agent.watermark.Backlog.FIRST_RECORD_MS;

import dev.watermarkpolicy.agent.support.Time;
import dev.watermarkpolicy.protocol.LatencyBudget;
import dev.watermarkpolicy.protocol.UnreadSign;
import org.jspecify.annotations.Nullable;

/** Decides whether a reader that waits for input has more to read all the same. */
final class UnreadRule {
  /** A split that is asked for is nearly always finite. This limit is for those that are not. */
  static final long STALLED_SPLIT_MS = LatencyBudget.LONGEST_OUTAGE_MS;

  private final ReaderState reader;
  private final SourceProgress source;
  private final Time time;
  private long records;
  private long assignments;
  private boolean awaitsFirstRecord = true;
  private long lastActivityAt;

  UnreadRule(ReaderState reader, SourceProgress source, Time time) {
    this.reader = reader;
    this.source = source;
    this.time = time;
    lastActivityAt = time.monotonicMillis();
  }

  /** Null if nothing suggests that records are unread. */
  @Nullable UnreadSign check() {
    long inactiveMs = followActivity();
    ReaderState.CdcSplit cdc = reader.cdcSplit();
    if (cdc == ReaderState.CdcSplit.CHANGE_LOG) {
      source.readsChangeLog = true;
    }
    if (cdc == ReaderState.CdcSplit.SNAPSHOT_CHUNK
        || (reader.getsChangeLogAfterSnapshot() && !source.readsChangeLog)) {
      return UnreadSign.SNAPSHOT;
    }
    if (reader.isProcessingBacklog()) {
      return UnreadSign.BACKLOG;
    }
    boolean hasSplits = reader.hasSplits();
    if (hasSplits
        && reader.asksForSplits()
        && cdc == ReaderState.CdcSplit.NONE
        && inactiveMs < STALLED_SPLIT_MS) {
      return UnreadSign.SPLIT;
    }
    if (awaitsFirstRecord && (hasSplits || !source.hasRead) && inactiveMs < FIRST_RECORD_MS) {
      return UnreadSign.FIRST_RECORD;
    }
    return reader.pendingRecords() > 0 ? UnreadSign.PENDING_RECORDS : null;
  }

  /** Returns the time since the start, the last split or the last record, whichever is latest. */
  private long followActivity() {
    long now = time.monotonicMillis();
    if (reader.assignments() != assignments) {
      assignments = reader.assignments();
      awaitsFirstRecord = true;
      lastActivityAt = now;
    }
    if (reader.recordsEmitted() != records) {
      records = reader.recordsEmitted();
      source.hasRead = true;
      awaitsFirstRecord = false;
      lastActivityAt = now;
    }
    return now - lastActivityAt;
  }
}
