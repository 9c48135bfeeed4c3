package dev.watermarkpolicy.agent.merge;

import static dev.watermarkpolicy.agent.merge.IdleMarkerEncoding.AGE;
import static dev.watermarkpolicy.agent.merge.IdleMarkerEncoding.EXPECTED;
import static dev.watermarkpolicy.agent.merge.IdleMarkerEncoding.FEEDBACK_REQUEST;
import static dev.watermarkpolicy.agent.merge.IdleMarkerEncoding.HOLD_BACK;
import static dev.watermarkpolicy.agent.merge.IdleMarkerEncoding.LEAP_WAIT;
import static dev.watermarkpolicy.agent.merge.IdleMarkerEncoding.LIMIT;
import static dev.watermarkpolicy.agent.merge.IdleMarkerEncoding.OPEN;
import static dev.watermarkpolicy.agent.merge.IdleMarkerEncoding.REASON;
import static dev.watermarkpolicy.agent.merge.IdleMarkerEncoding.REASONS;
import static dev.watermarkpolicy.agent.merge.IdleMarkerEncoding.RUN_ON;
import static dev.watermarkpolicy.agent.merge.IdleMarkerEncoding.RUN_ON_TO;
import static dev.watermarkpolicy.agent.merge.IdleMarkerEncoding.SENT_AT;
import static dev.watermarkpolicy.agent.merge.IdleMarkerEncoding.SILENT;
import static dev.watermarkpolicy.agent.merge.IdleMarkerEncoding.TOGETHER;
import static dev.watermarkpolicy.agent.merge.IdleMarkerEncoding.UNHELD;

import dev.watermarkpolicy.agent.support.Time;

/** Reads the messages of one channel, and converts their times to this JVM's clock. */
public final class IdleMarkerReader {
  /** The sender's clock is estimated from at least this many of its latest messages. */
  private static final int MESSAGES_PER_ESTIMATE = 300;

  private static final int NO_FIELD = 0;

  /** What a word completes. */
  public enum Message {
    NONE,
    CLOCK,
    FEEDBACK_REQUEST,
    MARKER,
    ANNOUNCEMENT
  }

  private final Time time;
  private final long[] fields = new long[OPEN + 1];
  private int nextField = NO_FIELD;
  private int messages;
  private long aheadMs;
  private long aheadBeforeMs;
  private long sentAt;
  private long transitMs;

  public IdleMarkerReader(Time time) {
    this.time = time;
  }

  public Message read(long word) {
    int field = IdleMarkerEncoding.field(word);
    int expected = nextField;
    fields[field] = IdleMarkerEncoding.value(word);
    if (field != expected) {
      nextField = field == OPEN ? SENT_AT : NO_FIELD;
      if (field == UNHELD && expected == SENT_AT) {
        return Message.ANNOUNCEMENT;
      }
      return field == FEEDBACK_REQUEST && expected == AGE ? Message.FEEDBACK_REQUEST : Message.NONE;
    }
    nextField = field == REASON ? NO_FIELD : field + 1;
    if (field == SENT_AT) {
      transitMs = millisSince(fields[field]);
      sentAt = time.monotonicMillis() - transitMs;
      return Message.CLOCK;
    }
    return field == REASON ? Message.MARKER : Message.NONE;
  }

  /** The announcement that the last word completed. */
  public Announcement announcement() {
    return new Announcement(fields[UNHELD], fields[SILENT]);
  }

  /** How long the last message with the sender's clock took to arrive. */
  public long transitMillis() {
    return transitMs;
  }

  /** The marker that the last word completed. */
  public IdleMarker marker() {
    IdleMarker marker = new IdleMarker(REASONS.get((int) fields[REASON]));
    marker.asOf = sentAt - fields[AGE];
    marker.holdBackMs = fields[HOLD_BACK];
    marker.leapWaitMs = fields[LEAP_WAIT];
    marker.togetherMs = fields[TOGETHER];
    marker.silentMs = fields[SILENT];
    marker.expected = fields[EXPECTED];
    marker.limit = fields[LIMIT];
    marker.runOnMs = fields[RUN_ON];
    marker.runOnTo = fields[RUN_ON_TO];
    return marker;
  }

  /**
   * A message that seems to arrive before it was sent shows that the sender's clock is ahead. A
   * clock that is behind looks like a slow channel and is treated as one, which only adds delay.
   */
  private long millisSince(long sendersClock) {
    if (++messages % MESSAGES_PER_ESTIMATE == 0) {
      aheadBeforeMs = aheadMs;
      aheadMs = 0;
    }
    long apparent = time.epochMillis() - sendersClock;
    aheadMs = Math.max(aheadMs, -apparent);
    return apparent + Math.max(aheadMs, aheadBeforeMs);
  }
}
