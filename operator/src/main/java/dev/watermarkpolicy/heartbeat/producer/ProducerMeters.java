package dev.watermarkpolicy.heartbeat.producer;

import dev.watermarkpolicy.heartbeat.RecordReading;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/** The producer's Prometheus metrics. */
final class ProducerMeters {
  private static final String PREFIX = "watermark.heartbeat.";

  private final MeterRegistry registry;
  private final Map<String, AtomicLong> times = new HashMap<>();
  private final AtomicLong running = new AtomicLong();

  ProducerMeters(MeterRegistry registry) {
    this.registry = registry;
    registry.gauge(PREFIX + "running", running);
  }

  void sent(String topic, long millis) {
    registry.counter(PREFIX + "sent", "topic", topic).increment();
    times.computeIfAbsent(topic, this::timeGauge).set(millis);
  }

  void read(String topic, RecordReading reading) {
    String kind = reading.getClass().getSimpleName().toLowerCase(Locale.ROOT);
    registry.counter(PREFIX + "records.read", "topic", topic, "kind", kind).increment();
  }

  void round(Duration took) {
    registry.timer(PREFIX + "round").record(took);
  }

  void running(boolean isRunning) {
    running.set(isRunning ? 1 : 0);
  }

  private AtomicLong timeGauge(String topic) {
    var millis = new AtomicLong();
    registry.gauge(
        PREFIX + "event.time.seconds", Tags.of("topic", topic), millis, m -> m.get() / 1e3);
    return millis;
  }
}
