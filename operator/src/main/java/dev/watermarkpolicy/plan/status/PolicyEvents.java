package dev.watermarkpolicy.plan.status;

import static java.util.Objects.requireNonNullElse;

import dev.watermarkpolicy.api.PolicyStatus;
import dev.watermarkpolicy.api.TargetState;
import dev.watermarkpolicy.api.TargetStatus;
import dev.watermarkpolicy.plan.outcome.Outcome;
import dev.watermarkpolicy.policy.Policy;
import dev.watermarkpolicy.report.Finding;
import dev.watermarkpolicy.report.Reason;
import dev.watermarkpolicy.report.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The Events of one policy: whatever differs from its last status. Targets with the same news share
 * one.
 */
final class PolicyEvents {
  private static final int MOST_ABOUT_TARGETS = 10;

  private PolicyEvents() {}

  static Stream<Finding> of(
      Policy policy, PolicyStatus before, PolicyStatus after, List<Outcome> shown) {
    boolean edited = before.observedGeneration() != policy.generation();
    return Stream.of(
            edited ? validation(policy) : Stream.<Finding>empty(),
            condition(
                Conditions.EFFECTIVE,
                shown.isEmpty() ? Reason.TARGET_NOT_FOUND : Reason.SOURCE_NOT_FOUND,
                before,
                after),
            heartbeats(before, after),
            policy.refusals().isEmpty()
                ? targets(policy, before, after, shown)
                : Stream.<Finding>empty())
        .flatMap(findings -> findings);
  }

  private static Stream<Finding> validation(Policy policy) {
    return Stream.concat(
        policy.refusals().isEmpty()
            ? Stream.of(new Finding(Reason.POLICY_ACCEPTED, policy.verdict().message()))
            : Stream.empty(),
        policy.findings().stream());
  }

  private static Stream<Finding> condition(
      String type, Reason reason, PolicyStatus before, PolicyStatus after) {
    Predicate<PolicyStatus.Condition> holds =
        condition -> condition.reason().equals(reason.label());
    return after
        .condition(type)
        .filter(holds)
        .filter(c -> before.condition(type).filter(holds).isEmpty())
        .stream()
        .map(condition -> new Finding(reason, condition.message()));
  }

  /** A fault is news again when it names something else, such as another consumer group. */
  private static Stream<Finding> heartbeats(PolicyStatus before, PolicyStatus after) {
    Optional<PolicyStatus.Condition> was = before.condition(Conditions.HEARTBEAT_READY);
    Optional<PolicyStatus.Condition> is = after.condition(Conditions.HEARTBEAT_READY);
    if (is.isEmpty()) {
      return was.stream()
          .map(
              last ->
                  new Finding(
                      Reason.HEARTBEATS_REMOVED,
                      "no more heartbeats are sent; those in the topics stay, so consumers must go on filtering"));
    }
    PolicyStatus.Condition now = is.get();
    return Reason.labelled(now.reason())
        .filter(reason -> reason.severity() != Reason.Severity.QUIET)
        .filter(
            reason ->
                was.filter(
                        last ->
                            last.reason().equals(now.reason())
                                && (!reason.isProblem() || last.message().equals(now.message())))
                    .isEmpty())
        .map(reason -> new Finding(reason, now.message()))
        .stream();
  }

  private static Stream<Finding> targets(
      Policy policy, PolicyStatus before, PolicyStatus after, List<Outcome> shown) {
    Map<String, TargetStatus> earlier = new HashMap<>();
    requireNonNullElse(before.targets(), List.<TargetStatus>of())
        .forEach(target -> earlier.put(target.name(), target));
    Map<Finding, List<String>> news = new LinkedHashMap<>();
    for (Outcome outcome : shown) {
      TargetStatus now = outcome.status();
      TargetStatus was = earlier.get(now.name());
      // One that only moves up into the bounded list has no news.
      if (was == null
          && count(after, now.state()) <= count(before, now.state())
          && total(before) > earlier.size()) {
        continue;
      }
      boolean injected =
          now.revision() != null && (was == null || !now.revision().equals(was.revision()));
      Stream.concat(
              injected
                  ? Stream.of(
                      new Finding(
                          Reason.SETTINGS_INJECTED, "this policy's settings are now written"))
                  : Stream.empty(),
              outcome.findings().stream()
                  .filter(f -> f.isNews() && !policy.findings().contains(f))
                  .filter(
                      f ->
                          was == null
                              || !(was.message().equals(now.message())
                                  || was.message().contains(f.text()))))
          .forEach(
              finding -> news.computeIfAbsent(finding, f -> new ArrayList<>()).add(now.name()));
    }
    return news.entrySet().stream()
        .limit(MOST_ABOUT_TARGETS)
        .map(
            e ->
                new Finding(
                    e.getKey().reason(), Text.some(e.getValue()) + ": " + e.getKey().text()));
  }

  private static int count(PolicyStatus status, TargetState state) {
    return status.counts() == null ? 0 : status.counts().getOrDefault(state.label(), 0);
  }

  private static int total(PolicyStatus status) {
    return Arrays.stream(TargetState.values()).mapToInt(state -> count(status, state)).sum();
  }
}
