package dev.watermarkpolicy.diagnosis.rules;

import dev.watermarkpolicy.api.reason.Reason;
import dev.watermarkpolicy.api.reason.Text;
import dev.watermarkpolicy.diagnosis.model.Partition;
import dev.watermarkpolicy.diagnosis.model.Subtask;
import dev.watermarkpolicy.diagnosis.model.TimeFormat;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The diagnoses for a watermark that stands still because records are missing. */
final class SilenceRules {

  private SilenceRules() {}

  static @Nullable Diagnosis lagUnknown(SourceFacts facts) {
    List<String> partitions = facts.source.alerts().lagUnknown();
    return partitions.isEmpty()
        ? null
        : facts.problem(
            Reason.LAG_UNKNOWN,
            "the watermark is held, because the broker has not confirmed that nothing is unread in "
                + Text.some(partitions),
            "",
            "check that the TaskManagers and the JobManager reach the broker; no setting should skip records that may be there");
  }

  static @Nullable Diagnosis partitionStopped(SourceFacts facts) {
    List<String> stopped = facts.source.alerts().stopped();
    if (stopped.isEmpty()) {
      return null;
    }
    List<String> names =
        stopped.stream().map(name -> name.isEmpty() ? "a subtask's input" : name).sorted().toList();
    return facts
        .note(
            Reason.PARTITION_STOPPED,
            Text.some(names)
                + " had steady traffic and stopped, so a producer or a replica may be out",
            facts.source.holdsOutages()
                ? "the watermark waits as long as the latency budget allows, and for 2m at most; records that are delayed longer will be late"
                : "records that are delayed by more than outOfOrderness and maxProducerLag together may be late",
            "check the producers and the in-sync replicas; nothing, if the stop is intended")
        .about(names);
  }

  static @Nullable Diagnosis topicDeleted(SourceFacts facts) {
    List<String> topics = facts.source.alerts().deletedTopics();
    return topics.isEmpty()
        ? null
        : facts.note(
            Reason.TOPIC_DELETED,
            "the broker no longer has "
                + Text.some(topics)
                + ", which the watermark does not wait for",
            "",
            "nothing, if that is intended; the job keeps the topic's partitions in its state");
  }

  static @Nullable Diagnosis spareSubtasks(SourceFacts facts) {
    List<String> spare =
        facts.holding().stream().filter(Subtask::spare).map(Subtask::name).toList();
    if (spare.isEmpty()) {
      return null;
    }
    long busy = facts.source.subtasks().stream().filter(subtask -> !subtask.spare()).count();
    return facts.problem(
        Reason.SPARE_SUBTASKS,
        "no window fires, because these have no partition and so no watermark: " + Text.some(spare),
        "%d of %d subtasks have a partition; %s"
            .formatted(busy, facts.source.subtasks().size(), facts.watermarkEvidence()),
        facts
            .remedies()
            .idleTimeout("Lowering the source's parallelism to " + busy + " would work too."));
  }

  static @Nullable Diagnosis silentOrPaused(SourceFacts facts) {
    return facts.holding().stream().anyMatch(facts.source::hidesPausesIn) && isQuiet(facts)
        ? facts.problem(
            Reason.LAG_OVER_BUDGET,
            "no record is read, because all partitions are silent, or because one is and watermark alignment has paused the others",
            "no record for " + TimeFormat.span(facts.silence()) + "; " + facts.watermarkEvidence(),
            facts.remedies().measure())
        : null;
  }

  static @Nullable Diagnosis partitionSilent(SourceFacts facts) {
    if (facts.holdsBackOtherSources() && isQuiet(facts)) {
      return facts
          .problem(
              Reason.PARTITION_SILENT,
              "all its partitions are silent, and hold the watermark back while other sources are ahead",
              "no record for "
                  + TimeFormat.span(facts.silence())
                  + "; "
                  + facts.watermarkEvidence(),
              facts.remedies().skipSource())
          .about(names(facts.partitionsOrSubtasks()));
    }
    List<Partition> silent = silent(facts);
    if (silent.isEmpty()) {
      return null;
    }
    long shortest = silent.stream().mapToLong(Partition::silence).min().orElseThrow();
    return facts
        .problem(
            Reason.PARTITION_SILENT,
            Text.some(names(silent.stream()))
                + (silent.size() == 1 ? " is silent and holds" : " are silent and hold")
                + " the watermark back",
            "no record for at least "
                + TimeFormat.span(shortest)
                + "; "
                + facts.watermarkEvidence(),
            facts.remedies().idleTimeout(""))
        .about(names(silent.stream()));
  }

  static @Nullable Diagnosis allPartitionsQuiet(SourceFacts facts) {
    if (!facts.hasNoSourceAhead() || !isQuiet(facts)) {
      return null;
    }
    long batches =
        facts
            .pair
            .now()
            .trafficOf(facts.source)
            .map(traffic -> traffic.longestPauseDelaying(facts.budget / 2))
            .orElse(0L);
    return facts.problem(
        Reason.ALL_PARTITIONS_QUIET,
        batches > 0
            ? "all partitions are silent, and its records have come in batches before, so windows wait for the next batch"
            : "all partitions are silent, so the last windows stay open; no idle timeout helps, since no record is left to move the watermark",
        "no record for "
            + TimeFormat.span(facts.silence())
            + "; "
            + facts.watermarkEvidence()
            + (batches > 0 ? "; a batch came after " + TimeFormat.span(batches) : ""),
        facts.remedies().advanceWhenQuiet());
  }

  private static List<String> names(Stream<Partition> partitions) {
    return partitions.map(Partition::name).sorted().toList();
  }

  private static boolean isQuiet(SourceFacts facts) {
    // A short pause proves nothing if a large bound already explains the lag. The same holds if
    // one silent partition explains it, unless the other partitions are overdue too.
    boolean allOverdue =
        !facts.source.hidesWatermarks()
            && facts.lag(facts.source.highestWatermark()) > facts.budget;
    boolean explainedOtherwise =
        (!silent(facts).isEmpty() && !allOverdue) || TimestampRules.isBoundTooLarge(facts);
    boolean quiet = facts.silence() >= (explainedOtherwise ? facts.budget : facts.minSilence());
    boolean still = facts.holding().stream().anyMatch(s -> !s.spare() && facts.standsStill(s));
    return quiet && still && !facts.isBehind();
  }

  private static List<Partition> silent(SourceFacts facts) {
    return facts.holding().stream().flatMap(subtask -> facts.silentIn(subtask).stream()).toList();
  }
}
