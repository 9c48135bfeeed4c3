package dev.watermarkpolicy.health;

import static dev.watermarkpolicy.sample.Sample.NO_WATERMARK;
import static java.util.Objects.requireNonNull;

import dev.watermarkpolicy.policy.ValidatedSpec;
import dev.watermarkpolicy.sample.DownstreamVertex;
import dev.watermarkpolicy.sample.Sample;
import dev.watermarkpolicy.sample.SourceVertex;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The operators that wait for watermarks, how long, and for which sources. */
final class WaitingOperators {

  private final Sample now;
  private final long budget;
  private final List<DownstreamVertex> stages;
  private final Map<String, SourceFacts> cases = new LinkedHashMap<>();

  WaitingOperators(SamplePair pair, ValidatedSpec validated) {
    now = pair.now();
    budget = validated.latencyBudget().toMillis();
    stages = stages(now);
    now.sources()
        .forEach(source -> cases.put(source.id(), new SourceFacts(pair, source, validated)));
    Map<String, Long> passed = new HashMap<>();
    Map<String, Long> awaited = new HashMap<>();
    for (DownstreamVertex stage : now.stages()) {
      boolean overdue = stages.contains(stage) && lag(stage) > budget;
      for (SourceVertex source : now.feeding(stage)) {
        passed.merge(source.id(), stage.watermark(), Math::max);
        if (overdue) {
          awaited.merge(source.id(), stage.watermark(), Math::max);
        }
      }
    }
    awaited.forEach(
        (id, watermark) ->
            requireNonNull(cases.get(id)).blame(watermark, passed.getOrDefault(id, watermark)));
  }

  /**
   * The known event-time operators; failing those, the user's own, if watermarks are made for them.
   */
  static List<DownstreamVertex> stages(Sample now) {
    List<DownstreamVertex> known =
        now.stages().stream().filter(stage -> stage.use().isEventTime()).toList();
    return !known.isEmpty()
        ? known
        : now.stages().stream()
            .filter(
                stage ->
                    stage.use() == DownstreamVertex.Use.UNKNOWN && now.source(stage.id()).isEmpty())
            .filter(
                stage -> now.feeding(stage).stream().anyMatch(s -> s.frontier() != NO_WATERMARK))
            .toList();
  }

  static @Nullable String whyUnmeasurable(Sample now) {
    List<DownstreamVertex> stages = stages(now);
    if (stages.isEmpty()) {
      return "no operator of the job is seen to wait for watermarks";
    }
    boolean unread = now.sources().stream().allMatch(source -> source.records() == 0);
    return unread && stages.stream().allMatch(stage -> stage.watermark() == NO_WATERMARK)
        ? "the job has read no record yet"
        : null;
  }

  List<SourceFacts> cases() {
    return List.copyOf(cases.values());
  }

  long lag(DownstreamVertex stage) {
    if (stage.watermark() == NO_WATERMARK) {
      return now.at() - now.started();
    }
    return feeding(stage)
        .mapToLong(c -> c.lag(stage.watermark()))
        .min()
        .orElse(now.at() - stage.watermark());
  }

  @Nullable Long longest() {
    return isStarting() ? null : Math.max(0, stages.stream().mapToLong(this::lag).max().orElse(0));
  }

  boolean isStarting() {
    return stages.stream()
        .anyMatch(stage -> stage.watermark() == NO_WATERMARK && lag(stage) <= budget);
  }

  /** The first overdue operator that none of its sources holds back. */
  Optional<DownstreamVertex> unexplained() {
    return stages.stream()
        .filter(stage -> lag(stage) > budget && feeding(stage).allMatch(c -> c.holding().isEmpty()))
        .findFirst();
  }

  private Stream<SourceFacts> feeding(DownstreamVertex stage) {
    return now.feeding(stage).stream().map(source -> requireNonNull(cases.get(source.id())));
  }
}
