package dev.watermarkpolicy.agent.downstream;

import dev.watermarkpolicy.agent.support.Reflect;
import org.apache.flink.api.common.eventtime.IndexedCombinedWatermarkStatus;

/** Called from the merging of watermarks in an operator with several inputs, such as a join. */
public final class Inputs {
  private Inputs() {}

  public static long merged(Object inputs) {
    return ((IndexedCombinedWatermarkStatus) inputs).getCombinedWatermark();
  }

  /**
   * Takes back a step to the end of time while an input is only idle, as {@link UnfinishedGuard}
   * does for channels, and tells whether the watermark still advanced.
   *
   * @param announcesStatus whether the operator passes a change of status on after this call
   */
  public static boolean advanced(Object inputs, long before, boolean announcesStatus) {
    if (merged(inputs) != Long.MAX_VALUE) {
      return true;
    }
    boolean anyUnfinished = false;
    long highest = before;
    for (Object input : (Object[]) Reflect.get(inputs, "partialWatermarks")) {
      long watermark = (Long) Reflect.get(input, "watermark");
      if (watermark != Long.MAX_VALUE) {
        anyUnfinished = true;
        highest = Math.max(highest, watermark);
      }
    }
    if (!anyUnfinished) {
      return true;
    }
    Object combined = Reflect.get(inputs, "combinedWatermarkStatus");
    Reflect.set(combined, "combinedWatermark", highest);
    if (announcesStatus) {
      Reflect.set(combined, "idle", true);
    }
    return highest > before;
  }
}
