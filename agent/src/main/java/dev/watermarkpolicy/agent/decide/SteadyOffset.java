package dev.watermarkpolicy.agent.decide;

import java.time.Duration;

/**
 * How far ahead of the clock a source's timestamps run as a rule, as zone-less ones do. It is
 * learned from an unbroken run of records that are all too far ahead: one record in range ends the
 * run. The subtasks of a source in one JVM share it, so that one bad partition is outvoted.
 */
public final class SteadyOffset {
  /** The distance between the westernmost and the easternmost time zone. */
  private static final long WIDEST_ZONE_GAP_MS = Duration.ofHours(26).toMillis();

  private static final long UNOPPOSED_WAIT_MS = 2000;
  private static final long UNOPPOSED_FAR_RUN_MS = 10_000;
  private static final long JUMP_RUN_MS = 60_000;

  private final long[] latestLeads = new long[3];
  private long offset;
  private boolean everInRange;
  private long runLength;
  private long runStart;
  private long runEnd;
  private boolean runIsGradual;

  synchronized void sawInRange() {
    everInRange = true;
    runLength = 0;
  }

  /** Gradual means reached in small steps from records in range, as a replay reaches it. */
  synchronized void sawAhead(long lead, boolean gradual, long now) {
    if (runLength == 0) {
      runStart = now;
      runIsGradual = false;
    }
    latestLeads[(int) (runLength++ % latestLeads.length)] = lead;
    runEnd = now;
    runIsGradual |= gradual;
  }

  /** The offset, after taking up the current run if it has lasted. */
  synchronized long settle(long now) {
    if (runLength >= latestLeads.length) {
      long low = Math.min(latestLeads[0], latestLeads[1]);
      long high = Math.max(latestLeads[0], latestLeads[1]);
      long median = Math.max(low, Math.min(high, latestLeads[2]));
      if (hasLasted(median, now)) {
        offset = Math.max(offset, median);
        sawInRange();
      }
    }
    return offset;
  }

  private boolean hasLasted(long lead, long now) {
    boolean likeAZone = lead <= WIDEST_ZONE_GAP_MS;
    if (runIsGradual || (likeAZone && !everInRange)) {
      return now - runStart >= UNOPPOSED_WAIT_MS;
    }
    if (!everInRange) {
      return runEnd - runStart >= UNOPPOSED_FAR_RUN_MS;
    }
    // Daylight saving time moves a sound source by an hour. Nothing moves one by days.
    return likeAZone && runEnd - runStart >= JUMP_RUN_MS;
  }
}
