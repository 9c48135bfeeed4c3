package dev.watermarkpolicy.agent.decide;

import dev.watermarkpolicy.agent.merge.Confirmation;
import dev.watermarkpolicy.agent.support.Time;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The highest watermark that one subtask's next record can meet downstream, as far as the subtask
 * can tell. It errs on the high side, since a record behind it is copied and one above it is not.
 * It is followed even while nothing is copied, so that copying can be switched on at any time.
 */
public final class LateLimit {
  /**
   * A split that the job marked idle is left out downstream until it is about this near the others.
   */
  private static final long REJOINS_WITHIN_MS = 2000;

  private static final int REJOINS_AFTER_TICKS = 10;

  private final JobProgress job;
  private final Time time;
  private final boolean restored;
  private final long startedAt;
  private final Map<Split, LeftOut> leftOutByJob = new HashMap<>();
  private @Nullable LateRecordKeeper keeper;
  private @Nullable Rules keeping;
  private boolean restoreCounted;
  private long limit = Long.MIN_VALUE;

  private static final class LeftOut {
    final long watermark;
    long others = Long.MIN_VALUE;
    int ticksNear;

    LeftOut(long watermark) {
      this.watermark = watermark;
    }
  }

  public LateLimit(JobProgress job, Time time, boolean restored) {
    this.job = job;
    this.time = time;
    this.restored = restored;
    startedAt = time.epochMillis();
  }

  public void copyWith(@Nullable LateRecordKeeper next) {
    keeper = next;
  }

  /** This runs for every record, before the record has moved its split's watermark. */
  void check(Split split, long yielded) {
    Rules rules = keeping;
    if (rules != null && yielded != Long.MIN_VALUE) {
      long watermark = Math.max(limit, split.watermark(rules));
      LeftOut leftOut = leftOutByJob.isEmpty() ? null : leftOutByJob.get(split);
      if (leftOut != null) {
        // The others may have come far since this subtask's last decision.
        watermark =
            Math.max(
                watermark,
                Split.plus(Math.max(leftOut.others, job.highest()), rules.job.intervalMs));
      }
      long eventTime = Split.plus(yielded, rules.toEventTime);
      if (eventTime <= watermark && keeper != null) {
        keeper.keepCurrent(eventTime, watermark);
      }
    }
  }

  void apply(Rules rules, long offsetMs) {
    keeping = rules.keepsLate ? rules : null;
    if (rules.keepsLate && restored && !restoreCounted && rules.job.kind.isSql()) {
      restoreCounted = true;
      // SQL's operators keep a watermark in their state. If none runs here, it was before the
      // start.
      if (!job.awaitRestored()) {
        reach(startedAt + offsetMs - Math.max(rules.boundMs, 0));
      }
    }
    reach(Math.min(job.restored(), startedAt + offsetMs));
  }

  void reach(long watermark) {
    limit = Math.max(limit, watermark);
  }

  /** Takes stock after each decision. */
  void follow(Rules rules, List<Split> splits, long emitted, long offsetMs) {
    long lowest = Long.MAX_VALUE;
    for (Split split : splits) {
      long watermark = split.watermark(rules);
      lowest = Math.min(lowest, watermark);
      job.reached(watermark);
    }
    job.reached(emitted);
    reach(Math.max(lowest, emitted));
    reach(Math.min(job.restored(), startedAt + offsetMs));
    leftOutByJob.keySet().retainAll(splits);
    leftOutByJob
        .entrySet()
        .removeIf(it -> hasRejoined(it.getKey(), it.getValue(), rules, offsetMs));
  }

  /** Flink passes such a split without limit, until it has woken and caught up with the others. */
  private boolean hasRejoined(Split split, LeftOut leftOut, Rules rules, long offsetMs) {
    long now = time.monotonicMillis();
    long expected = job.isWhole() ? Confirmation.UNLIMITED : split.distance.expectedAt(now);
    long others = Math.max(job.highest(), Math.min(expected, othersAt(now, rules, offsetMs)));
    leftOut.others = Math.max(leftOut.others, others);
    long watermark = split.watermark(rules);
    boolean near =
        watermark >= Split.plus(job.highest(), -2 * rules.job.intervalMs)
            && watermark >= Split.plus(others, -REJOINS_WITHIN_MS);
    leftOut.ticksNear = near && watermark > leftOut.watermark ? leftOut.ticksNear + 1 : 0;
    return leftOut.ticksNear >= REJOINS_AFTER_TICKS;
  }

  /** The job's own idle timeout has passed for this split. */
  void markedIdleByJob(Split split, Rules rules) {
    leftOutByJob.put(split, new LeftOut(split.watermark(rules)));
  }

  /** The merges downstream have been told that they may pass this subtask. */
  void confirmed(Confirmation confirmation, Rules rules, long offsetMs) {
    long kept = confirmation.keptDistance();
    reach(kept != Confirmation.UNLIMITED ? kept : othersAt(confirmation.asOf, rules, offsetMs));
  }

  /** Subtasks on other TaskManagers can't be seen, and are taken to be level with the clock. */
  private long othersAt(long monotonic, Rules rules, long offsetMs) {
    long clock = time.epochMillis() + offsetMs - (time.monotonicMillis() - monotonic);
    return job.isWhole()
        ? job.highest()
        : Math.max(job.highest(), clock - Math.max(rules.boundMs, 0));
  }
}
