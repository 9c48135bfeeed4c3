package dev.watermarkpolicy.protocol;

import java.time.Duration;

/** The watermarks that mean something other than a time. */
public final class Watermarks {
  /** A thousand years short of the end of time, which leaves room for any bound. */
  private static final long FINISHED = Long.MAX_VALUE - Duration.ofDays(365_000).toMillis();

  private Watermarks() {}

  /** Whether it is the end of time, which a job may have lowered by its bound. */
  public static boolean isFinished(long watermark) {
    return watermark >= FINISHED;
  }
}
