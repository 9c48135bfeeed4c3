package dev.watermarkpolicy.agent.flink;

import dev.watermarkpolicy.agent.decide.Outlet;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.jspecify.annotations.Nullable;

/** An operator's last {@link WatermarkOutput}, which Flink makes only after the generator. */
final class WatermarkOutlet implements Outlet {
  private final Runnable flush;
  private @Nullable WatermarkOutput output;

  WatermarkOutlet(Runnable flush) {
    this.flush = flush;
  }

  void connect(WatermarkOutput output) {
    this.output = output;
  }

  @Override
  public void emit(long watermark) {
    if (output != null) {
      output.emitWatermark(new Watermark(watermark));
    }
  }

  @Override
  public void markIdle() {
    if (output != null) {
      output.markIdle();
    }
  }

  @Override
  public void markActive() {
    if (output != null) {
      output.markActive();
    }
  }

  @Override
  public void flush() {
    flush.run();
  }
}
