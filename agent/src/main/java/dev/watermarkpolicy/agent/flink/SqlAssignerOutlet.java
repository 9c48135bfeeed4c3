package dev.watermarkpolicy.agent.flink;

import dev.watermarkpolicy.agent.decide.Outlet;
import dev.watermarkpolicy.agent.support.Reflect;
import org.apache.flink.streaming.api.operators.Output;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;

/** Emits for SQL's assigner, and keeps its fields in step so that it can carry on by itself. */
final class SqlAssignerOutlet implements Outlet {
  private final Object operator;
  private final Output<?> output;
  private final Runnable flush;

  /** Like the operator's own, it starts from 0. */
  private long emitted;

  SqlAssignerOutlet(Object operator, Runnable flush) {
    this.operator = operator;
    this.flush = flush;
    output = (Output<?>) Reflect.get(operator, "output");
  }

  void emitIfAheadBy(long watermark, long millis) {
    if (watermark > emitted && watermark - emitted > millis) {
      emit(watermark);
    }
  }

  @Override
  public void emit(long watermark) {
    if (watermark <= emitted) {
      return;
    }
    emitted = watermark;
    long current = (Long) Reflect.get(operator, "currentWatermark");
    if (watermark > current) {
      Reflect.set(operator, "currentWatermark", watermark);
      Reflect.set(operator, "lastWatermark", watermark);
      markActive();
      output.emitWatermark(new Watermark(watermark));
    }
  }

  @Override
  public void markIdle() {
    announce(WatermarkStatus.IDLE);
  }

  @Override
  public void markActive() {
    announce(WatermarkStatus.ACTIVE);
  }

  @Override
  public void flush() {
    flush.run();
  }

  private void announce(WatermarkStatus status) {
    if (!status.equals(Reflect.find(operator, "currentStatus"))) {
      Reflect.set(operator, "currentStatus", status);
      output.emitWatermarkStatus(status);
    }
  }
}
