package dev.watermarkpolicy.agent.kafka;

/** A split's watermark generator that can be advanced without a record. */
public interface HeartbeatTarget {
  void onHeartbeat(long eventTime);
}
