package dev.watermarkpolicy.agent.late;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The Kafka records behind what one channel carried between two marks, until the next task has said
 * which were late.
 */
public final class SentBatch {
  /** It starts anywhere, since a restored channel can hold the marks of an earlier JVM. */
  private static final AtomicLong LAST_ID =
      new AtomicLong(ThreadLocalRandom.current().nextLong(1L << 46));

  private static final Map<Long, SentBatch> AWAITED = new ConcurrentHashMap<>();

  final long id = LAST_ID.incrementAndGet();
  final List<@Nullable Object> records = new ArrayList<>();
  long bytes;

  private final CountDownLatch answered = new CountDownLatch(1);
  private volatile @Nullable LateAnswer answer;

  SentBatch() {}

  /**
   * Called from Flink's dispatcher of task events, on any thread. Flink would fail a job for an
   * event to a task that has ended.
   */
  public static boolean takes(Object event, boolean takenByFlink) {
    if (!(event instanceof LateAnswer)) {
      return takenByFlink;
    }
    SentBatch batch = AWAITED.remove(((LateAnswer) event).batch);
    if (batch != null) {
      batch.answer = (LateAnswer) event;
      batch.answered.countDown();
    }
    return true;
  }

  void expectAnswer() {
    AWAITED.put(id, this);
  }

  void abandon() {
    AWAITED.remove(id);
    answered.countDown();
  }

  @Nullable LateAnswer answer() {
    return answer;
  }

  /** Tells whether it came in time, or never will. */
  boolean awaitAnswer(long millis) {
    try {
      return answered.await(millis, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }
}
