package dev.watermarkpolicy.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.watermarkpolicy.kit.JsonServer;
import java.net.URI;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A JobManager on a port of its own that replays recorded replies. */
final class ReplayingJobManager extends JsonServer {

  final AtomicInteger polls = new AtomicInteger();
  final AtomicLong bytes = new AtomicLong();

  private volatile RecordedReplies next;
  private RecordedReplies recorded;

  ReplayingJobManager(RecordedReplies recorded) {
    this.recorded = recorded;
    this.next = recorded;
  }

  /** From the next poll on. */
  void play(RecordedReplies other) {
    next = other;
  }

  @Override
  protected @Nullable String reply(URI uri) {
    String request = uri.toString();
    if (request.equals("/jobs/overview")) {
      recorded = next;
      polls.incrementAndGet();
    }
    String reply = recorded.reply(polls.get() - 1, request);
    bytes.addAndGet(requireNonNullElse(reply, "{}").getBytes(UTF_8).length);
    return reply;
  }
}
