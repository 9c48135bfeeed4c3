package dev.watermarkpolicy.health;

import static dev.watermarkpolicy.sample.Sample.NO_WATERMARK;
import static java.util.Objects.requireNonNull;

import dev.watermarkpolicy.policy.Terms;
import dev.watermarkpolicy.sample.Sample;
import dev.watermarkpolicy.sample.Source;
import dev.watermarkpolicy.sample.Stage;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The operators that wait for watermarks, how long, and for which sources. */
final class Waiting {

  private final Sample now;
  private final long budget;
  private final List<Stage> stages;
  private final Map<String, SourceCase> cases = new LinkedHashMap<>();

  Waiting(Scene scene, Terms terms) {
    now = scene.now();
    budget = terms.latencyBudget().toMillis();
    stages = stages(now);
    now.sources().forEach(source -> cases.put(source.id(), new SourceCase(scene, source, terms)));
    Map<String, Long> passed = new HashMap<>();
    Map<String, Long> awaited = new HashMap<>();
    for (Stage stage : now.stages()) {
      boolean overdue = stages.contains(stage) && lag(stage) > budget;
      for (Source source : now.feeding(stage)) {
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
  static List<Stage> stages(Sample now) {
    List<Stage> known = now.stages().stream().filter(stage -> stage.use().isEventTime()).toList();
    return !known.isEmpty()
        ? known
        : now.stages().stream()
            .filter(stage -> stage.use() == Stage.Use.UNKNOWN && now.source(stage.id()).isEmpty())
            .filter(
                stage -> now.feeding(stage).stream().anyMatch(s -> s.frontier() != NO_WATERMARK))
            .toList();
  }

  static @Nullable String whyUnmeasurable(Sample now) {
    List<Stage> stages = stages(now);
    if (stages.isEmpty()) {
      return "no operator of the job is seen to wait for watermarks";
    }
    boolean unread = now.sources().stream().allMatch(source -> source.records() == 0);
    return unread && stages.stream().allMatch(stage -> stage.watermark() == NO_WATERMARK)
        ? "the job has read no record yet"
        : null;
  }

  List<SourceCase> cases() {
    return List.copyOf(cases.values());
  }

  long lag(Stage stage) {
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
  Optional<Stage> unexplained() {
    return stages.stream()
        .filter(stage -> lag(stage) > budget && feeding(stage).allMatch(c -> c.holding().isEmpty()))
        .findFirst();
  }

  private Stream<SourceCase> feeding(Stage stage) {
    return now.feeding(stage).stream().map(source -> requireNonNull(cases.get(source.id())));
  }
}
