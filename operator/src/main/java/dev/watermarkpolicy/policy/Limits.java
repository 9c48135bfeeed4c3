package dev.watermarkpolicy.policy;

import dev.watermarkpolicy.protocol.Durations;
import dev.watermarkpolicy.protocol.Setting;
import dev.watermarkpolicy.protocol.SourceSettings;
import dev.watermarkpolicy.report.Finding;
import dev.watermarkpolicy.report.Reason;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a cluster policy lets the policies of its jobs ask for. */
public record Limits(
    @Nullable Duration maxLatencyBudget,
    @Nullable Share maxLossBudget,
    @Nullable Duration minIdleTimeout,
    @Nullable Duration minTrial) {

  /** One refusal for each field that is past a limit of the named cluster policy. */
  List<Finding> refusals(ValidatedSpec spec, String owner) {
    List<Finding> found = new ArrayList<>();
    if (maxLatencyBudget != null && spec.latencyBudget().compareTo(maxLatencyBudget) > 0) {
      found.add(
          refusal(
              "spec.latencyBudget",
              show(spec.latencyBudget()),
              "over the maxLatencyBudget",
              show(maxLatencyBudget),
              owner));
    }
    if (maxLossBudget != null && spec.lossBudget().ratio() > maxLossBudget.ratio()) {
      found.add(
          refusal(
              "spec.lossBudget",
              spec.lossBudget(),
              "over the maxLossBudget",
              maxLossBudget,
              owner));
    }
    if (minTrial != null && spec.trial().compareTo(minTrial) < 0) {
      found.add(
          refusal("spec.trial", show(spec.trial()), "below the minTrial", show(minTrial), owner));
    }
    for (SourceSettings source : spec.settings().asWritten()) {
      Duration idle = source.duration(Setting.IDLE_TIMEOUT).orElse(null);
      if (minIdleTimeout != null && idle != null && idle.compareTo(minIdleTimeout) < 0) {
        found.add(
            refusal(
                source.fieldOf(Setting.IDLE_TIMEOUT),
                show(idle),
                "below the minIdleTimeout",
                show(minIdleTimeout),
                owner));
      }
    }
    return found;
  }

  private static Finding refusal(
      String field, Object value, String how, Object limit, String owner) {
    return new Finding(
        Reason.LIMIT_EXCEEDED,
        field,
        "%s is %s of %s that policy %s sets".formatted(value, how, limit, owner));
  }

  private static String show(Duration duration) {
    return Durations.show(duration);
  }
}
