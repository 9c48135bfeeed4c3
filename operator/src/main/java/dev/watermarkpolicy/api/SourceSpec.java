package dev.watermarkpolicy.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Size;
import org.jspecify.annotations.Nullable;

/** The settings for the sources whose name or topic matches, or both if both are set. */
public record SourceSpec(
    @Size(min = 1, max = 253)
        @JsonPropertyDescription(
            "The source's or table's whole name; * and ? are wildcards. Required, unless topic is set.")
        @Nullable String name,
    @Size(min = 1, max = 253)
        @JsonPropertyDescription(
            "A Kafka topic that the source subscribes to, or the text of its pattern; * and ? are wildcards.")
        @Nullable String topic,
    @Nullable String outOfOrderness,
    @Nullable String idleTimeout,
    @Nullable String maxFutureSkew,
    @Nullable Emit emit,
    @Nullable Time time,
    @Nullable Quiet advanceWhenQuiet,
    @Nullable LateRecords lateRecords,
    @Pattern(Syntax.DURATION)
        @Size(max = Syntax.DURATION_LENGTH)
        @JsonPropertyDescription(
            "The bound that the job's own code has, for a source whose bound the agent cannot"
                + " read. It must be exact.")
        @Nullable String declaredOutOfOrderness,
    @JsonPropertyDescription(
            "For a dimension table or a control stream: the source holds the watermark back only"
                + " while it has a backlog.")
        @Nullable Boolean neverWait)
    implements Remedies {}
