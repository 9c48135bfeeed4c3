package dev.watermarkpolicy.agent.flink;

import dev.watermarkpolicy.agent.decide.LateLimit;
import dev.watermarkpolicy.agent.kafka.KafkaReader;
import dev.watermarkpolicy.agent.late.LateCopies;
import dev.watermarkpolicy.agent.support.Log;
import dev.watermarkpolicy.agent.support.Time;
import dev.watermarkpolicy.protocol.JsonWriter;
import dev.watermarkpolicy.protocol.Obstacle;
import dev.watermarkpolicy.protocol.ReportField;
import java.util.Map;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.jspecify.annotations.Nullable;

/** Keeps one subtask's copying of late records in step with its settings and its reader. */
final class LateRecords {
  private static final long FOLLOW_EVERY_MS = 1000;

  final LateLimit limit;
  private @Nullable KafkaReader reader;
  private @Nullable AbstractStreamOperator<?> source;
  private volatile @Nullable LateCopies copies;
  private @Nullable Obstacle obstacle = Obstacle.NO_KAFKA_RECORD;
  private long followAt = Long.MIN_VALUE;
  private int splits;

  LateRecords(LateLimit limit) {
    this.limit = limit;
  }

  /** The reader whose records reach this subtask in the same call, or null. */
  void readBy(@Nullable KafkaReader next, AbstractStreamOperator<?> operator) {
    close();
    copies = null;
    limit.copyWith(null);
    reader = next;
    source = operator;
    obstacle = next == null ? Obstacle.NO_KAFKA_RECORD : null;
    followAt = Long.MIN_VALUE;
  }

  /** Tells what keeps late records from being copied. Nothing is loaded until they are wanted. */
  @Nullable Obstacle follow(boolean wanted) {
    KafkaReader kafka = reader;
    LateCopies open = copies;
    if (!wanted || kafka == null || source == null) {
      if (open != null) {
        open.rest();
      }
      followAt = Long.MIN_VALUE;
      return obstacle;
    }
    long now = Time.SYSTEM.monotonicMillis();
    if (obstacle == Obstacle.HOOK_DOES_NOT_FIT
        || (now < followAt && splits == kafka.splitIds().size())) {
      return obstacle;
    }
    followAt = now + FOLLOW_EVERY_MS;
    splits = kafka.splitIds().size();
    try {
      open = open == null ? new LateCopies(kafka, source) : open;
      copies = open;
      limit.copyWith(open);
      obstacle = open.follow();
    } catch (RuntimeException | LinkageError e) {
      Log.say("Cannot copy late records through this Kafka connector: " + e);
      obstacle = Obstacle.HOOK_DOES_NOT_FIT;
    }
    return obstacle;
  }

  /** For any thread, like the two below. */
  void close() {
    LateCopies open = copies;
    if (open != null) {
      open.close();
    }
  }

  Map<String, String> faults() {
    LateCopies open = copies;
    return open == null ? Map.of() : open.faults();
  }

  JsonWriter addCounts(JsonWriter traffic) {
    LateCopies open = copies;
    return open == null
        ? traffic
        : traffic.raw(ReportField.KEPT, open.kept()).raw(ReportField.NOT_KEPT, open.lost());
  }
}
