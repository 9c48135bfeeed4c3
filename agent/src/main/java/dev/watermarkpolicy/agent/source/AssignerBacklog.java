package dev.watermarkpolicy.agent.source;

import dev.watermarkpolicy.agent.downstream.HeldRecords;
import dev.watermarkpolicy.agent.downstream.UpstreamDelivery;
import dev.watermarkpolicy.agent.support.Time;
import dev.watermarkpolicy.agent.watermark.Backlog;
import dev.watermarkpolicy.protocol.BacklogGuard;
import java.util.List;

/** The backlog of an assigner: that of its input, and whatever is still on the way to it. */
final class AssignerBacklog implements Backlog {
  /** Sources whose last idle marker is older than this may be behind by any amount. */
  private static final long RECENT_MS = 3000;

  private final Backlog input;
  private final HeldRecords held;
  private final UpstreamDelivery upstream;

  AssignerBacklog(Backlog input, HeldRecords held, UpstreamDelivery upstream) {
    this.input = input;
    this.held = held;
    this.upstream = upstream;
  }

  @Override
  public Answer of(String split) {
    Answer answer = input.of(split);
    boolean arrived = answer.drainedAt != Long.MIN_VALUE && held.release();
    // An assigner that is chained to a Kafka source needs no idle marker from that source.
    long delivered = input.queriesBroker() ? Long.MAX_VALUE : upstream.asOf();
    return new Answer(
        answer.queriedAt, arrived ? Math.min(answer.drainedAt, delivered) : Long.MIN_VALUE);
  }

  @Override
  public boolean waitedFor(String split) {
    return input.waitedFor(split);
  }

  @Override
  public BacklogGuard guard() {
    return input.guard();
  }

  @Override
  public long takeSilentMillis() {
    return input.takeSilentMillis();
  }

  @Override
  public long millisSinceArrival() {
    return held.neverHoldsAny() ? input.millisSinceArrival() : 0;
  }

  @Override
  public boolean isPaused(String split) {
    return input.isPaused(split);
  }

  @Override
  public void watch(List<String> splits) {
    input.watch(splits);
  }

  /** An assigner in a later task also waits for input when it is the source that is behind. */
  @Override
  public long readLagMillis(String split) {
    boolean sourcesKeepUp =
        input.queriesBroker() || upstream.asOf() >= Time.SYSTEM.monotonicMillis() - RECENT_MS;
    return sourcesKeepUp ? input.readLagMillis(split) : READ_LAG_UNKNOWN;
  }

  @Override
  public List<String> undiscoveredPartitions() {
    return input.undiscoveredPartitions();
  }

  @Override
  public boolean wasWritten(String split) {
    return input.wasWritten(split);
  }

  @Override
  public List<String> partitionsOf(String split) {
    return input.partitionsOf(split);
  }

  @Override
  public List<String> deletedTopics() {
    return input.deletedTopics();
  }
}
