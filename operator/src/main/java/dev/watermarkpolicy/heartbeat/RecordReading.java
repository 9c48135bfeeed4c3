package dev.watermarkpolicy.heartbeat;

/** What one record of a topic turned out to be. */
public sealed interface RecordReading {
  record Event(long millis) implements RecordReading {}

  /** One of ours. */
  record Heartbeat(long millis) implements RecordReading {}

  /** The cause never quotes the record, since it goes into status. */
  record Unreadable(String cause) implements RecordReading {}
}
