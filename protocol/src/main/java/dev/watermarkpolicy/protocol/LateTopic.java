package dev.watermarkpolicy.protocol;

import java.util.Arrays;

/**
 * Where a topic's late records are copied to. The name is fixed, so no policy can aim a job's
 * credentials elsewhere.
 */
public final class LateTopic {
  private LateTopic() {}

  public static String of(String topic) {
    return topic + ".late";
  }

  /** Why copies can't be written. */
  public enum Fault {
    TOPIC_NOT_FOUND("TopicNotFound"),
    NOT_AUTHORIZED("NotAuthorized"),
    BROKER_UNREACHABLE("BrokerUnreachable"),
    RECORD_TOO_LARGE("RecordTooLarge"),
    REJECTED("Rejected");

    private final String label;

    Fault(String label) {
      this.label = label;
    }

    /** One that only a later agent knows counts as a rejection. */
    public static Fault labelled(String label) {
      return Arrays.stream(values())
          .filter(it -> it.label.equals(label))
          .findFirst()
          .orElse(REJECTED);
    }

    public String label() {
      return label;
    }

    /** Whether it says nothing of the next record, so that trying this one again is of no use. */
    public boolean isOfOneRecord() {
      return this == RECORD_TOO_LARGE || this == REJECTED;
    }
  }
}
