package dev.watermarkpolicy.policy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.watermarkpolicy.api.Json;
import dev.watermarkpolicy.api.PolicySpec;
import dev.watermarkpolicy.report.Finding;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A WatermarkPolicy, read and judged on its own.
 *
 * @param created its creation time as RFC 3339, or empty if it is not in a cluster yet
 * @param validated absent if the policy can't be read
 * @param verdict its budget with Flink's default interval, before any job is looked at
 * @param findings every refusal and warning that needs no job
 * @param halted whether a failed restart halts this edition's restarts
 */
public record Policy(
    String namespace,
    String name,
    String uid,
    long generation,
    String created,
    boolean audit,
    Scope scope,
    @Nullable ValidatedSpec validated,
    BudgetVerdict verdict,
    List<Finding> findings,
    boolean halted) {

  /** Reads any JSON tree: what is wrong with it becomes findings. */
  public static Policy read(JsonNode resource) {
    JsonNode metadata = resource.path("metadata");
    JsonNode spec = resource.path("spec");
    List<Finding> findings = new ArrayList<>(PolicySchema.violations(resource));
    ValidatedSpec validated =
        findings.isEmpty()
            ? SpecValidator.read(Json.MAPPER.convertValue(spec, PolicySpec.class), findings)
            : null;
    BudgetVerdict verdict = BudgetVerdict.unknown("the policy can't be read");
    if (validated != null && findings.isEmpty()) {
      verdict =
          Budget.judge(
              validated, SourceTiming.expected(validated.deliverable(), validated.interval()));
      findings.addAll(PolicyRules.check(validated));
      findings.addAll(verdict.excesses());
    } else {
      validated = null;
    }
    Scope scope = Scope.read(spec, findings);
    JsonNode restart = resource.at("/status/restart");
    boolean halts =
        restart.hasNonNull("failure")
            && restart.path("generation").asLong() == metadata.path("generation").asLong();
    return new Policy(
        metadata.path("namespace").asText("default"),
        metadata.path("name").asText(),
        metadata.path("uid").asText(),
        metadata.path("generation").asLong(),
        metadata.path("creationTimestamp").asText(""),
        spec.path("mode").asText().equals("Audit"),
        scope,
        validated,
        verdict,
        List.copyOf(findings),
        halts);
  }

  /** The findings for which this policy injects nothing new. */
  public List<Finding> refusals() {
    return findings.stream().filter(Finding::refuses).toList();
  }

  /** Differs for each edit of the spec, and for a new policy of the same name. */
  public String edition() {
    return uid + "/" + generation;
  }
}
