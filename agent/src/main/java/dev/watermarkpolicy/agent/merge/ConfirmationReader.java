package dev.watermarkpolicy.agent.merge;

import dev.watermarkpolicy.agent.support.Time;
import org.jspecify.annotations.Nullable;

/**
 * Reads the {@link ConfirmationEncoding} messages of one channel, and puts their times on this
 * JVM's clock.
 */
public final class ConfirmationReader {
  /** The sender's clock is judged by at least this many of its latest messages. */
  private static final int MESSAGES_PER_ESTIMATE = 300;

  private final Time time;
  private final long[] fields = new long[ConfirmationEncoding.REASON + 1];
  private int nextField;
  private int messages;
  private long aheadMs;
  private long aheadBeforeMs;
  private long sentAt;

  public ConfirmationReader(Time time) {
    this.time = time;
  }

  /** Gives the confirmation that this word completes, if it does. */
  public @Nullable Confirmation read(long word) {
    int field = ConfirmationEncoding.field(word);
    if (field == ConfirmationEncoding.OPEN || field != nextField) {
      nextField = field == ConfirmationEncoding.OPEN ? ConfirmationEncoding.SENT_AT : 0;
      return null;
    }
    fields[field] = ConfirmationEncoding.value(word);
    nextField = field == ConfirmationEncoding.REASON ? 0 : field + 1;
    if (field == ConfirmationEncoding.SENT_AT) {
      sentAt = time.monotonicMillis() - transitMillis(fields[field]);
    }
    return field != ConfirmationEncoding.REASON
        ? null
        : new Confirmation(
            ConfirmationEncoding.REASONS.get((int) fields[ConfirmationEncoding.REASON]),
            sentAt - fields[ConfirmationEncoding.AGE],
            fields[ConfirmationEncoding.LEAP_WAIT],
            fields[ConfirmationEncoding.EXPECTED],
            fields[ConfirmationEncoding.SILENT],
            fields[ConfirmationEncoding.LIMIT],
            fields[ConfirmationEncoding.RUN_ON],
            fields[ConfirmationEncoding.RUN_ON_TO]);
  }

  /**
   * A message that arrives before it was sent shows that the sender's clock is ahead. One that is
   * behind looks like a slow channel and is taken for one, which delays but loses nothing.
   */
  private long transitMillis(long sendersClock) {
    if (++messages % MESSAGES_PER_ESTIMATE == 0) {
      aheadBeforeMs = aheadMs;
      aheadMs = 0;
    }
    long apparent = time.epochMillis() - sendersClock;
    aheadMs = Math.max(aheadMs, -apparent);
    return apparent + Math.max(aheadMs, aheadBeforeMs);
  }
}
