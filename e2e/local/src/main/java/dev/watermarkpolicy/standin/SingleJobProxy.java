package dev.watermarkpolicy.standin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.watermarkpolicy.harness.FlinkJob;
import dev.watermarkpolicy.kit.JsonServer;
import dev.watermarkpolicy.kit.Unchecked;
import dev.watermarkpolicy.kit.Wait;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Shows one job of a shared Flink cluster as if it had the JobManager to itself. Every other reply
 * is Flink's own, unchanged. It also counts the polls, and can hold them back.
 */
public final class SingleJobProxy extends JsonServer {

  /** At the default intervals each poll finds new metrics. At a test's, that takes this pause. */
  private static final long REFRESHED_AFTER_MILLIS = 2000;

  private final Semaphore allowed = new Semaphore(0);
  private final AtomicInteger polls = new AtomicInteger();
  private final FlinkJob job;
  private volatile long notBefore;

  public SingleJobProxy(FlinkJob job) {
    this.job = job;
  }

  /** Lets so many more polls through. */
  public void allow(int more) {
    allowed.release(more);
  }

  /** How many have begun. */
  public int polls() {
    return polls.get();
  }

  @Override
  protected JsonNode reply(URI uri) {
    String request = uri.toString();
    boolean first = request.equals("/jobs/overview");
    if (first) {
      Unchecked.run(allowed::acquire);
      Wait.sleep(Duration.ofMillis(Math.max(0, notBefore - System.currentTimeMillis())));
      polls.incrementAndGet();
    }
    JsonNode reply = job.rest().get(request);
    if (first) {
      ((ArrayNode) reply.path("jobs"))
          .removeIf(other -> !other.path("jid").asText().equals(job.id()));
    }

    notBefore = System.currentTimeMillis() + REFRESHED_AFTER_MILLIS;
    return reply;
  }
}
