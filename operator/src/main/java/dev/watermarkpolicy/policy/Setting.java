package dev.watermarkpolicy.policy;

import java.util.Arrays;
import java.util.Optional;

/** The settings of one source: each one's field in a policy, and its key for the agent. */
public enum Setting {
  OUT_OF_ORDERNESS("outOfOrderness", "out-of-orderness"),
  IDLE_TIMEOUT("idleTimeout", "idle-timeout"),
  MAX_FUTURE_SKEW("maxFutureSkew", "max-future-skew"),
  EMIT("emit", "emit"),
  TIME("time", "time"),
  QUIET_AFTER("advanceWhenQuiet.after", "advance-when-quiet.after"),
  QUIET_HOLD_BACK("advanceWhenQuiet.holdBack", "advance-when-quiet.hold-back"),
  DECLARED_OUT_OF_ORDERNESS("declaredOutOfOrderness", "declared-out-of-orderness"),
  NEVER_WAIT("neverWait", "never-wait"),
  /** A field of the spec itself, which holds for every source. */
  MAX_PRODUCER_LAG("maxProducerLag", "max-producer-lag");

  static final String PER_EVENT = "PerEvent";
  static final String PROCESSING = "Processing";

  private final String field;
  private final String key;

  Setting(String field, String key) {
    this.field = field;
    this.key = key;
  }

  public String field() {
    return field;
  }

  public String key() {
    return key;
  }

  /**
   * The value in the one form that keys hold.
   *
   * @throws IllegalArgumentException with a message for the user
   */
  public String canonical(String value) {
    return switch (this) {
      case EMIT -> oneOf(value, "Periodic", PER_EVENT);
      case TIME -> oneOf(value, "Event", PROCESSING);
      case NEVER_WAIT -> oneOf(value, "true", "false");
      case IDLE_TIMEOUT, MAX_FUTURE_SKEW, QUIET_AFTER -> Durations.write(Durations.positive(value));
      case OUT_OF_ORDERNESS, QUIET_HOLD_BACK, DECLARED_OUT_OF_ORDERNESS, MAX_PRODUCER_LAG ->
          Durations.write(Durations.parse(value));
    };
  }

  public static Optional<Setting> withKey(String key) {
    return Arrays.stream(values()).filter(s -> s.key.equals(key)).findFirst();
  }

  private static String oneOf(String value, String first, String second) {
    if (!value.equals(first) && !value.equals(second)) {
      throw new IllegalArgumentException("must be " + first + " or " + second);
    }
    return value;
  }
}
