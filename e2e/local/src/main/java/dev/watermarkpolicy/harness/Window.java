package dev.watermarkpolicy.harness;

/** One result of a job. All times are epoch milliseconds. */
public record Window(long end, long count, long firedAt) {
  /** The end of the window that holds this event time. */
  public static long endOf(long eventTime) {
    long size = Scenario.WINDOW.toMillis();
    return Math.floorDiv(eventTime, size) * size + size;
  }

  /** How long the window waited after its end, for events that carry the clock's time. */
  public long delayMillis() {
    return firedAt - end;
  }
}
