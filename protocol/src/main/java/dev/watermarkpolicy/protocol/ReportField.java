package dev.watermarkpolicy.protocol;

/**
 * The field names in the agent's three JSON gauges: a source's settings ({@code report}), a
 * source's traffic, and an operator's event time.
 */
public enum ReportField {
  /** Present in all three gauges. */
  VERSION("v"),

  // A source's settings.
  SOURCE("source"),
  KIND("kind"),
  TOPICS("topics"),
  SETTINGS_DIGEST("settings"),
  KEYS_VERSION("keys"),
  SETTINGS_ERROR("settingsError"),
  KAFKA_GROUP("kafkaGroup"),
  INTERVAL("intervalMs"),
  OWN_OUT_OF_ORDERNESS("ownOutOfOrdernessMs"),
  OWN_IDLE_TIMEOUT("ownIdleTimeoutMs"),
  OUT_OF_ORDERNESS("outOfOrdernessMs"),
  IDLE_TIMEOUT("idleTimeoutMs"),
  MAX_PRODUCER_LAG("maxProducerLagMs"),
  NEVER_WAIT("neverWait"),
  MAX_FUTURE_SKEW("maxFutureSkewMs"),
  SKEW_NEEDED("skewNeededMs"),
  EMIT("emit"),
  TIME("time"),
  QUIET_AFTER("quietAfterMs"),
  QUIET_HOLD_BACK("quietHoldBackMs"),
  BACKLOG("backlog"),
  FILTERS_HEARTBEATS("filtersHeartbeats"),
  LAG_UNKNOWN("lagUnknown"),
  OUTAGE_HOLD("outageHoldMs"),
  STOPPED("stopped"),
  /** An object, present while the agent tunes the bound. It has the next five fields. */
  TUNING("tuning"),
  AUTO("auto"),
  CEILING("ceilingMs"),
  EVIDENCE_PERCENT("evidencePercent"),
  /** The bound that is in force once the evidence is complete. */
  TUNED("tunedMs"),
  LOSING("losing"),
  DELETED_TOPICS("deletedTopics"),
  KEEPS_LATE("keepsLate"),
  LATE_TOPIC_FAULTS("lateTopicFaults"),
  UNSUPPORTED("unsupported"),
  /** Added by the operator, from the job's plan. */
  REBALANCED("rebalanced"),

  // A source's traffic, and each of its splits.
  AT("at"),
  RECORDS("records"),
  LATE("late"),
  /** An object with the RECORDS and LATE of the last minutes, under the present settings. */
  RECENT("recent"),
  DISORDER("disorder"),
  GAPS("gaps"),
  /**
   * For each bound, the share of recent records that would be late in the worst partition, in units
   * of 1 / {@link #PARTS}.
   */
  WORST_DISORDER("worstDisorder"),
  /**
   * A histogram of how far each out-of-order record was behind the subtask's slowest flowing split,
   * as of the last watermark interval.
   */
  BEHIND_LOWEST("behindLowest"),
  PAUSES("pauses"),
  /** The longest silence that ended with a batch of the records from during it. */
  BATCH("batchMs"),
  DELAY("delayMs"),
  KEPT("kept"),
  NOT_KEPT("notKept"),
  IDLE("idle"),
  /** The watermark that a subtask would emit, while it waits for a lower input elsewhere. */
  UNHELD("unheldWatermark"),
  /** The name of an {@link UnreadSign}, for a source whose backlog no broker confirms. */
  UNREAD("unread"),
  /** Whether it is an assigner that no setting can give a watermark for each partition. */
  MIXES_PARTITIONS("mixesPartitions"),
  SPLITS("splits"),
  SPLIT_ID("id"),
  WATERMARK("watermark"),
  SILENT("silentMs"),

  // An operator's event time. This gauge also has AT, WATERMARK and the DELAY that the operator
  // adds to watermarks, and for each input RECORDS, LATE and ACCEPTED.
  TIMERS("timers"),
  /**
   * Whether the operator is of a kind that waits for event time, even before it has set a timer.
   */
  WAITS("waits"),
  /** Whether it has no key and handles watermarks itself, as a sink that commits by them does. */
  SINK("sink"),
  /** Whether it is a sink that stores its watermark only with a commit of new rows. */
  NEEDS_COMMIT("needsCommit"),
  /** Whether it receives pre-aggregated bundles, and counts a late bundle as one record. */
  BUNDLES("bundles"),
  /** Whether its second input is a versioned table. */
  JOINS_TABLE("joinsTable"),
  WINDOW("windowMs"),
  SLIDE("slideMs"),
  /** Records that were behind the watermark, and that the operator processed all the same. */
  ACCEPTED("accepted"),
  INPUTS("inputs"),
  ALLOWED_LATENESS("allowedLatenessMs"),
  SIDE_OUTPUT("sideOutput");

  /** The value of {@link #VERSION}. A reader ignores members that it does not know. */
  public static final int FORMAT = 1;

  /** Shares are reported as whole numbers, and this value means 100%. */
  public static final long PARTS = 1_000_000_000;

  /** A split counts as flowing until it has been silent for this long. */
  public static final long FLOWING_MS = 1000;

  private final String json;

  ReportField(String json) {
    this.json = json;
  }

  public String json() {
    return json;
  }
}
