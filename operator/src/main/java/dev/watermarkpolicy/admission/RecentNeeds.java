package dev.watermarkpolicy.admission;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * Remembers for up to a second that a job needs the agent. Its TaskManagers are created together,
 * and planning the job costs more than all the rest of a review. That a job needs none is never
 * remembered: the next pod would miss an agent that a new policy asks for.
 */
final class RecentNeeds implements AgentNeeds {
  private static final long SPAN_NANOS = TimeUnit.SECONDS.toNanos(1);

  private record Span(long start, Map<List<String>, Need> byJob) {}

  private final AgentNeeds planner;
  private final LongSupplier nanoTime;
  private volatile Span span;

  RecentNeeds(AgentNeeds planner, LongSupplier nanoTime) {
    this.planner = planner;
    this.nanoTime = nanoTime;
    span = new Span(nanoTime.getAsLong(), new ConcurrentHashMap<>());
  }

  @Override
  public Optional<Need> of(String namespace, String name) {
    long now = nanoTime.getAsLong();
    Span current = span;
    if (now - current.start() >= SPAN_NANOS) {
      current = new Span(now, new ConcurrentHashMap<>());
      span = current;
    }
    Need need =
        current.byJob.computeIfAbsent(
            List.of(namespace, name), job -> planner.of(namespace, name).orElse(null));
    return Optional.ofNullable(need);
  }
}
