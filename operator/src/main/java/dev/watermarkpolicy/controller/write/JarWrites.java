package dev.watermarkpolicy.controller.write;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the writes of the agent's jar: one at a time in each namespace, and at most one per second.
 * Callers in between share the latest write. Namespaces do not wait for each other.
 */
final class JarWrites implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(JarWrites.class);
  private static final Duration PAUSE = Duration.ofSeconds(1);

  /** Pods wait this long while writes hang or fail, and then start without the agent. */
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(2);

  /**
   * A ReplicaSet retries a refused pod after 1,000 s at most. A write is remembered for longer, so
   * that the retry does not begin a new wait.
   */
  private static final Duration REMEMBERED_FOR = Duration.ofMinutes(20);

  private final Function<String, Result> writeIn;
  private final InstantSource clock;
  private final ExecutorService threads =
      Executors.newCachedThreadPool(task -> new Thread(task, "agent-jar-write"));
  private final Map<String, Write> latest = new ConcurrentHashMap<>();

  enum Result {
    WRITTEN,

    /** The API server rejected the write, so waiting for it would not help. */
    REFUSED,

    /** The write is still running, or it failed and another attempt may succeed. */
    UNSETTLED
  }

  record Outcome(Result result, Instant at) {}

  /**
   * One write.
   *
   * @param awaitedUntil when pods stop waiting for it. Unsettled writes in a row share this time.
   */
  record Write(Instant awaitedUntil, CompletableFuture<Outcome> outcome) {}

  /** {@code writeIn} writes the jar to a namespace. */
  JarWrites(Function<String, Result> writeIn, InstantSource clock) {
    this.writeIn = writeIn;
    this.clock = clock;
  }

  Write startOrShare(String namespace) {
    return latest.compute(namespace, this::after);
  }

  /** Forgets the finished writes that are old, or whose namespace has the jar. */
  void forgetFinished(Predicate<String> hasJar) {
    Instant old = clock.instant().minus(REMEMBERED_FOR);
    latest
        .entrySet()
        .removeIf(
            it ->
                it.getValue().outcome().isDone()
                    && (hasJar.test(it.getKey())
                        || it.getValue().outcome().join().at().isBefore(old)));
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }

  private Write after(String namespace, @Nullable Write last) {
    Instant now = clock.instant();
    Instant awaitedUntil = now.plus(LONGEST_WAIT);
    if (last != null) {
      Outcome ended = last.outcome().getNow(null);
      if (ended == null || !now.isAfter(ended.at().plus(PAUSE))) {
        return last;
      }
      if (ended.result() == Result.UNSETTLED) {
        awaitedUntil = last.awaitedUntil();
      }
    }
    return new Write(
        awaitedUntil, CompletableFuture.supplyAsync(() -> attempt(namespace), threads));
  }

  private Outcome attempt(String namespace) {
    try {
      return new Outcome(writeIn.apply(namespace), clock.instant());
    } catch (RuntimeException e) {
      LOG.warn("Could not put the agent's jar in namespace {}", namespace, e);
      return new Outcome(Result.UNSETTLED, clock.instant());
    }
  }
}
