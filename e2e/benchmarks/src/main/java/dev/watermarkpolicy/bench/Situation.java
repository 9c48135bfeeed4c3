package dev.watermarkpolicy.bench;

import java.time.Duration;
import java.util.function.Function;

/** Something that happens to a topic of four partitions. */
enum Situation {
  SILENT("One partition goes silent", 5, stage -> Traffic.oneGoesSilent(stage, Duration.ZERO)),
  ALL_SILENT("All go silent", 5, stage -> Traffic.allGoSilent(stage, Duration.ZERO)),
  REPLAY("Slow replay", 5, Traffic::afterReplay),
  OUTAGE("20 s outage, declared", 25, stage -> Traffic.outage(stage.topic())),
  BACKFILL("Hour-old backfill", 5, Traffic::backfill),
  FUTURE("Future record, then a lull", 5, Traffic::futureRecord),
  UNDECLARED_OUTAGE("20 s outage, not declared", 5, stage -> Traffic.outage(stage.topic())),
  FLOWING("All flow", 5, stage -> Traffic.allFlow(stage, Duration.ZERO)),
  LAGGING("All flow, one 3 s behind", 5, stage -> Traffic.allFlow(stage, Traffic.LAG)),
  LAGGING_SILENT(
      "One 3 s behind goes silent", 5, stage -> Traffic.oneGoesSilent(stage, Traffic.LAG)),
  LAGGING_ALL_SILENT(
      "All go silent, one 3 s behind", 5, stage -> Traffic.allGoSilent(stage, Traffic.LAG));

  final String title;

  /** The idle timeout, and the quiet time and hold-back of a watermark that follows the clock. */
  final Duration patience;

  @SuppressWarnings("ImmutableEnumChecker") // The functions hold no state.
  final Function<SituationJobs, Span> play;

  Situation(String title, int patienceSeconds, Function<SituationJobs, Span> play) {
    this.title = title;
    this.patience = Duration.ofSeconds(patienceSeconds);
    this.play = play;
  }

  /** The policy's {@code maxProducerLag}. */
  Duration declaredLag() {
    return switch (this) {
      case OUTAGE -> Duration.ofSeconds(20);
      case LAGGING, LAGGING_SILENT, LAGGING_ALL_SILENT -> Traffic.LAG;
      default -> Duration.ZERO;
    };
  }
}
