package dev.watermarkpolicy.agent.downstream;

import dev.watermarkpolicy.agent.merge.Feedback;
import dev.watermarkpolicy.agent.merge.LowestFlowing;
import dev.watermarkpolicy.agent.support.EventTimes;
import dev.watermarkpolicy.agent.support.Time;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.WeakHashMap;

/** Collects the feedback that the subtasks behind one network output send. It is thread-safe. */
public final class FeedbackInbox {
  /** The next task is taken to give no feedback if none has come within this time. */
  private static final long UNANSWERED_AFTER_MS = 5000;

  /**
   * Event time downstream is assumed to keep pace with the clock until the next feedback is due.
   */
  private static final long LONGEST_ASSUMED_PROGRESS_MS = Route.CLOCK_EVERY_MS + 400;

  /** By Flink's {@code ResultPartitionID}, which the output holds for as long as it exists. */
  private static final Map<Object, FeedbackInbox> OF_PARTITION =
      Collections.synchronizedMap(new WeakHashMap<>());

  /**
   * The last answer of each downstream subtask that has answered. The time of its arrival is
   * subtracted from the watermark, so that adding the present time gives the value for now.
   */
  private final Map<Long, LowestFlowing> lowestFlowing = new HashMap<>();

  private final Time time;
  private long firstAskedAt = Long.MAX_VALUE;
  private Feedback latest = Feedback.NONE;
  private long wantedRoseAt;

  public FeedbackInbox(Time time) {
    this.time = time;
  }

  static FeedbackInbox of(Object partitionId) {
    return OF_PARTITION.computeIfAbsent(partitionId, unused -> new FeedbackInbox(Time.SYSTEM));
  }

  /**
   * Called from Flink's dispatcher of task events, on any thread. It accepts feedback even for a
   * task that has ended, since Flink fails a job whose event finds no receiver.
   */
  public static boolean takes(Object partitionId, Object event, boolean takenByFlink) {
    if (!(event instanceof FeedbackEvent)) {
      return takenByFlink;
    }
    FeedbackInbox inbox = OF_PARTITION.get(partitionId);
    if (inbox != null) {
      inbox.receive(((FeedbackEvent) event).sender, ((FeedbackEvent) event).feedback);
    }
    return true;
  }

  synchronized void asked() {
    firstAskedAt = Math.min(firstAskedAt, time.monotonicMillis());
  }

  public synchronized void receive(long sender, Feedback next) {
    long now = time.monotonicMillis();
    if (next.wanted > latest.wanted) {
      wantedRoseAt = now;
    }
    lowestFlowing.put(sender, next.lowestFlowing.after(-now));
    // A task that was slow to start answers in the end, so "unanswered" is not carried over.
    latest =
        next.and(
            new Feedback(
                latest.wanted, latest.reached, LowestFlowing.UNUSED, false, latest.blocked));
  }

  synchronized Feedback current() {
    long now = time.monotonicMillis();
    if (lowestFlowing.isEmpty()) {
      return now - UNANSWERED_AFTER_MS >= firstAskedAt ? Feedback.UNANSWERED : Feedback.AWAITED;
    }
    long progress = Math.min(now - wantedRoseAt, LONGEST_ASSUMED_PROGRESS_MS);
    return new Feedback(
        EventTimes.plus(latest.wanted, progress),
        latest.reached,
        lowestFlowing.values().stream().reduce(LowestFlowing.UNUSED, LowestFlowing::or).after(now),
        latest.unanswered,
        latest.blocked);
  }
}
