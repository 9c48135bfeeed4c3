package dev.watermarkpolicy.protocol;

import java.util.Arrays;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** The settings of one source: each one's field in a policy, its key, and the values it takes. */
public enum Setting {
  OUT_OF_ORDERNESS("outOfOrderness", "out-of-orderness", Setting::duration),
  IDLE_TIMEOUT("idleTimeout", "idle-timeout", Setting::positiveDuration),
  MAX_FUTURE_SKEW("maxFutureSkew", "max-future-skew", Setting::positiveDuration),
  EMIT("emit", "emit", value -> oneOf(value, "Periodic", Setting.PER_EVENT)),
  TIME("time", "time", value -> oneOf(value, "Event", Setting.PROCESSING)),
  QUIET_AFTER("advanceWhenQuiet.after", "advance-when-quiet.after", Setting::positiveDuration),
  QUIET_HOLD_BACK("advanceWhenQuiet.holdBack", "advance-when-quiet.hold-back", Setting::duration),
  DECLARED_OUT_OF_ORDERNESS(
      "declaredOutOfOrderness", "declared-out-of-orderness", Setting::duration),
  NEVER_WAIT("neverWait", "never-wait", value -> oneOf(value, "true", "false"), 2),
  LATE_RECORDS("lateRecords", "late-records", value -> oneOf(value, "Drop", Setting.KEEP), 2),
  /** No field of a policy: the operator writes it in place of a bound that is yet to be tried. */
  MIN_OUT_OF_ORDERNESS("minOutOfOrderness", "min-out-of-orderness", Setting::duration, 2),
  /** A field of the spec itself, which holds for every source. */
  MAX_PRODUCER_LAG("maxProducerLag", "max-producer-lag", Setting::duration, 2);

  /** Rises whenever keys are added, so that the operator can tell which of them an agent knows. */
  public static final int VERSION = 2;

  static final String PER_EVENT = "PerEvent";
  static final String PROCESSING = "Processing";
  static final String KEEP = "Keep";

  private final String field;
  private final String key;
  private final int since;

  @SuppressWarnings("ImmutableEnumChecker") // The functions hold no state.
  private final UnaryOperator<String> canonical;

  Setting(String field, String key, UnaryOperator<String> canonical) {
    this(field, key, canonical, 1);
  }

  Setting(String field, String key, UnaryOperator<String> canonical, int since) {
    this.field = field;
    this.key = key;
    this.canonical = canonical;
    this.since = since;
  }

  public String field() {
    return field;
  }

  public String key() {
    return key;
  }

  /** The first {@link #VERSION} that has this setting. */
  public int since() {
    return since;
  }

  /** Whether it states a fact about one source, and so makes no sense for all. */
  boolean describesOneSource() {
    return this == DECLARED_OUT_OF_ORDERNESS || this == NEVER_WAIT;
  }

  /**
   * The value in the one form that the operator writes.
   *
   * @throws IllegalArgumentException with a message for the user
   */
  public String canonical(String value) {
    return canonical.apply(value);
  }

  /** The setting of a key, whether that is for all sources or begins with {@code sources.N.}. */
  public static Optional<Setting> withKey(String key) {
    String name = key.replaceFirst("^sources\\.[0-9]+\\.", "");
    return Arrays.stream(values()).filter(setting -> setting.key.equals(name)).findFirst();
  }

  private static String duration(String value) {
    return Durations.write(Durations.parse(value));
  }

  private static String positiveDuration(String value) {
    return Durations.write(Durations.positive(value));
  }

  private static String oneOf(String value, String first, String second) {
    if (!value.equals(first) && !value.equals(second)) {
      throw new IllegalArgumentException("must be " + first + " or " + second);
    }
    return value;
  }
}
