package dev.watermarkpolicy.explain;

import com.fasterxml.jackson.databind.JsonNode;
import dev.watermarkpolicy.api.Syntax;
import dev.watermarkpolicy.explain.Explanation.*;
import dev.watermarkpolicy.explain.Explanation.Lane;
import dev.watermarkpolicy.explain.Explanation.OperatorEntry;
import dev.watermarkpolicy.health.Advisor;
import dev.watermarkpolicy.health.Diagnoser;
import dev.watermarkpolicy.health.Diagnosis;
import dev.watermarkpolicy.health.Loss;
import dev.watermarkpolicy.health.Recommendation;
import dev.watermarkpolicy.health.SamplePair;
import dev.watermarkpolicy.health.SourceFacts;
import dev.watermarkpolicy.health.TimeFormat;
import dev.watermarkpolicy.job.SourceReport;
import dev.watermarkpolicy.policy.Budget;
import dev.watermarkpolicy.policy.Policy;
import dev.watermarkpolicy.policy.SourceTiming;
import dev.watermarkpolicy.policy.ValidatedSpec;
import dev.watermarkpolicy.protocol.Durations;
import dev.watermarkpolicy.sample.DownstreamVertex;
import dev.watermarkpolicy.sample.DownstreamVertex.Counter;
import dev.watermarkpolicy.sample.DownstreamVertex.Late;
import dev.watermarkpolicy.sample.DownstreamVertex.Use;
import dev.watermarkpolicy.sample.Histogram;
import dev.watermarkpolicy.sample.Partition;
import dev.watermarkpolicy.sample.Sample;
import dev.watermarkpolicy.sample.SourceVertex;
import dev.watermarkpolicy.sample.Subtask;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Explains jobs under one set of budgets.
 *
 * @param deployment absent when Flink is asked directly, like {@code policy}
 * @param proposed whether the policy is from a file, and its effect is to be foretold
 */
