package dev.watermarkpolicy.bench;

import dev.watermarkpolicy.harness.Scenario;
import java.time.Duration;

/** A cure for a stalled watermark, written by hand and asked of the agent, at equal settings. */
enum Remedy {
  NONE("None"),
  IDLE("Idle timeout"),
  CLOCK("Follow the clock"),
  PROCESSING("Processing time"),
  PER_EVENT("Per event");

  final String title;

  Remedy(String title) {
    this.title = title;
  }

  Scenario byHand(Scenario job, Duration patience) {
    return switch (this) {
      case NONE -> job;
      case IDLE -> job.flinkIdleness(patience);
      case CLOCK -> job.clockWhenQuietGenerator(patience, patience);
      case PROCESSING -> job.processingTimeWindows();
      case PER_EVENT -> job.punctuatedGenerator();
    };
  }

  Scenario byPolicy(Scenario job, Duration patience, Duration declaredLag) {
    String wait = patience.toMillis() + "ms";
    String lag = "max-producer-lag=" + declaredLag.toMillis() + "ms";
    return switch (this) {
      case NONE -> job;
      case IDLE -> job.settings("idle-timeout=" + wait, lag);
      // The hand-written generator runs for each partition, so it covers one silent partition too.
      case CLOCK ->
          job.settings(
              "idle-timeout=" + wait,
              lag,
              "advance-when-quiet.after=" + wait,
              "advance-when-quiet.hold-back=" + wait);
      case PROCESSING -> job.settings("time=Processing");
      case PER_EVENT -> job.settings("emit=PerEvent");
    };
  }
}
