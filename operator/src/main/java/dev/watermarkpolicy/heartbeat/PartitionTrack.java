package dev.watermarkpolicy.heartbeat;

import org.jspecify.annotations.Nullable;

/** What is known of one partition: where it ends, when others last wrote, and what we last sent. */
final class PartitionTrack {
  /** Enough to see past transaction markers, heartbeats and the odd bad record. */
  private static final int TAIL_LENGTH = 8;

  private final String topic;
  private final int number;
  private long end;
  private long trafficAt;
  private long lastGrowth;
  private @Nullable Tail unread;
  private long readAt = Long.MIN_VALUE;
  private long sentAt;
  private long lastHeartbeat = Long.MIN_VALUE;

  PartitionTrack(String topic, int number, long now) {
    this.topic = topic;
    this.number = number;
    this.trafficAt = now;
  }

  void endsAt(long offset, long now) {
    if (offset == end) {
      return;
    }
    // The end goes back when a log is truncated.
    long known = offset < end ? 0 : end;
    long from =
        Math.max(unread == null ? known : Math.min(known, unread.from()), offset - TAIL_LENGTH);
    unread = new Tail(topic, number, from, offset, now);
    lastGrowth = offset - known;
    end = offset;
    trafficAt = now;
  }

  @Nullable Tail unread() {
    return unread;
  }

  long lastGrowth() {
    return lastGrowth;
  }

  void wasRead(long now) {
    unread = null;
    readAt = now;
  }

  long readAt() {
    return readAt;
  }

  boolean wasNeverRead() {
    return readAt == Long.MIN_VALUE;
  }

  void holdsHeartbeat(long millis) {
    lastHeartbeat = Math.max(lastHeartbeat, millis);
  }

  /**
   * Partitions are looked at twice an interval, so that the first heartbeat comes within one
   * interval of the last record. The quarters leave room for a look that is early or late.
   */
  boolean wants(long heartbeat, long now, long interval) {
    return heartbeat > lastHeartbeat
        && now - trafficAt >= interval / 4
        && now - sentAt >= interval * 3 / 4;
  }

  void sent(long heartbeat, long offset, long now) {
    holdsHeartbeat(heartbeat);
    sentAt = now;
    // At any other offset somebody else has written too, which the next look must notice.
    if (offset == end) {
      end++;
    }
  }
}
