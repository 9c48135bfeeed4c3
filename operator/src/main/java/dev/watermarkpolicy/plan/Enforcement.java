package dev.watermarkpolicy.plan;

import dev.watermarkpolicy.api.Names;
import dev.watermarkpolicy.api.TargetState;
import dev.watermarkpolicy.job.Deployment;
import dev.watermarkpolicy.job.FlinkKeys;
import dev.watermarkpolicy.job.JobView;
import dev.watermarkpolicy.job.Observation;
import dev.watermarkpolicy.job.SourceReport;
import dev.watermarkpolicy.policy.Durations;
import dev.watermarkpolicy.policy.Policy;
import dev.watermarkpolicy.policy.Setting;
import dev.watermarkpolicy.policy.Settings;
import dev.watermarkpolicy.policy.Terms;
import dev.watermarkpolicy.policy.Verdict;
import dev.watermarkpolicy.report.Finding;
import dev.watermarkpolicy.report.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** What the winning policy does to a deployment, and where that leaves it. */
record Enforcement(Edit edit, Contest contest, Outcome outcome) {
  private static final Pattern SQL_OPERATOR = Pattern.compile("\\[[0-9]+]");

  static Enforcement of(Policy policy, Claims claims, Facts facts) {
    Deployment deployment = facts.deployment();
    // Settings outlive a refusal, but not the policy that they came from.
    boolean orphaned =
        claims.enforcing().stream().noneMatch(p -> p.name().equals(deployment.policy()));
    Edit unchanged = orphaned ? withdrawal(deployment) : Edit.none(deployment);
    Terms terms = policy.terms();
    if (terms == null || !policy.refusals().isEmpty()) {
      return new Enforcement(
          unchanged,
          Contest.NONE,
          Outcome.of(policy, deployment, policy.verdict(), refused(policy.refusals())));
    }
    Proposal proposal = Proposal.of(policy, terms, facts);
    Verdict verdict = proposal.verdict();
    if (facts.observation() instanceof Observation.Pending
        && (verdict.isUnknown() || verdict.isOver())) {
      return new Enforcement(
          Edit.none(deployment), Contest.kept(facts), Outcome.pending(policy, deployment.name()));
    }
    List<Standing> standings = new ArrayList<>();
    proposal
        .overrides()
        .forEach(override -> standings.add(new Standing(TargetState.OVERRIDDEN, override)));
    Edit edit = injection(proposal, deployment);
    if (verdict.isOver() && !edit.isEmpty()) {
      standings.addAll(refused(verdict.excesses()));
      return new Enforcement(
          unchanged,
          Contest.NONE,
          Outcome.of(policy, deployment, verdict, standings).seeing(facts, null));
    }
    Contest contest = Contest.over(proposal, facts);
    if (contest.stopped() && !edit.isEmpty()) {
      Verdict unknown = Verdict.unknown("the policy's settings are not in the spec");
      return new Enforcement(
          Edit.none(deployment),
          contest,
          Outcome.of(policy, deployment, unknown, List.of(Contest.standing())));
    }
    verdict.excesses().forEach(excess -> standings.add(new Standing(TargetState.UNKNOWN, excess)));
    policy.findings().stream()
        .filter(finding -> finding.reason() == Reason.NEEDS_AGENT)
        .forEach(finding -> standings.add(new Standing(TargetState.UNSUPPORTED, finding)));
    if (terms.filtersHeartbeats()) {
      Filtering.beforeAssigners(facts)
          .forEach(limit -> standings.add(new Standing(TargetState.UNSUPPORTED, limit)));
    }
    Confirmation confirmation =
        edit.liveKeys().isEmpty() ? null : new Confirmation(facts, edit.liveKeys());
    List<Standing> confirmed =
        new ArrayList<>(
            confirmation == null
                ? List.of(unconfirmed(proposal, facts))
                : confirmation.standings());
    boolean needsAgent =
        confirmed.removeIf(standing -> standing.state() == TargetState.AWAITING_RESTART);
    Optional<RestartGate> gate =
        facts.observation() instanceof Observation.Pending
            ? Optional.empty()
            : RestartGate.of(proposal, edit, needsAgent, facts);
    gate.map(RestartGate::standing)
        .or(() -> intervalUnconfirmed(terms, facts))
        .ifPresent(standings::add);
    standings.addAll(confirmed);
    // A restart that can't make the job work is not worth its risk.
    boolean futile =
        verdict.isOver()
            || (confirmation == null && confirmed.get(0).state() == TargetState.UNSUPPORTED);
    if (futile) {
      standings.removeIf(standing -> standing.finding().reason() == Reason.RESTART_QUEUED);
    }
    return new Enforcement(
        edit,
        contest,
        Outcome.of(policy, deployment, verdict, standings)
            .seeing(facts, confirmation)
            .holding(edit, gate.filter(g -> !futile).map(RestartGate::restart).orElse(null)));
  }

