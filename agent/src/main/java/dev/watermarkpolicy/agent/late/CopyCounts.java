package dev.watermarkpolicy.agent.late;

import dev.watermarkpolicy.agent.support.Time;
import dev.watermarkpolicy.protocol.LateTopic;
import java.util.HashMap;
import java.util.Map;

/** What has become of one subtask's copies. For any thread. */
final class CopyCounts {
  /** A cause that holds for single records is reported for this long after the last of them. */
  private static final long REPORTED_MS = 600_000;

  private long waiting;
  private long kept;
  private long lost;
  private final Map<String, LateTopic.Fault> lastFaults = new HashMap<>();
  private long lastLostAt;

  synchronized void offered() {
    waiting++;
  }

  synchronized void countKept() {
    kept++;
    settle();
  }

  synchronized void countLost(String topic, LateTopic.Fault why) {
    lost++;
    lastFaults.put(topic, why);
    lastLostAt = Time.SYSTEM.monotonicMillis();
    settle();
  }

  synchronized void countForgotten() {
    lost++;
  }

  private void settle() {
    if (--waiting == 0) {
      notifyAll();
    }
  }

  /** Returns once each copy so far is kept or lost, or the time is up. */
  synchronized void awaitAll(long millis) {
    long deadline = Time.SYSTEM.monotonicMillis() + millis;
    try {
      for (long left = millis;
          waiting > 0 && left > 0;
          left = deadline - Time.SYSTEM.monotonicMillis()) {
        wait(left);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  synchronized long kept() {
    return kept;
  }

  synchronized long lost() {
    return lost;
  }

  /** Why copies were lately lost, by late topic. */
  synchronized Map<String, LateTopic.Fault> recentFaults() {
    if (Time.SYSTEM.monotonicMillis() - lastLostAt > REPORTED_MS) {
      lastFaults.clear();
    }
    return new HashMap<>(lastFaults);
  }
}
