package dev.watermarkpolicy.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A policy as its author wrote it. */
@ValidationRule(
    value = "has(self.targetRefs) || has(self.selector)",
    message = PolicySpec.NEEDS_TARGET)
public record PolicySpec(
    @Size(min = 1, max = 1000)
        @JsonPropertyDescription("FlinkDeployments in this namespace, by name. Beats any selector.")
        @Nullable List<TargetRef> targetRefs,
    @JsonPropertyDescription("FlinkDeployments in this namespace, by their labels. {} selects all.")
        @Nullable Selector selector,
    @Required
        @Pattern(Syntax.DURATION)
        @Size(max = Syntax.DURATION_LENGTH)
        @JsonPropertyDescription("The longest that a window may wait after its end, such as 30s.")
        String latencyBudget,
    @Pattern(Syntax.DURATION)
        @Size(max = Syntax.DURATION_LENGTH)
        @JsonPropertyDescription(
            "How far one partition's producer may fall behind the rest. Counts as 0 if unset.")
        @Nullable String maxProducerLag,
    @Pattern(Syntax.SHARE)
        @Size(max = Syntax.SHARE_LENGTH)
        @JsonPropertyDescription("The share of records that may arrive late; 0.1% if unset.")
        @Nullable String lossBudget,
    @Pattern(Syntax.DURATION)
        @Size(max = Syntax.DURATION_LENGTH)
        @JsonPropertyDescription(
            "For how long a lower outOfOrderness is tried on a source's records before it applies. 5m if unset; 0s applies it at once.")
        @Nullable String trial,
    @Default("Enforce")
        @JsonPropertyDescription("Enforce applies the settings. Audit reports and applies nothing.")
        @Nullable Mode mode,
    @Default("Never")
        @JsonPropertyDescription(
            "Whether a job may be restarted to load the agent or a key that needs it. WhenSafe"
                + " restarts only jobs that keep their state; AllowStateLoss also stateless ones.")
        @Nullable Restart restart,
    @Default("Agent")
        @JsonPropertyDescription(
            "Agent applies the settings inside the TaskManagers. Native uses Flink's own keys"
                + " only, which give an unguarded idle timeout to SQL jobs.")
        @Nullable Delivery delivery,
    @JsonPropertyDescription(
            "Settings for every source. An unset field leaves the job's own behaviour.")
        @Nullable WatermarkSpec watermark,
    @Size(max = 64)
        @JsonPropertyDescription("Overrides by source or table name. The first match wins.")
        @Nullable List<SourceSpec> sources,
    @JsonPropertyDescription("Runs a producer that writes heartbeats to quiet Kafka partitions.")
        @Nullable HeartbeatSpec heartbeat) {

  public static final String NEEDS_TARGET = "one of targetRefs and selector is required";

  /** One FlinkDeployment. */
  public record TargetRef(
      @Default("FlinkDeployment") @JsonPropertyDescription("Always FlinkDeployment.")
          @Nullable TargetKind kind,
      @Required
          @Pattern(Syntax.RESOURCE_NAME)
          @Size(max = 253)
          @JsonPropertyDescription("The FlinkDeployment's name.")
          String name) {}

  public enum TargetKind {
    @JsonProperty("FlinkDeployment")
    FLINK_DEPLOYMENT
  }

  public enum Mode {
    @JsonProperty("Enforce")
    ENFORCE,
    @JsonProperty("Audit")
    AUDIT
  }

  public enum Restart {
    @JsonProperty("Never")
    NEVER,
    @JsonProperty("WhenSafe")
    WHEN_SAFE,
    @JsonProperty("AllowStateLoss")
    ALLOW_STATE_LOSS
  }

  public enum Delivery {
    @JsonProperty("Agent")
    AGENT,
    @JsonProperty("Native")
    NATIVE
  }
}