  /** Takes out our live keys. The heartbeat filter stays, as old heartbeats stay in the topic. */
  static Edit withdrawal(Deployment deployment) {
    return Edit.to(deployment, lasting(deployment), "");
  }

  private static Map<String, String> lasting(Deployment deployment) {
    Map<String, String> keys = new TreeMap<>(deployment.configuration().ours());
    keys.keySet()
        .removeIf(
            key ->
                FlinkKeys.isLive(key)
                    && !key.equals(Names.LIVE_PREFIX + Settings.HEARTBEAT_FILTER));
    return keys;
  }

  private static Edit injection(Proposal proposal, Deployment deployment) {
    Map<String, String> keys = lasting(deployment);
    if (deployment.lifecycle().suspended()) {
      keys.keySet().removeIf(key -> !FlinkKeys.isLive(key));
      keys.putAll(proposal.restarting());
    }
    keys.putAll(proposal.live());
    return Edit.to(deployment, keys, proposal.policy().name());
  }

  private static List<Standing> refused(List<Finding> refusals) {
    return refusals.stream()
        .map(
            f ->
                new Standing(
                    TargetState.UNKNOWN,
                    new Finding(f.reason(), f.field(), f.message() + ". Nothing new is injected")))
        .toList();
  }

  /** With no agent, nothing reports back. */
  private static Standing unconfirmed(Proposal proposal, Facts facts) {
    Terms terms = proposal.terms();
    if (facts.observation() instanceof Observation.Pending) {
      return new Standing(TargetState.UNKNOWN, Reason.PENDING, "the job is being asked");
    }
    boolean sqlOnly = !terms.usesAgent() && terms.settings().defaults().has(Setting.IDLE_TIMEOUT);
    if (!sqlOnly && terms.interval() == null) {
      return new Standing(
          TargetState.UNKNOWN,
          Reason.NOTHING_TO_APPLY,
          terms.heartbeat() == null
              ? "the policy names no setting that can be applied"
              : "the job filters its own heartbeats, so there is no setting to apply or confirm");
    }
    // The SQL planner numbers every operator that it names, as in Calc[7].
    List<JobView.Vertex> vertices =
        facts.observation().jobs().stream().flatMap(job -> job.vertices().stream()).toList();
    if (sqlOnly
        && !vertices.isEmpty()
        && vertices.stream().noneMatch(v -> SQL_OPERATOR.matcher(v.name()).find())) {
      return new Standing(
          TargetState.UNSUPPORTED,
          Reason.NEEDS_AGENT,
          "only SQL reads "
              + FlinkKeys.SQL_IDLE_TIMEOUT
              + ", and the job shows no SQL operator; use delivery: Agent");
    }
    return new Standing(
        TargetState.INJECTED,
        Reason.NATIVE_UNCONFIRMED,
        "Flink does not report whether a job uses its own keys, and the job's code can override them");
  }

  /** The interval is in the spec, and the job runs with another. */
  private static Optional<Standing> intervalUnconfirmed(Terms terms, Facts facts) {
    Deployment deployment = facts.deployment();
    if (terms.interval() == null
        || deployment.configuration().theirs().containsKey(FlinkKeys.INTERVAL)) {
      return Optional.empty();
    }
    return facts.observation().reports().stream()
        .map(SourceReport::interval)
        .filter(interval -> !interval.equals(terms.interval()))
        .findFirst()
        .map(
            interval ->
                deployment.lifecycle().settled()
                    ? new Standing(
                        TargetState.OVERRIDDEN,
                        new Finding(
                            Reason.OVERRIDDEN,
                            FlinkKeys.INTERVAL,
                            "is in the spec, but the job's code sets " + Durations.show(interval)))
                    : new Standing(
                        TargetState.AWAITING_RESTART,
                        Reason.RESTARTING,
                        "the job is being restarted"));
  }
}
