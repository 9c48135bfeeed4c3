package dev.watermarkpolicy.agent.source;

import dev.watermarkpolicy.agent.downstream.Route;
import dev.watermarkpolicy.agent.merge.Announcement;
import dev.watermarkpolicy.agent.merge.Feedback;
import dev.watermarkpolicy.agent.merge.IdleMarker;
import dev.watermarkpolicy.agent.support.Faults;
import dev.watermarkpolicy.agent.watermark.SubtaskOutput;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.streaming.api.operators.source.TimestampsAndWatermarks.WatermarkUpdateListener;
import org.jspecify.annotations.Nullable;

/** Carries out a {@link WatermarkDecider}'s decisions on its operator. */
final class OperatorOutput implements SubtaskOutput {
  private final Route route;
  private final Backpressure backpressure;
  private final Faults.JobCode flush;

  /** Null for an assigner, which takes no part in watermark alignment. */
  private final @Nullable WatermarkUpdateListener alignment;

  private @Nullable WatermarkOutput output;
  private boolean silent;
  private long emitted = Long.MIN_VALUE;
  private long lowestActive = Long.MIN_VALUE;

  OperatorOutput(
      Route route,
      Backpressure backpressure,
      Faults.JobCode flush,
      @Nullable WatermarkUpdateListener alignment) {
    this.route = route;
    this.backpressure = backpressure;
    this.flush = flush;
    this.alignment = alignment;
  }

  /** Takes the operator's last output, which Flink creates only after the generator. */
  void connect(WatermarkOutput output) {
    this.output = output;
  }

  @Override
  public void emit(long watermark) {
    WatermarkOutput connected = output;
    if (connected != null) {
      emitted = Math.max(emitted, watermark);
      Faults.inJob(() -> connected.emitWatermark(new Watermark(watermark)));
      if (lowestActive > emitted) {
        // Flink has just reported the emitted watermark for alignment.
        reportWatermark();
      }
    }
  }

  @Override
  public void markActive() {
    if (output != null) {
      Faults.inJob(output::markActive);
    }
  }

  /**
   * The emitted watermark can trail the active splits by more than the allowed drift. If alignment
   * went by it, Flink would pause those splits and the watermark would never catch up.
   */
  @Override
  public void align(boolean nextSilent, long nextLowestActive) {
    if (alignment != null && silent != nextSilent) {
      silent = nextSilent;
      alignment.updateIdle(silent);
    }
    if (lowestActive != nextLowestActive) {
      lowestActive = nextLowestActive;
      reportWatermark();
    }
  }

  private void reportWatermark() {
    long watermark = Math.max(emitted, lowestActive);
    if (alignment != null && watermark != Long.MIN_VALUE) {
      alignment.updateCurrentEffectiveWatermark(watermark);
    }
  }

  @Override
  public void sendMarker(IdleMarker marker) {
    route.sendMarker(marker);
  }

  @Override
  public void announce(Announcement announcement) {
    route.announce(announcement);
  }

  @Override
  public void tick(boolean needsFeedback) {
    route.sendClock(needsFeedback ? 0 : Route.CLOCK_EVERY_MS);
  }

  @Override
  public Feedback feedback() {
    return route.feedback();
  }

  @Override
  public boolean isBackpressured() {
    return backpressure.isLasting();
  }

  @Override
  public void flush() {
    Faults.inJob(flush);
  }
}
