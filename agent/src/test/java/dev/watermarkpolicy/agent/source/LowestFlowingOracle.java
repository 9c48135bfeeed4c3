package dev.watermarkpolicy.agent.source;

import static dev.watermarkpolicy.agent.source.SimulatedJob.STEP;

import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** Works out from the producers' writes alone how far a silent partition may have been skipped. */
final class LowestFlowingOracle {
  private final long timeoutMs;
  private final long inTransitMs;
  private final Map<Integer, Flow> flows = new HashMap<>();
  private final Map<Long, Long> wokeAt = new HashMap<>();
  private final TreeMap<Long, Long> passedAt = new TreeMap<>();
  private long passed = Long.MIN_VALUE;

  private record Flow(long since, long lastWrite, long newest) {}

  /** Takes how long after a partition wakes it can still be skipped. */
  LowestFlowingOracle(long timeoutMs, long inTransitMs) {
    this.timeoutMs = timeoutMs;
    this.inTransitMs = inTransitMs;
  }

  void written(long now, int partition, long eventTime) {
    Flow last = flows.get(partition);
    long since = last != null && last.lastWrite() > now - timeoutMs + STEP ? last.since() : now;
    flows.put(partition, new Flow(since, now, eventTime));
    wokeAt.merge(eventTime, since, Math::max);
  }

  void endStep(long now) {
    flows.values().stream()
        .filter(flow -> flow.lastWrite() > now - timeoutMs && flow.since() < now - inTransitMs)
        .mapToLong(Flow::newest)
        .min()
        .ifPresent(lowest -> passed = Math.max(passed, lowest));
    passedAt.put(now, passed);
  }

  /** How far the lowest flowing partition had come when the partition of this record woke. */
  long passedBefore(long eventTime) {
    return passedAt.floorEntry(wokeAt.get(eventTime) + inTransitMs).getValue();
  }
}
