package dev.watermarkpolicy.agent.settings;

import java.util.List;

/** A setting that can be given for all sources or for some. */
public enum Key {
  OUT_OF_ORDERNESS("out-of-orderness"),
  DECLARED_OUT_OF_ORDERNESS("declared-out-of-orderness"),
  IDLE_TIMEOUT("idle-timeout"),
  MAX_PRODUCER_LAG("max-producer-lag"),
  NEVER_WAIT("never-wait"),
  MAX_FUTURE_SKEW("max-future-skew"),
  EMIT("emit"),
  TIME("time"),
  QUIET_AFTER("advance-when-quiet.after"),
  QUIET_HOLD_BACK("advance-when-quiet.hold-back");

  /** Rises whenever keys are added, so that the operator can tell which of them an agent knows. */
  public static final int VERSION = 2;

  private final String text;

  Key(String text) {
    this.text = text;
  }

  /** The key as the file spells it. */
  public String text() {
    return text;
  }

  /** Whether it states a fact about one source, and so makes no sense for all. */
  boolean describesOneSource() {
    return this == DECLARED_OUT_OF_ORDERNESS || this == NEVER_WAIT;
  }

  static Key named(String text) {
    for (Key key : values()) {
      if (key.text.equals(text)) {
        return key;
      }
    }
    throw new IllegalArgumentException("no such setting");
  }

  /** Milliseconds as a Long, or one of the key's words. */
  Object parse(String value) {
    switch (this) {
      case EMIT:
        return oneOf(value, "Periodic", "PerEvent");
      case NEVER_WAIT:
        return oneOf(value, "true", "false");
      case TIME:
        return oneOf(value, "Event", "Processing");
      case IDLE_TIMEOUT:
      case QUIET_AFTER:
        long millis = Durations.millis(value);
        if (millis == 0) {
          throw new IllegalArgumentException("must be more than zero");
        }
        return millis;
      default:
        return Durations.millis(value);
    }
  }

  static String oneOf(String value, String first, String second) {
    if (!List.of(first, second).contains(value)) {
      throw new IllegalArgumentException(
          "\"" + value + "\" is neither " + first + " nor " + second);
    }
    return value;
  }
}
