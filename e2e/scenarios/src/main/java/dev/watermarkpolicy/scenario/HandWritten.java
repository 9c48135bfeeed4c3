package dev.watermarkpolicy.scenario;

import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkOutput;

/** Watermark generators as people write them. */
final class HandWritten {
  private HandWritten() {}

  /** Trails the newest record. */
  static class Periodic<T> implements WatermarkGenerator<T> {
    private final long bound;
    long watermark = Long.MIN_VALUE;

    Periodic(long bound) {
      this.bound = bound;
    }

    @Override
    public void onEvent(T record, long time, WatermarkOutput output) {
      watermark = Math.max(watermark, time - bound - 1);
    }

    @Override
    public void onPeriodicEmit(WatermarkOutput output) {
      output.emitWatermark(new Watermark(watermark));
    }
  }

  /** Emits with each record. */
  static final class Punctuated<T> extends Periodic<T> {
    Punctuated(long bound) {
      super(bound);
    }

    @Override
    public void onEvent(T record, long time, WatermarkOutput output) {
      super.onEvent(record, time, output);
      output.emitWatermark(new Watermark(watermark));
    }
  }

  /** Trails the clock by the bound and a hold-back, once no record has come for a while. */
  static final class ClockWhenQuiet<T> extends Periodic<T> {
    private final long after;
    private final long holdBack;
    private long lastRecord = System.currentTimeMillis();

    ClockWhenQuiet(long bound, long after, long holdBack) {
      super(bound);
      this.after = after;
      this.holdBack = bound + holdBack;
    }

    @Override
    public void onEvent(T record, long time, WatermarkOutput output) {
      super.onEvent(record, time, output);
      lastRecord = System.currentTimeMillis();
    }

    @Override
    public void onPeriodicEmit(WatermarkOutput output) {
      long now = System.currentTimeMillis();
      if (now - lastRecord >= after) {
        watermark = Math.max(watermark, now - holdBack);
      }
      super.onPeriodicEmit(output);
    }
  }
}
