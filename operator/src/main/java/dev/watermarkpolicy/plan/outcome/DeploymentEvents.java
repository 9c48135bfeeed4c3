package dev.watermarkpolicy.plan.outcome;

import static java.util.Objects.requireNonNull;

import dev.watermarkpolicy.api.Names;
import dev.watermarkpolicy.job.FlinkKeys;
import dev.watermarkpolicy.job.StoredState;
import dev.watermarkpolicy.plan.facts.Facts;
import dev.watermarkpolicy.plan.facts.MatchingPolicies;
import dev.watermarkpolicy.plan.facts.Proposal;
import dev.watermarkpolicy.plan.keys.Edit;
import dev.watermarkpolicy.policy.Policy;
import dev.watermarkpolicy.protocol.Digest;
import dev.watermarkpolicy.protocol.SessionJobKeys;
import dev.watermarkpolicy.report.Finding;
import dev.watermarkpolicy.report.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The Events of one deployment: whatever differs from what its stored state last recorded.
 *
 * @param announced digests of the findings that now hold
 */
public record DeploymentEvents(List<PlannedEvent> fresh, List<String> announced) {
  public static DeploymentEvents of(
      Facts facts, MatchingPolicies claims, Edit edit, Map<String, Outcome> outcomes) {
    StoredState stored = facts.stored();
    List<Finding> fresh = new ArrayList<>();
    keysChanged(stored, edit).ifPresent(fresh::add);
    String mark = facts.deployment().restartMark();
    if (!mark.isEmpty() && !mark.equals(stored.restart())) {
      fresh.add(
          new Finding(
              Reason.RESTARTED,
              "asked Flink's operator to restart the job, for policy "
                  + facts.deployment().policy()));
    }
    List<String> announced = new ArrayList<>();
    for (Policy policy :
        Stream.concat(claims.enforcing().stream(), claims.unsupported().stream()).toList()) {
      Outcome outcome = requireNonNull(outcomes.get(policy.name()));
      if (outcome.has(Reason.PENDING)) {
        announced.addAll(stored.announced());
        continue;
      }
      for (Finding finding : outcome.findings()) {
        Finding told =
            new Finding(finding.reason(), "policy " + policy.name() + ": " + finding.text());
        String digest =
            Digest.of(
                told.message()
                    + (finding.reason() == Reason.EFFECTIVE ? outcome.status().revision() : ""));
        if (finding.isNews()) {
          announced.add(digest);
          if (!stored.announced().contains(digest)) {
            fresh.add(told);
          }
        }
      }
    }
    if (claims.enforcing().isEmpty()) {
      // Keys from Git have no policy whose status could name them.
      for (Finding rejected : Proposal.rejected(facts.agentKeys(edit.ours()))) {
        announced.add(Digest.of(rejected.text()));
        if (!stored.announced().contains(Digest.of(rejected.text()))) {
          fresh.add(rejected);
        }
      }
    }
    String occasion = stored.sequence() + claims.winner().map(Policy::edition).orElse("");
    return new DeploymentEvents(
        fresh.stream().map(f -> new PlannedEvent(f, occasion)).toList(),
        announced.stream().distinct().sorted().toList());
  }

  /** Those of our keys that tune the job, as opposed to restarting it, without the live prefix. */
  static SortedMap<String, String> settings(Map<String, String> ours) {
    SortedMap<String, String> settings = new TreeMap<>();
    ours.forEach(
        (key, value) ->
            settings.put(
                FlinkKeys.isLive(key) ? key.substring(Names.LIVE_PREFIX.length()) : key, value));
    settings
        .keySet()
        .removeAll(Set.of(FlinkKeys.DRAIN, FlinkKeys.RESTART_NONCE, SessionJobKeys.MARK));
    return settings;
  }

  private static Optional<Finding> keysChanged(StoredState stored, Edit edit) {
    SortedMap<String, String> before = settings(stored.keys());
    SortedMap<String, String> after = settings(edit.ours());
    List<String> set =
        after.entrySet().stream()
            .filter(e -> !e.getValue().equals(before.get(e.getKey())))
            .map(Object::toString)
            .toList();
    Set<String> theirs = settings(edit.deployment().configuration().theirs()).keySet();
    List<String> removed =
        before.keySet().stream()
            .filter(key -> stored.keys().containsKey(Names.LIVE_PREFIX + key))
            .filter(key -> !after.containsKey(key) && !theirs.contains(key))
            .toList();
    if (!set.isEmpty()) {
      String policy = edit.annotations().getOrDefault(Names.POLICY_ANNOTATION, "");
      return Optional.of(
          new Finding(
              Reason.SETTINGS_INJECTED,
              "policy "
                  + policy
                  + " set "
                  + String.join(", ", set)
                  + (removed.isEmpty() ? "" : " and removed " + String.join(", ", removed))));
    }
    return removed.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Finding(
                Reason.SETTINGS_REMOVED,
                String.join(", ", removed)
                    + " no longer set; in these the job runs as written, with no restart"));
  }
}
