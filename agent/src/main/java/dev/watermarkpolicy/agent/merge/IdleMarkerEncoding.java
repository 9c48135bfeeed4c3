package dev.watermarkpolicy.agent.merge;

import dev.watermarkpolicy.agent.support.Time;
import java.util.List;

/**
 * How the agent's messages cross the network: as watermarks just above {@code Long.MIN_VALUE}, in
 * line behind the records. Each of these words holds one field's number and value. The format is
 * shared with other releases of the agent, which ignore the fields that they do not know.
 *
 * <p>A TaskManager without the agent sees no progress in these watermarks. It forwards only rising
 * watermarks, and the body of a message follows its highest word, so it never forwards a message.
 */
public final class IdleMarkerEncoding {
  static final int SENT_AT = 1;
  static final int AGE = 2;
  static final int LEAP_WAIT = 3;
  static final int EXPECTED = 4;
  static final int SILENT = 5;
  static final int LIMIT = 6;
  static final int RUN_ON = 7;
  static final int RUN_ON_TO = 8;
  static final int REASON = 9;
  private static final int MARK = 10;
  static final int HOLD_BACK = 11;
  static final int TOGETHER = 12;
  static final int FEEDBACK_REQUEST = 13;
  static final int UNHELD = 14;
  static final int OPEN = 15;

  static final List<IdleMarker.Reason> REASONS =
      List.of(
          IdleMarker.Reason.SILENT,
          IdleMarker.Reason.NEVER_WAITED_FOR,
          IdleMarker.Reason.FOR_ASSIGNER);

  private static final int VALUE_BITS = 48;

  /** Values span 4,000 years each side of 1970. The extremes stand for MIN_VALUE and MAX_VALUE. */
  private static final long MOST = (1L << (VALUE_BITS - 1)) - 1;

  private IdleMarkerEncoding() {}

  /** A message that gives the receiver the sender's clock, and asks for {@link Feedback}. */
  public static long[] ofClock(Time time) {
    return new long[] {word(OPEN, 0), word(SENT_AT, time.epochMillis()), word(FEEDBACK_REQUEST, 0)};
  }

  public static long[] of(IdleMarker marker, Time time) {
    return new long[] {
      word(HOLD_BACK, marker.holdBackMs),
      word(TOGETHER, marker.togetherMs),
      word(OPEN, 0),
      word(SENT_AT, time.epochMillis()),
      word(AGE, time.monotonicMillis() - marker.asOf),
      word(LEAP_WAIT, marker.leapWaitMs),
      word(EXPECTED, marker.expected),
      word(SILENT, marker.silentMs),
      word(LIMIT, marker.limit),
      word(RUN_ON, marker.runOnMs),
      word(RUN_ON_TO, marker.runOnTo),
      word(REASON, REASONS.indexOf(marker.reason))
    };
  }

  public static long[] of(Announcement announcement) {
    return new long[] {
      word(SILENT, announcement.inactiveMs), word(OPEN, 0), word(UNHELD, announcement.unheld)
    };
  }

  /** A message that ends a batch of records. The receiver answers which of them were late. */
  public static long[] ofMark(long batch) {
    return new long[] {word(OPEN, 0), word(MARK, batch)};
  }

  public static boolean isMark(long watermark) {
    return field(watermark) == MARK;
  }

  public static boolean isFeedbackRequest(long watermark) {
    return field(watermark) == FEEDBACK_REQUEST;
  }

  public static boolean isPartOfMessage(long watermark) {
    long field = field(watermark);
    return field >= SENT_AT && field <= OPEN;
  }

  static int field(long word) {
    return (int) ((word - Long.MIN_VALUE) >>> VALUE_BITS);
  }

  public static long value(long word) {
    long value = (word & ((1L << VALUE_BITS) - 1)) - MOST;
    if (value == MOST) {
      return Long.MAX_VALUE;
    }
    return value == -MOST ? Long.MIN_VALUE : value;
  }

  private static long word(int field, long value) {
    return Long.MIN_VALUE
        + ((long) field << VALUE_BITS)
        + MOST
        + Math.max(-MOST, Math.min(MOST, value));
  }
}
