package dev.watermarkpolicy.agent.watermark;

import static dev.watermarkpolicy.agent.support.EventTimes.plus;
import static java.lang.Long.MAX_VALUE;
import static java.lang.Long.MIN_VALUE;

import dev.watermarkpolicy.agent.merge.IdleMarker;
import dev.watermarkpolicy.agent.merge.MergeInput;
import dev.watermarkpolicy.agent.support.Time;
import org.jspecify.annotations.Nullable;

/**
 * Takes one split's records and heartbeats, and hands them to the parts that follow its watermark,
 * traffic and usual delay. Only the task's thread writes to it.
 *
 * <p>In SQL, a record's "timestamp" here is the value of its watermark expression.
 */
public final class Split {
  /** The id of the subtask's own output, which takes the records that belong to no split. */
  public static final String MAIN = "";

  final String id;
  final MergeInput input;
  final Silence silence = new Silence();
  final SplitWatermark reached;
  final SplitTraffic traffic;
  final Deliveries deliveries = new Deliveries();
  final Stops stops = new Stops();
  private final FutureLimit futureLimit;
  private final LateCheck lateCheck;

  /** Whether it has once been read to the end of the log. */
  boolean caughtUp;

  /** Its key in the queue of {@link LowestSplit}. */
  long queuedAt;

  /** How far the subtask's watermark may go without this split, or MIN_VALUE. */
  long skippedTo = MIN_VALUE;

  /** A recent copy of the future limit, which spares each record a look at the clock. */
  private long limit = MIN_VALUE;

  /** A record up to this timestamp is measured even if it is in order. */
  private long measuredUpTo = MAX_VALUE;

  private long uncountedRecords;
  private boolean hadOtherActivity;
  private @Nullable RecordsAhead ahead;

  Split(
      String id, MergeInput input, FutureLimit futureLimit, Traffic traffic, LateCheck lateCheck) {
    this.id = id;
    this.input = input;
    this.futureLimit = futureLimit;
    this.lateCheck = lateCheck;
    this.traffic = new SplitTraffic(traffic);
    reached = new SplitWatermark(futureLimit);
  }

  /** Takes a record. Returns whether it may move the watermark. This runs for every record. */
  public boolean record(long timestamp) {
    if (timestamp < reached.newest
        || timestamp <= measuredUpTo
        || timestamp > limit
        || timestamp <= lateCheck.checkedUpTo) {
      return recordUnusual(timestamp);
    }
    reached.newest = timestamp;
    uncountedRecords++;
    return true;
  }

  /** A method of its own, so that {@link #record} is small enough to be inlined. */
  private boolean recordUnusual(long timestamp) {
    if (timestamp > limit && isBeyondFutureLimit(timestamp)) {
      return recordAhead(timestamp);
    }
    if (timestamp == MIN_VALUE) {
      hadOtherActivity = true;
      traffic.sawRecordWithoutTimestamp();
      return true;
    }
    lateCheck.check(this, timestamp);
    if (timestamp < reached.newest) {
      traffic.measureOutOfOrder(timestamp, reached.newest);
    } else {
      traffic.measureInOrder(timestamp);
      measuredUpTo = traffic.measuresUpTo();
      reached.newest = timestamp;
    }
    if (timestamp < deliveries.oldest) {
      deliveries.oldest = timestamp;
    }
    uncountedRecords++;
    return true;
  }

  private boolean isBeyondFutureLimit(long timestamp) {
    boolean beyond = futureLimit.isBeyond(timestamp);
    limit = futureLimit.limit;
    return beyond;
  }

  private boolean recordAhead(long timestamp) {
    if (ahead == null) {
      ahead = new RecordsAhead();
      lateCheck.checkEveryRecord();
    }
    countRecords();
    boolean gradual = ahead.add(timestamp, reached.newest, futureLimit.smallStepMs());
    futureLimit.sawAhead(timestamp, gradual);
    if (futureLimit.enforced) {
      return false;
    }
    traffic.addFutureRecord();
    reached.newestAhead = Math.max(reached.newestAhead, timestamp);
    hadOtherActivity = true;
    return true;
  }

  /** Returns false for a heartbeat that does not advance, which must not keep the split active. */
  public boolean heartbeat(long eventTime) {
    if (eventTime <= reached.heartbeat || !futureLimit.believesEventTime(eventTime)) {
      return false;
    }
    reached.heartbeat = eventTime;
    lateCheck.checkEveryRecord();
    hadOtherActivity = true;
    return true;
  }

