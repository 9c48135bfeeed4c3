package dev.watermarkpolicy.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Size;
import org.jspecify.annotations.Nullable;

/** The settings for every source. */
public record WatermarkSpec(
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
            "Flink's pipeline.auto-watermark-interval. Changing it needs a restart.")
        @Nullable String interval)
    implements Remedies {}
