package dev.watermarkpolicy.plan.facts;

import dev.watermarkpolicy.api.Names;
import dev.watermarkpolicy.job.FlinkKeys;
import dev.watermarkpolicy.job.SourceReport;
import dev.watermarkpolicy.job.Trial;
import dev.watermarkpolicy.policy.Policy;
import dev.watermarkpolicy.policy.ValidatedSpec;
import dev.watermarkpolicy.protocol.Setting;
import dev.watermarkpolicy.protocol.Settings;
import dev.watermarkpolicy.protocol.SourceSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a source's bound from being lowered until its own records have shown that to be safe. The
 * keys remember a verdict: a source that has passed gets an entry of its own, with the exact bound.
 */
public final class BoundTrials {
  private final List<Trial> trials = new ArrayList<>();
  private final List<TargetFinding> findings = new ArrayList<>();

  private final Policy policy;
  private final ValidatedSpec validated;
  private final Facts facts;
  private final Settings before;
  private final Settings settings;

  BoundTrials(Policy policy, ValidatedSpec validated, Facts facts) {
    this.policy = policy;
    this.validated = validated;
    this.facts = facts;
    Map<String, String> ours = facts.deployment().configuration().ours();
    // Keys that were taken away still say what the job was given.
    this.before =
        facts
            .agentKeys(
                ours.keySet().stream().anyMatch(FlinkKeys::isLive) ? ours : facts.stored().keys())
            .settings();
    boolean tries = !facts.offline() && !policy.audit() && validated.triesABound();
    this.settings = tries ? tried(validated.settings()) : validated.settings();
  }

  /** The policy's settings, with the bounds that may be in force now. */
  Settings settings() {
    return settings;
  }

  /** Those that go on or have failed, to be stored. */
  public List<Trial> trials() {
    return List.copyOf(trials);
  }

  public List<TargetFinding> findings() {
    return List.copyOf(findings);
  }

  private Settings tried(Settings wanted) {
    Set<String> theirs = facts.deployment().configuration().theirs().keySet();
    boolean theirBound = theirs.contains(Names.LIVE_PREFIX + Setting.OUT_OF_ORDERNESS.key());
    if (theirs.stream().anyMatch(FlinkKeys::isOfSources)) {
      return theirBound
          ? wanted
          : new Settings(forAllOrNone(wanted.defaults()), wanted.overrides());
    }
    Settings shared =
        new Settings(
            theirBound
                ? wanted.defaults()
                : forUnknownSources(wanted.defaults(), before.defaults()),
            wanted.overrides().stream()
                .map(entry -> forUnknownSources(entry, before.forSource(entry.glob())))
                .toList());
    List<SourceSettings> entries = new ArrayList<>();
    sources()
        .forEach(
            (name, reports) -> {
              SourceSettings entry =
                  wanted.overrides().stream()
                      .filter(it -> it.matches(name))
                      .findFirst()
                      .orElse(new SourceSettings(Settings.DEFAULTS_FIELD, name, Map.of()));
              if (theirBound && !entry.has(Setting.OUT_OF_ORDERNESS)) {
                return;
              }
              wanted
                  .forSource(name)
                  .duration(Setting.OUT_OF_ORDERNESS)
                  .map(bound -> decide(name, reports, bound, wanted.forSource(name)))
                  .filter(bound -> !gives(Bound.of(shared.forSource(name)), bound, reports))
                  .ifPresent(bound -> entries.add(bound.into(entry, name)));
            });
    List<String> named = entries.stream().map(SourceSettings::glob).toList();
    shared.overrides().stream()
        .filter(entry -> !named.contains(entry.glob()))
        .forEach(entries::add);
    return new Settings(shared.defaults(), entries);
  }

  /** What an entry gives a source that has not reported, such as one that the next upgrade adds. */
  private SourceSettings forUnknownSources(SourceSettings entry, SourceSettings earlier) {
    Bound was = Bound.of(earlier);
    // Once the job's sources are known, each that needs the earlier bound has its own entry.
    boolean known = facts.observation().isComplete() || !facts.stored().sources().isEmpty();
    return entry
        .duration(Setting.OUT_OF_ORDERNESS)
        .map(
            bound ->
                known && was.value().compareTo(bound) > 0
                    ? Bound.atLeast(bound)
                    : was.raisedTo(bound))
        .map(bound -> bound.into(entry, entry.glob()))
        .orElse(entry);
  }

  /**
   * Where the list of sources is the user's, the one bound is lowered only once all have passed.
   */
  private SourceSettings forAllOrNone(SourceSettings defaults) {
    return defaults
        .duration(Setting.OUT_OF_ORDERNESS)
        .map(
            bound -> {
              sources().forEach((name, reports) -> decide(name, reports, bound, defaults));
              return findings.isEmpty() && !sources().isEmpty()
                  ? Bound.exactly(bound)
                  : Bound.of(before.defaults()).raisedTo(bound);
            })
        .map(bound -> bound.into(defaults, defaults.glob()))
        .orElse(defaults);
  }

  private Bound decide(
      String source, List<SourceReport> reports, Duration wanted, SourceSettings asked) {
    Bound was = Bound.of(before.forSource(source));
    Optional<Duration> inForce = was.inForce(own(reports));
    if (inForce.filter(bound -> bound.compareTo(wanted) <= 0).isPresent()) {
      return Bound.exactly(wanted);
    }
    boolean ignored =
        asked.processingTime()
            || reports.stream()
                .allMatch(it -> it.unsupported().containsKey(Setting.OUT_OF_ORDERNESS.key()));
    if (ignored) {
      return was.raisedTo(wanted);
    }
    boolean sql = reports.stream().anyMatch(report -> report.written().kind().isSql());
    SourceTrial step = SourceTrial.of(source, sql, wanted, policy, validated, facts);
    trials.add(step.trial());
    if (step.passed()) {
      return Bound.exactly(wanted);
    }
    findings.add(step.finding(validated, inForce));
    return was.raisedTo(wanted);
  }

  /**
   * Whether the shared entries already give the source this bound. The first agent knows no least
   * bound.
   */
  private static boolean gives(Bound shared, Bound needed, List<SourceReport> reports) {
    Duration own = own(reports);
    return shared.equals(needed)
        || (own != null
            && shared.inForce(own).equals(needed.inForce(own))
            && reports.stream().noneMatch(SourceReport::hasEarlierAgent));
  }

  /** The largest of those that share a name; absent if any is not known. */
  private static @Nullable Duration own(List<SourceReport> reports) {
    List<Duration> known =
        reports.stream()
            .flatMap(report -> Stream.ofNullable(report.written().outOfOrderness()))
            .toList();
    return known.size() < reports.size() ? null : Collections.max(known);
  }

  private Map<String, List<SourceReport>> sources() {
    return facts.knownSources().stream()
        .filter(SourceReport::makesWatermarks)
        .collect(Collectors.groupingBy(SourceReport::source, TreeMap::new, Collectors.toList()));
  }
}
