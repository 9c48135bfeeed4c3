package dev.watermarkpolicy.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import org.jspecify.annotations.Nullable;

/** The fields that can be set both for every source and for one. */
public sealed interface Remedies permits WatermarkSpec, SourceSpec {
  @Pattern(Syntax.DURATION)
  @Size(max = Syntax.DURATION_LENGTH)
  @JsonPropertyDescription(
      "How far a record may be behind the newest in its partition and still be on time.")
  @Nullable String outOfOrderness();

  @Pattern(Syntax.DURATION)
  @Size(max = Syntax.DURATION_LENGTH)
  @JsonPropertyDescription(
      "How long a partition with nothing unread may be silent before the watermark ignores it.")
  @Nullable String idleTimeout();

  @Pattern(Syntax.DURATION)
  @Size(max = Syntax.DURATION_LENGTH)
  @JsonPropertyDescription(
      "A record further ahead than this passes on but moves no watermark. 5m wherever"
          + " idleTimeout or advanceWhenQuiet is set.")
  @Nullable String maxFutureSkew();

  @JsonPropertyDescription(
      "Periodic emits a watermark every interval; PerEvent also after each record.")
  @Nullable Emit emit();

  @JsonPropertyDescription(
      "Event keeps the job's timestamps. Processing replaces them with arrival time (DataStream only).")
  @Nullable Time time();

  @JsonPropertyDescription("Closes the last windows when all partitions are silent.")
  @Nullable Quiet advanceWhenQuiet();

  @JsonPropertyDescription(
      "Keep copies each Kafka record that the job may drop as late to the topic <its topic>.late. Drop, if unset, does not.")
  @Nullable LateRecords lateRecords();

  enum LateRecords {
    @JsonProperty("Drop")
    DROP,
    @JsonProperty("Keep")
    KEEP
  }

  /** When and how far the watermark moves with no records. */
  record Quiet(
      @Required
          @Pattern(Syntax.DURATION)
          @Size(max = Syntax.DURATION_LENGTH)
          @JsonPropertyDescription("How long all partitions must be silent first.")
          String after,
      @Pattern(Syntax.DURATION)
          @Size(max = Syntax.DURATION_LENGTH)
          @JsonPropertyDescription(
              "How far the watermark stays behind, for producers that are only late. At least"
                  + " maxProducerLag; if unset, the larger of that and after.")
          @Nullable String holdBack) {}

  enum Emit {
    @JsonProperty("Periodic")
    PERIODIC,
    @JsonProperty("PerEvent")
    PER_EVENT
  }

  enum Time {
    @JsonProperty("Event")
    EVENT,
    @JsonProperty("Processing")
    PROCESSING
  }
}
