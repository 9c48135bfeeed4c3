package dev.watermarkpolicy.agent.downstream;

import dev.watermarkpolicy.agent.settings.LiveSettings;
import dev.watermarkpolicy.agent.support.Reflect;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.io.PushingAsyncDataInput.DataOutput;
import org.apache.flink.streaming.runtime.watermarkstatus.StatusWatermarkValve;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;

/** Called from Flink's valve, which merges the watermarks of a task's input channels. */
public final class Channels {
  private Channels() {}

  /**
   * Flink goes on ignoring a channel that wakes behind the merged watermark, so a backlog in it
   * would be late for as long as the other channels keep ahead. Raising the channel to the merged
   * watermark emits nothing, and makes the valve wait for it.
   */
  public static void statusReceived(
      Object valve, Object status, int channel, Object output, long merged) throws Exception {
    if (((WatermarkStatus) status).isActive()
        && merged != Long.MAX_VALUE
        && LiveSettings.get().causesIdleness()) {
      ((StatusWatermarkValve) valve)
          .inputWatermark(new Watermark(merged), channel, (DataOutput<?>) output);
    }
  }

  /** The output for the valve to emit a newly merged watermark to. */
  public static Object guard(Object valve, Object output, long merged) {
    return new UnfinishedGuard(valve, (DataOutput<?>) output, merged);
  }

  /** The valve's record of each channel. */
  static List<Object> of(Object valve) {
    if (Reflect.has(valve, "channelStatuses")) {
      return List.of((Object[]) Reflect.get(valve, "channelStatuses"));
    }
    List<Object> channels = new ArrayList<>();
    for (Object subpartitions : (List<?>) Reflect.get(valve, "subpartitionStatuses")) {
      channels.addAll(((Map<?, ?>) subpartitions).values());
    }
    return channels;
  }
}