  /** Notes a watermark from the job's own generator. */
  public void generated(long watermark) {
    reached.generated = Math.max(reached.generated, watermark);
  }

  void apply(AppliedSettings before, AppliedSettings next) {
    limit = MIN_VALUE;
    deliveries.shift(next.toWatermark - before.toWatermark, reached.trustedUnder(next));
  }

  /** The future limit has accepted a larger offset, so the records that showed it now count. */
  void admitRecordsAhead() {
    long admitted = ahead == null ? MIN_VALUE : ahead.highestUpTo(futureLimit.limit);
    if (admitted > reached.newest) {
      reached.newest = admitted;
      hadOtherActivity = true;
    }
  }

  /** Continues from where another split has come. */
  void takeOver(Split other) {
    other.countRecords();
    reached.takeOver(other.reached);
  }

  /** Ends a decision's interval. Returns whether the split had a record or heartbeat in it. */
  boolean endInterval(AppliedSettings applied, Time time, Backlog backlog) {
    long records = uncountedRecords;
    countRecords();
    // The next record is the oldest of its interval, unless later ones are out of order.
    measuredUpTo = MAX_VALUE;
    if (ahead != null) {
      ahead.nextInterval();
    }
    if (!hadOtherActivity) {
      return false;
    }
    hadOtherActivity = false;
    long now = time.monotonicMillis();
    long readLagMs =
        applied.skipsSilence()
            ? backlog.readLagMillis(id)
            : deliveries.estimateReadLagMillis(silence, now);
    if (readLagMs == Backlog.READ_LAG_UNKNOWN && silence.wasConfirmedLately(now)) {
      // These records came after the split was last found drained, so they can't have waited long.
      readLagMs = 0;
    }
    if (caughtUp) {
      stops.delivered(applied, now, records, deliveries.oldest, reached.newest);
    }
    deliveries.end(reached, applied, time, silence, readLagMs);
    traffic.activityAfter(silence.millis, deliveries.batchGapMs());
    return true;
  }

  private void countRecords() {
    if (uncountedRecords > 0) {
      traffic.addRecords(uncountedRecords);
      futureLimit.sawInRange(uncountedRecords, caughtUp || !silence.watched);
      uncountedRecords = 0;
      hadOtherActivity = true;
    }
  }

  /** Extends the silence by an interval of this length. */
  void silentFor(long millis, boolean waitedFor, AppliedSettings applied, long now) {
    silence.millis += millis;
    if (waitedFor) {
      // In an interval that is longer than this, the task was blocked or its JVM stood still.
      silence.waitedMillis += Math.min(millis, 2 * applied.job.intervalMs);
    }
    if (flows() || !silence.isCausedByProducer(now)) {
      return;
    }
    if (reached.newest != MIN_VALUE) {
      silence.producerMillis = silence.millis;
      traffic.paused(new Pause(silence.millis, undelayedTimestamp(applied, now)));
    } else if (silence.millis >= Backlog.FIRST_RECORD_MS) {
      silence.producerMillis = silence.millis;
    }
  }

  /** The timestamp that a record would have by now, if the split had kept flowing. */
  private long undelayedTimestamp(AppliedSettings applied, long now) {
    long expected = expectedWatermark(now);
    return expected == IdleMarker.UNLIMITED
        ? plus(reached.newest, silence.millis)
        : plus(expected, -applied.toWatermark);
  }

  /** Whether an idle timeout must allow for an outage of this split. */
  boolean isHeld(AppliedSettings applied) {
    return stops.isHeld(applied.idleTimeoutMs, silence.millis);
  }

  boolean flows() {
    return silence.isShort();
  }

  /** Whether it has had a record or heartbeat since the last decision. */
  boolean hasWoken() {
    return uncountedRecords > 0 || hadOtherActivity;
  }

  public long watermark(AppliedSettings applied) {
    return reached.under(applied);
  }

  /** Its watermark at this monotonic time if it flows at its usual delay, or UNLIMITED. */
  public long expectedWatermark(long time) {
    return deliveries.usualDelay.expectedAt(time);
  }

  /** The silence is reset only at the next decision, and a gauge can be read before that. */
  public long silentMillis() {
    return hasWoken() ? 0 : silence.millis;
  }

  /** Whether it has been silent for its timeout, and is known to have nothing unread. */
  public boolean isIdle() {
    return silence.idle;
  }
}
