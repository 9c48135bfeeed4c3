package dev.watermarkpolicy.heartbeat;

/** What one record of a topic turned out to be. */
public sealed interface Reading {
  record Event(long millis) implements Reading {}

  /** One of ours. */
  record Heartbeat(long millis) implements Reading {}

  /** The cause never quotes the record, since it goes into status. */
  record Unreadable(String cause) implements Reading {}
}
