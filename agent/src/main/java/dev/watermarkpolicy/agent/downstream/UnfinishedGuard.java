package dev.watermarkpolicy.agent.downstream;

import dev.watermarkpolicy.agent.support.Reflect;
import org.apache.flink.runtime.event.WatermarkEvent;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.io.PushingAsyncDataInput.DataOutput;
import org.apache.flink.streaming.runtime.streamrecord.LatencyMarker;
import org.apache.flink.streaming.runtime.streamrecord.RecordAttributes;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;

/**
 * Keeps the end of time back while any channel is unfinished. A finished channel stays active at
 * {@code Long.MAX_VALUE}, so once the others are idle that is the minimum, and every record after
 * it would be late for good. Here finished channels count as idle ones instead.
 */
final class UnfinishedGuard implements DataOutput<Object> {
  private final Object valve;
  private final DataOutput<?> output;
  private final long before;

  UnfinishedGuard(Object valve, DataOutput<?> output, long before) {
    this.valve = valve;
    this.output = output;
    this.before = before;
  }

  @Override
  public void emitWatermark(Watermark watermark) throws Exception {
    if (watermark.getTimestamp() != Long.MAX_VALUE || !holdForUnfinished()) {
      output.emitWatermark(watermark);
    }
  }

  private boolean holdForUnfinished() throws Exception {
    boolean anyUnfinished = false;
    boolean allIdle = true;
    long highest = before;
    for (Object channel : Channels.of(valve)) {
      long watermark = (Long) Reflect.get(channel, "watermark");
      if (watermark != Long.MAX_VALUE) {
        anyUnfinished = true;
        allIdle &= ((WatermarkStatus) Reflect.get(channel, "watermarkStatus")).isIdle();
        highest = Math.max(highest, watermark);
      }
    }
    if (!anyUnfinished) {
      return false;
    }
    Reflect.set(valve, "lastOutputWatermark", allIdle ? highest : before);
    if (allIdle) {
      if (highest > before) {
        output.emitWatermark(new Watermark(highest));
      }
      Reflect.set(valve, "lastOutputWatermarkStatus", WatermarkStatus.IDLE);
      output.emitWatermarkStatus(WatermarkStatus.IDLE);
    }
    return true;
  }

  @Override
  public void emitWatermarkStatus(WatermarkStatus status) throws Exception {
    output.emitWatermarkStatus(status);
  }

  @Override
  public void emitRecord(StreamRecord<Object> record) {
    throw notFromAValve();
  }

  @Override
  public void emitLatencyMarker(LatencyMarker marker) {
    throw notFromAValve();
  }

  @Override
  public void emitRecordAttributes(RecordAttributes attributes) {
    throw notFromAValve();
  }

  @Override
  public void emitWatermark(WatermarkEvent event) {
    throw notFromAValve();
  }

  private static RuntimeException notFromAValve() {
    return new UnsupportedOperationException("A valve emits only watermarks and their status");
  }
}
