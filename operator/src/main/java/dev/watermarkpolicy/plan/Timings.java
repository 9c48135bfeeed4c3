package dev.watermarkpolicy.plan;

import dev.watermarkpolicy.job.Configuration;
import dev.watermarkpolicy.job.FlinkKeys;
import dev.watermarkpolicy.job.SourceReport;
import dev.watermarkpolicy.policy.Durations;
import dev.watermarkpolicy.policy.Setting;
import dev.watermarkpolicy.policy.Settings;
import dev.watermarkpolicy.policy.SourceSettings;
import dev.watermarkpolicy.policy.SourceTiming;
import dev.watermarkpolicy.policy.Terms;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;

/** Works out, for the budget, the values that each source of a job will really have. */
final class Timings {
  private Timings() {}

  /**
   * One timing for each source that has reported, or else for each that the settings allow for.
   *
   * @param agentKeys the live keys that the job would have, and {@code settings} their meaning
   * @param restarting the restarting keys that would be ours
   */
  static List<SourceTiming> of(
      Terms terms,
      SortedMap<String, String> agentKeys,
      Settings settings,
      Map<String, String> restarting,
      Facts facts) {
    Configuration now = facts.deployment().configuration();
    Configuration then = new Configuration(restarting, now.theirs(), now.size());
    Optional<Duration> interval = then.get(FlinkKeys.INTERVAL).flatMap(Durations::ofFlink);
    if (!terms.usesAgent()) {
      Map<String, String> idle = new HashMap<>();
      then.get(FlinkKeys.SQL_IDLE_TIMEOUT)
          .flatMap(Durations::ofFlink)
          .ifPresent(timeout -> idle.put(Setting.IDLE_TIMEOUT.key(), Durations.write(timeout)));
      return SourceTiming.expected(Settings.ofKeys(idle, zero -> {}), interval.orElse(null));
    }
    List<SourceReport> reports = facts.observation().reports();
    if (reports.isEmpty()) {
      return SourceTiming.expected(settings, interval.orElse(null));
    }
    boolean intervalChanges = !then.get(FlinkKeys.INTERVAL).equals(now.get(FlinkKeys.INTERVAL));
    return reports.stream()
        .map(
            report -> {
              SourceSettings honoured =
                  honoured(settings.forSource(report.source()), report, agentKeys);
              Duration own = report.ownOutOfOrderness();
              return SourceTiming.of(
                  honoured,
                  report.source(),
                  own != null
                      ? own
                      : honoured.duration(Setting.DECLARED_OUT_OF_ORDERNESS).orElse(null),
                  report.ownIdleTimeout(),
                  intervalChanges ? interval.orElse(report.interval()) : report.interval());
            })
        .distinct()
        .toList();
  }

  /** What the source refused under other settings says nothing of these. */
  private static SourceSettings honoured(
      SourceSettings settings, SourceReport report, SortedMap<String, String> agentKeys) {
    Map<Setting, String> values = new HashMap<>(settings.values());
    if (report.runsWith(agentKeys)) {
      values.keySet().removeIf(setting -> report.unsupported().containsKey(setting.key()));
    }
    return new SourceSettings(settings.field(), settings.glob(), values);
  }
}
