package dev.watermarkpolicy.agent.decide;

import static java.lang.Long.MIN_VALUE;

/** The event time that one split has reached. Only the task's thread writes to it. */
public final class Split {
  /** The id of the subtask's own output, which takes the records that belong to no split. */
  public static final String MAIN = "";

  final String id;
  final Silence silence = new Silence();
  private final Horizon horizon;
  private final Traffic traffic;

  /** A record that yields this or less is behind the watermark of the last decision. */
  long lateUpTo = MIN_VALUE;

  /** A copy of the horizon's limit, or less, kept at hand for each record. */
  private long limit = MIN_VALUE;

  private long newest = MIN_VALUE;
  private long inRange;
  private long inRangeCounted;
  private boolean heardOtherwise;
  private boolean heardBefore;
  private long newestAhead = MIN_VALUE;
  private long latestAhead = MIN_VALUE;
  private long reachedGradually = MIN_VALUE;
  private long heartbeat = MIN_VALUE;
  private long generated = MIN_VALUE;

  Split(String id, Horizon horizon, Traffic traffic) {
    this.traffic = traffic;
    this.id = id;
    this.horizon = horizon;
  }

  /**
   * Notes a record's timestamp, or in SQL its watermark expression, and tells whether it may move
   * the watermark. This runs for every record.
   */
  public boolean record(long yielded) {
    if (yielded > limit && isBeyondHorizon(yielded)) {
      return recordAhead(yielded);
    }
    if (yielded > newest) {
      newest = yielded;
    } else if (yielded == MIN_VALUE) {
      // It has no event time.
      heardOtherwise = true;
      return true;
    } else if (yielded < newest) {
      traffic.disorder.add(newest - yielded);
    }
    inRange++;
    if (yielded <= lateUpTo) {
      traffic.late++;
    }
    return true;
  }

  private boolean isBeyondHorizon(long yielded) {
    boolean beyond = horizon.isBeyond(yielded);
    limit = horizon.limit;
    return beyond;
  }

  /** The horizon may have come nearer, so the next record looks at it again. */
  void forgetHorizon() {
    limit = MIN_VALUE;
  }

  private boolean recordAhead(long yielded) {
    vouchForClock();
    boolean gradual = horizon.isSmallStep(Math.max(newest, reachedGradually), yielded);
    if (gradual) {
      reachedGradually = Math.max(reachedGradually, yielded);
    }
    horizon.sawAhead(yielded, gradual);
    latestAhead = yielded;
    if (horizon.enforced) {
      return false;
    }
    traffic.records++;
    newestAhead = Math.max(newestAhead, yielded);
    heardOtherwise = true;
    return true;
  }

  /** Tells whether the heartbeat is news. A frozen one must not keep the split from idling. */
  public boolean heartbeat(long eventTime) {
    if (eventTime <= heartbeat || !horizon.believesEventTime(eventTime)) {
      return false;
    }
    heartbeat = eventTime;
    heardOtherwise = true;
    return true;
  }

  /** Notes a watermark from the job's own generator. */
  public void generated(long watermark) {
    generated = Math.max(generated, watermark);
  }

  /** The records that taught the horizon a larger offset count after all. */
  void admitLatestAhead() {
    if (latestAhead <= horizon.limit && latestAhead > newest) {
      newest = latestAhead;
      heardOtherwise = true;
    }
  }

  /** Whether anything came since the last call. */
  boolean takeHeard() {
    vouchForClock();
    boolean heard = heardOtherwise;
    heardOtherwise = false;
    return heard;
  }

  void endSilence() {
    if (heardBefore) {
      traffic.gaps.add(silence.millis);
    }
    heardBefore = true;
    silence.end();
  }

  boolean wasHeard() {
    return inRange != inRangeCounted || heardOtherwise;
  }

  private void vouchForClock() {
    if (inRange != inRangeCounted) {
      traffic.records += inRange - inRangeCounted;
      inRangeCounted = inRange;
      heardOtherwise = true;
      horizon.sawInRange();
    }
  }

  boolean hasSeenRecord() {
    return newest != MIN_VALUE || newestAhead != MIN_VALUE;
  }

  long watermark(Rules rules) {
    if (rules.job.bound == OwnBound.CUSTOM) {
      return generated;
    }
    long trusted = trustedWatermark(rules);
    return horizon.enforced ? trusted : Math.max(trusted, plus(newestAhead, rules.toWatermark));
  }

  /** The watermark without future records, even those that came before the guard did. */
  long trustedWatermark(Rules rules) {
    if (rules.job.bound == OwnBound.CUSTOM) {
      return generated <= horizon.limit ? generated : MIN_VALUE;
    }
    long byRecords = plus(newest, rules.toWatermark);
    return rules.behindHeartbeat == Rules.NONE
        ? byRecords
        : Math.max(byRecords, plus(heartbeat, -rules.behindHeartbeat));
  }

  /** MIN_VALUE, which means no watermark, stays so; and no sum reaches the end of time. */
  static long plus(long time, long shift) {
    if (time == MIN_VALUE || (shift < 0 && time < MIN_VALUE - shift)) {
      return MIN_VALUE;
    }
    return shift >= 0 && time >= Long.MAX_VALUE - shift ? Long.MAX_VALUE - 1 : time + shift;
  }

  public long silentMillis() {
    return silence.millis;
  }

  /** Whether the subtask's watermark has stopped waiting for this split. */
  public boolean isIdle() {
    return silence.idle;
  }
}
