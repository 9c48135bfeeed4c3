package dev.watermarkpolicy.policy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.watermarkpolicy.api.Json;
import dev.watermarkpolicy.api.Selector;
import dev.watermarkpolicy.report.Finding;
import dev.watermarkpolicy.report.Reason;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The FlinkDeployments that a policy asks for.
 *
 * @param readable false if the policy is so malformed that it might mean others too
 */
public record Scope(Set<String> names, @Nullable Selector selector, boolean readable) {
  /** Reads what it can, so that a fault elsewhere in the policy does not release its targets. */
  static Scope read(JsonNode spec, List<Finding> problems) {
    Set<String> names = new TreeSet<>();
    spec.path("targetRefs").forEach(ref -> names.add(ref.path("name").asText()));
    Selector selector =
        faulty(problems, "spec.selector")
            ? null
            : Json.bind(spec.path("selector"), Selector.class).orElse(null);
    if (selector != null && selector.matchExpressions() != null) {
      List<Selector.Requirement> requirements = selector.matchExpressions();
      for (int i = 0; i < requirements.size(); i++) {
        if (!requirements.get(i).wellFormed()) {
          problems.add(
              new Finding(
                  Reason.INVALID_POLICY,
                  "spec.selector.matchExpressions[" + i + "].values",
                  "In and NotIn need values, and Exists and DoesNotExist take none"));
          selector = null;
        }
      }
    }
    boolean readable =
        (selector != null || !names.isEmpty())
            && !faulty(problems, "spec.selector")
            && !faulty(problems, "spec.targetRefs");
    return new Scope(names, selector, readable);
  }

  public boolean selects(Map<String, String> labels) {
    return selector != null && selector.matches(labels);
  }

  private static boolean faulty(List<Finding> problems, String field) {
    return problems.stream().anyMatch(p -> p.field().startsWith(field));
  }
}
