package dev.watermarkpolicy.plan;

import dev.watermarkpolicy.job.Deployment;
import dev.watermarkpolicy.job.Ledger;
import dev.watermarkpolicy.job.Mirror;
import dev.watermarkpolicy.job.SourceReport;
import dev.watermarkpolicy.policy.Setting;
import dev.watermarkpolicy.policy.Settings;
import dev.watermarkpolicy.policy.SourceSettings;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** Works out a deployment's mirror. It follows the live keys, whoever set them. */
final class Mirroring {
  private Mirroring() {}

  static Mirror of(Facts facts, Edit edit, Contest contest, Notices notices) {
    Deployment deployment = facts.deployment();
    Mirror before = facts.mirror();
    SortedMap<String, String> settings = edit.liveKeys();
    // Old heartbeats stay in the topic, even for a new deployment of the same name.
    if (before != null && before.ledger().heartbeatFilter()) {
      settings.putIfAbsent(Settings.HEARTBEAT_FILTER, "true");
    }
    boolean filters =
        Boolean.parseBoolean(settings.getOrDefault(Settings.HEARTBEAT_FILTER, "").strip());
    Ledger ledger =
        new Ledger(
            edit.ours(),
            filters,
            contest.removals(),
            deployment.restartMark().isEmpty()
                ? facts.ledger().restart()
                : deployment.restartMark(),
            contest.stoppedFor(),
            notices.announced(),
            0);
    return new Mirror(
        deployment.uid(),
        Mirror.fileOf(settings),
        filters || raisesBound(settings, facts),
        ledger.after(facts.ledger()));
  }

  /** Whether records that our bound lets in would be late by the job's own. */
  private static boolean raisesBound(Map<String, String> keys, Facts facts) {
    Settings settings = Settings.ofKeys(keys, unreadable -> {});
    List<SourceReport> reports = facts.observation().reports();
    boolean raised =
        reports.stream()
            .anyMatch(
                report -> raises(settings.forSource(report.source()), report.ownOutOfOrderness()));
    boolean allReported =
        !reports.isEmpty()
            && facts.observation().jobs().stream()
                .allMatch(
                    job ->
                        job.running()
                            && job.vertices().stream()
                                .allMatch(v -> v.measured() && (v.complete() || !v.isSource())));
    if (raised || allReported) {
      return raised;
    }
    // A job that is down is about to start pods, so what was last seen of it stands.
    Mirror before = facts.mirror();
    return settings.possible().stream()
        .anyMatch(
            source ->
                raises(source, source.duration(Setting.DECLARED_OUT_OF_ORDERNESS).orElse(null))
                    || (before != null
                        && before.agentRequired()
                        && source.has(Setting.OUT_OF_ORDERNESS)));
  }

  private static boolean raises(SourceSettings source, @Nullable Duration own) {
    return own != null
        && source
            .duration(Setting.OUT_OF_ORDERNESS)
            .filter(bound -> bound.compareTo(own) > 0)
            .isPresent();
  }
}
