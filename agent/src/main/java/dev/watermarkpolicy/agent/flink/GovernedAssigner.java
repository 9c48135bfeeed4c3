package dev.watermarkpolicy.agent.flink;

import dev.watermarkpolicy.agent.decide.Governor;
import org.apache.flink.api.common.eventtime.TimestampAssigner;

/** The job's timestamps, or under {@code time=Processing} the time of arrival. */
final class GovernedAssigner<T> implements TimestampAssigner<T> {
  private final TimestampAssigner<T> job;
  private final Governor governor;

  GovernedAssigner(TimestampAssigner<T> job, Governor governor) {
    this.job = job;
    this.governor = governor;
  }

  @Override
  public long extractTimestamp(T element, long recordTimestamp) {
    return governor.stampsArrival()
        ? governor.stamp()
        : job.extractTimestamp(element, recordTimestamp);
  }
}
