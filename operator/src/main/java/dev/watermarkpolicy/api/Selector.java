package dev.watermarkpolicy.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A Kubernetes label selector. */
public record Selector(
    @Size(max = 64)
        @JsonPropertyDescription("Labels that must all have these values.")
        @JsonSetter(contentNulls = Nulls.SKIP)
        @Nullable Map<String, String> matchLabels,
    @Size(max = 64) @JsonPropertyDescription("Requirements that must all hold.")
        @Nullable List<Requirement> matchExpressions) {

  public boolean matches(Map<String, String> labels) {
    return (matchLabels == null || labels.entrySet().containsAll(matchLabels.entrySet()))
        && (matchExpressions == null || matchExpressions.stream().allMatch(r -> r.holds(labels)));
  }

  /** One test of one label. */
  public record Requirement(
      @Required @Size(min = 1, max = 317) @JsonPropertyDescription("The label's key.") String key,
      @Required @JsonPropertyDescription("How the label relates to the values.") Operator operator,
      @Size(max = 1000)
          @JsonPropertyDescription("Required for In and NotIn; not allowed for the others.")
          @Nullable List<String> values) {

    public boolean wellFormed() {
      boolean hasValues = values != null && !values.isEmpty();
      return hasValues == (operator == Operator.IN || operator == Operator.NOT_IN);
    }

    private boolean holds(Map<String, String> labels) {
      String label = labels.get(key);
      boolean listed = label != null && values != null && values.contains(label);
      return switch (operator) {
        case IN -> listed;
        case NOT_IN -> !listed;
        case EXISTS -> label != null;
        case DOES_NOT_EXIST -> label == null;
      };
    }
  }

  public enum Operator {
    @JsonProperty("In")
    IN,
    @JsonProperty("NotIn")
    NOT_IN,
    @JsonProperty("Exists")
    EXISTS,
    @JsonProperty("DoesNotExist")
    DOES_NOT_EXIST
  }
}
