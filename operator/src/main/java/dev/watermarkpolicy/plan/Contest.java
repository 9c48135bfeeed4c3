package dev.watermarkpolicy.plan;

import dev.watermarkpolicy.api.TargetState;
import dev.watermarkpolicy.job.Configuration;
import dev.watermarkpolicy.job.FlinkKeys;
import dev.watermarkpolicy.job.Ledger;
import dev.watermarkpolicy.policy.Policy;
import dev.watermarkpolicy.protocol.Durations;
import dev.watermarkpolicy.report.Reason;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Notices a writer that takes our keys away again and again, so that we stop and do not fight.
 *
 * @param removals when they were lately found taken away, in epoch seconds
 * @param stoppedFor the edition of the policy for which we gave up, or empty
 */
record Contest(List<Long> removals, String stoppedFor) {
  static final Contest NONE = new Contest(List.of(), "");

  private static final int LIMIT = 5;
  private static final Duration WINDOW = Duration.ofMinutes(10);

  /** As the ledger has it. */
  static Contest kept(Facts facts) {
    return new Contest(facts.ledger().removals(), facts.ledger().stoppedFor());
  }

  static Contest over(Policy policy, Map<String, String> wanted, Facts facts) {
    Ledger ledger = facts.ledger();
    String edition = policy.edition();
    if (!ledger.stoppedFor().isEmpty()) {
      return ledger.stoppedFor().equals(edition) ? kept(facts) : NONE;
    }
    Configuration configuration = facts.deployment().configuration();
    boolean taken =
        ledger.keys().keySet().stream()
            .anyMatch(
                key ->
                    FlinkKeys.isLive(key)
                        && wanted.containsKey(key)
                        && configuration.get(key).isEmpty());
    if (!taken) {
      return kept(facts);
    }
    long now = facts.now().getEpochSecond();
    List<Long> removals =
        Stream.concat(
                ledger.removals().stream().filter(at -> now - at < WINDOW.toSeconds()),
                Stream.of(now))
            .toList();
    return new Contest(removals, removals.size() >= LIMIT ? edition : "");
  }

  boolean stopped() {
    return !stoppedFor.isEmpty();
  }

  static Standing standing() {
    return new Standing(
        TargetState.CONFLICTED,
        Reason.KEYS_CONTESTED,
        "another writer removed our keys %d times in %s, so we have stopped writing them; have it patch or apply, and then edit the policy, or commit the output of render"
            .formatted(LIMIT, Durations.show(WINDOW)));
  }
}
