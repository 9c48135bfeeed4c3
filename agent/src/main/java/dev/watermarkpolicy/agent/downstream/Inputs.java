package dev.watermarkpolicy.agent.downstream;

import dev.watermarkpolicy.agent.access.MergeAccess;
import dev.watermarkpolicy.agent.merge.Announcement;
import dev.watermarkpolicy.agent.merge.Feedback;
import dev.watermarkpolicy.agent.merge.IdleMarker;
import dev.watermarkpolicy.agent.support.Log;
import dev.watermarkpolicy.agent.support.Time;
import dev.watermarkpolicy.protocol.Watermarks;
import org.apache.flink.api.common.eventtime.IndexedCombinedWatermarkStatus;
import org.apache.flink.streaming.api.operators.Output;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;

/** Called where an operator with several inputs, such as a join, merges their watermarks. */
public final class Inputs {
  private static final Object BROKEN = new Object();

  /** Gives the operator a watermark for one of its inputs, counted from 0. */
  public interface WatermarkInput {
    void process(int input, Watermark watermark) throws Exception;
  }

  private Inputs() {}

  /** Called when an operator first merges. */
  public static Object create(Object inputs) {
    try {
      Routes.requireFit();
      return stateFor(inputs, Time.SYSTEM);
    } catch (RuntimeException | LinkageError e) {
      Log.warn("A hook does not fit this Flink, so an operator waits for its silent inputs: " + e);
      return BROKEN;
    }
  }

  /** Creates the agent's state for one operator's merge. */
  public static Object stateFor(Object inputs, Time time) {
    return new MergePoint(
        time, MergeAccess.Indexed.INPUTS.get(inputs).length, () -> merged(inputs));
  }

  private static long merged(Object inputs) {
    return ((IndexedCombinedWatermarkStatus) inputs).getCombinedWatermark();
  }

  public static void watermarkReceived(Object state, Object inputs, int index, long watermark) {
    if (state instanceof MergePoint) {
      ((MergePoint) state).mergedBefore = merged(inputs);
      ((MergePoint) state).watermark(index, watermark);
      ((MergePoint) state).idleByJob(index, false);
    }
  }

  public static void statusReceived(Object state, Object inputs, int index, boolean idle) {
    if (state instanceof MergePoint) {
      ((MergePoint) state).mergedBefore = merged(inputs);
      ((MergePoint) state).idleByJob(index, idle);
    }
  }

  /** The route into one input. {@code next} leads on through the operator. */
  public static Route route(
      IndexedCombinedWatermarkStatus inputs, int index, WatermarkInput operator, Route next) {
    if (MergeAccess.Indexed.AGENT_STATE.find(inputs) == null) {
      MergeAccess.Indexed.AGENT_STATE.set(inputs, stateFor(inputs, Time.SYSTEM));
    }
    MergePoint point = (MergePoint) MergeAccess.Indexed.AGENT_STATE.get(inputs);
    return new Route() {
      @Override
      public void sendMarker(IdleMarker marker) {
        point.receive(
            index,
            marker,
            (input, watermark) -> operator.process(input, new Watermark(watermark)),
            next);
      }

      @Override
      public void announce(Announcement announcement) {
        point.receive(index, announcement, next);
      }

      @Override
      public void sendClock(long unlessSentWithinMs) {
        next.sendClock(unlessSentWithinMs);
      }

      @Override
      public Feedback feedback() {
        return point.feedback(index, next);
      }
    };
  }

  /**
   * Undoes a jump to the final watermark while some input is only idle, as {@link UnfinishedGuard}
   * does for channels. Returns whether the watermark still advanced.
   */
  public static boolean advanced(Object state, Object inputs, boolean advanced) {
    if (!advanced || !(state instanceof MergePoint) || !Watermarks.isFinished(merged(inputs))) {
      return advanced;
    }
    long before = ((MergePoint) state).mergedBefore;
    boolean anyUnfinished = false;
    long highest = before;
    for (Object input : MergeAccess.Indexed.INPUTS.get(inputs)) {
      long watermark = MergeAccess.Partial.WATERMARK.get(input);
      if (!Watermarks.isFinished(watermark)) {
        anyUnfinished = true;
        highest = Math.max(highest, watermark);
      }
    }
    if (!anyUnfinished) {
      return true;
    }
    Object combined = MergeAccess.Indexed.COMBINED.get(inputs);
    MergeAccess.Combined.WATERMARK.set(combined, highest);
    MergeAccess.Combined.IDLE.set(combined, true);
    return highest > before;
  }

  /**
   * Called from the operator after a watermark. Flink announces idleness only after a change of
   * status, but an operator also becomes idle when its last active input finishes.
   */
  public static void afterWatermark(Object inputs, Object output) {
    if (((IndexedCombinedWatermarkStatus) inputs).isIdle()) {
      ((Output<?>) output).emitWatermarkStatus(WatermarkStatus.IDLE);
    }
  }
}