public record Explainer(
    @Nullable String deployment,
    @Nullable Policy policy,
    ValidatedSpec validated,
    boolean proposed) {
  private static final List<Double> TRADED_LOSSES = List.of(0.1, 0.01, 0.001, 0.0001, 0.0);

  /** For a job that was seen to move. */
  public Explanation of(SamplePair pair) {
    Sample sample = pair.now();
    Diagnoser diagnoser = Diagnoser.of(pair, validated, false);
    List<Recommendation> advice = Advisor.of(sample, validated, diagnoser.diagnoses(), List.of());
    Loss loss = diagnoser.loss();
    Optional<Loss.Count> count = loss.measured();
    String counted = count.map(c -> c.text() + ", at " + c.operator().name()).orElse("");
    return new Explanation(
        deployment,
        policyName(),
        sample.name(),
        sample.id(),
        TimeFormat.time(sample.at()),
        validated.latencyBudget().toMillis(),
        validated.lossBudget().toString(),
        worstWait(sample.sources()),
        diagnoser.lag(),
        loss.blind() == null ? count.map(c -> c.counter().share()).orElse(null) : null,
        loss.blind() == null
            ? counted
            : "not measurable: "
                + loss.blind()
                + (count.filter(c -> c.counter().late() > 0).isPresent()
                    ? "; but seen were " + counted
                    : ""),
        diagnoser.waits().entrySet().stream()
            .map(wait -> operator(pair, loss, wait.getKey(), wait.getValue()))
            .toList(),
        diagnoser.sources().stream().map(c -> source(c, pair, advice)).toList(),
        diagnoser.diagnoses().stream().map(this::entry).toList());
  }

  /** For a job that shows nothing to measure. */
  public Explanation of(String id, Diagnosis why) {
    return new Explanation(
        deployment,
        policyName(),
        why.job(),
        id,
        null,
        validated.latencyBudget().toMillis(),
        validated.lossBudget().toString(),
        worstWait(List.of()),
        null,
        null,
        "not measurable: " + why.message(),
        List.of(),
        List.of(),
        List.of(entry(why)));
  }

  private @Nullable String policyName() {
    return policy == null ? null : policy.name();
  }

  private static OperatorEntry operator(
      SamplePair pair, Loss loss, DownstreamVertex operator, long lag) {
    Counter inputs =
        pair.counted(operator, Late.FIRST_INPUT).plus(pair.counted(operator, Late.SECOND_INPUT));
    Optional<Counter> counter =
        loss.counts().stream()
            .filter(count -> count.operator().equals(operator))
            .map(count -> operator.use() == Use.COUNTS_LATE ? inputs : count.counter())
            .findFirst();
    long kept = pair.counted(operator, Late.SIDE_OUTPUT).late();
    return new OperatorEntry(
        operator.name(),
        lag,
        counter.map(Counter::records).orElse(null),
        counter.map(Counter::late).orElse(null),
        kept == 0 ? null : kept);
  }

  private String worstWait(List<SourceVertex> sources) {
    List<SourceTiming> inForce =
        sources.stream().flatMap(source -> Stream.ofNullable(source.timing())).toList();
    if (!inForce.isEmpty()) {
      return Budget.judge(validated, inForce).message();
    }
    return policy == null
        ? "unknown, as only the agent can read the job's own settings"
        : "once the policy is in force: " + policy.verdict().message();
  }

  private SourceEntry source(SourceFacts c, SamplePair pair, List<Recommendation> all) {
    Sample sample = pair.now();
    SourceVertex source = c.source();
    SourceReport report = source.report();
    Optional<Recommendation> advice =
        all.stream().filter(r -> r.source().equals(sample.label(source))).findFirst();
    return new SourceEntry(
        sample.label(source),
        report == null
            ? null
            : new Tuning(
                write(report.written().outOfOrderness()), write(report.written().idleTimeout())),
        report == null
            ? null
            : new Tuning(write(report.outOfOrderness()), write(report.idleTimeout())),
        source.subtasks().stream().flatMap(subtask -> lanes(c, subtask)).toList(),
        sample.traffic().stream()
            .filter(traffic -> traffic.source().equals(source.id()))
            .flatMap(
                traffic ->
                    trade(
                        traffic.disorder(),
                        source.isSql(),
                        report == null ? null : report.outOfOrderness(),
                        advice.map(Recommendation::outOfOrderness).orElse(null)))
            .toList(),
        advice
            .map(
                r ->
                    new Advice(
                        r.reason().label(),
                        write(r.outOfOrderness()),
                        write(r.idleTimeout()),
                        write(Advisor.smallestBound(sample, source, validated).orElse(null)),
                        r.message()))
            .orElse(null),
        proposed ? Forecast.of(pair, source, validated) : null,
        source.copies());
  }

  private static Stream<Lane> lanes(SourceFacts c, Subtask subtask) {
    List<Partition> holders = List.of();
    if (c.holding().contains(subtask)) {
      holders = c.silentIn(subtask);
      if (holders.isEmpty()) {
        holders =
            subtask.lanes().stream()
                .min(
                    Comparator.comparing(Partition::idle).thenComparing(Partition::watermarkOrNone))
                .stream()
                .toList();
      }
    }
    List<Partition> marked = holders;
    return Stream.concat(subtask.lanes().stream(), subtask.partitions().stream())
        .distinct()
        .map(
            p -> {
              Long watermark = p.watermarkOrNone() == Sample.NO_WATERMARK ? null : p.watermark();
              return new Lane(
                  p.name(),
                  subtask.index(),
                  p.watermark() != null,
                  watermark,
                  watermark == null ? null : c.lag(watermark),
                  p.silent(),
                  p.idle(),
                  subtask.spare(),
                  marked.contains(p));
            });
  }

  private static Stream<Trade> trade(
      Histogram disorder, boolean sql, @Nullable Duration inForce, @Nullable Duration recommended) {
    if (disorder.total() == 0) {
      return Stream.empty();
    }
    return Stream.concat(
            TRADED_LOSSES.stream()
                .map(share -> disorder.smallestBound(share, sql))
                .map(Duration::ofMillis),
            Stream.of(inForce, recommended).filter(Objects::nonNull))
        .distinct()
        .sorted()
        .map(
            bound ->
                new Trade(
                    bound.toMillis(),
                    disorder.lateShare(bound.toMillis(), sql),
                    bound.equals(inForce),
                    bound.equals(recommended)));
  }

  private DiagnosisEntry entry(Diagnosis d) {
    // Asked directly, Flink does not know its FlinkDeployment, which most often has the job's name.
    String target =
        deployment != null
            ? deployment
            : d.job().matches(Syntax.RESOURCE_NAME) ? d.job() : "my-flinkdeployment";
    return new DiagnosisEntry(
        d.reason().label(),
        d.problem(),
        d.leavesUnknown(),
        d.message(),
        d.evidence(),
        d.nextStep(),
        d.path(),
        d.cures().stream()
            .<JsonNode>map(cure -> CurePolicy.of(cure, policy, validated, target))
            .toList());
  }

  private static @Nullable String write(@Nullable Duration duration) {
    return duration == null ? null : Durations.write(duration);
  }
}
