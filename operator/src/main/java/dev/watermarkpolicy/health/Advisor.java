package dev.watermarkpolicy.health;

import dev.watermarkpolicy.policy.Share;
import dev.watermarkpolicy.policy.SilenceWait;
import dev.watermarkpolicy.policy.SourceTiming;
import dev.watermarkpolicy.policy.ValidatedSpec;
import dev.watermarkpolicy.protocol.Durations;
import dev.watermarkpolicy.report.Reason;
import dev.watermarkpolicy.sample.Histogram;
import dev.watermarkpolicy.sample.Sample;
import dev.watermarkpolicy.sample.SourceVertex;
import dev.watermarkpolicy.sample.Traffic;
import dev.watermarkpolicy.sample.WatermarkOrigin;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Works out what a source's bound and idle timeout should be, from what the agent has measured. */
public final class Advisor {

  static final String DECLARE_BOUND =
      "the bound in its WATERMARK clause can't be read, so outOfOrderness is ignored until declaredOutOfOrderness under spec.sources states that bound";

  /** A share is told from at least this many records that it would allow to be late. */
  private static final int LATE_NEEDED = 10;

  /** With buckets 1/32 wide, a bound that is kept stays within 10% of the exact one. */
  private static final double KEPT_UP_TO = 1.06;

  private static final double RARE_GAPS = 0.001;

  private Advisor() {}

  /**
   * The advice for each source that makes watermarks from its records.
   *
   * @param earlier advice for the same policy, which stays while it is near enough
   * @param revise whether earlier advice may change at all
   */
  public static List<Recommendation> of(
      Sample sample, ValidatedSpec validated, List<Recommendation> earlier, boolean revise) {
    List<Recommendation> all = new ArrayList<>();
    for (SourceVertex source : sample.sources()) {
      SourceTiming timing = source.timing();
      Recommendation last =
          earlier.stream()
              .filter(
                  r ->
                      r.job().equals(sample.name())
                          && r.source().equals(source.name())
                          && r.outOfOrderness() != null)
              .findFirst()
              .orElse(null);
      Optional<Traffic> traffic =
          sample.traffic().stream().filter(t -> t.source().equals(source.id())).findFirst();
      if (timing == null || traffic.isEmpty()) {
        if (sample.traffic().isEmpty()) {
          all.add(
              none(
                  sample,
                  source,
                  Reason.NEEDS_AGENT,
                  "only the agent can measure disorder and gaps"));
        }
      } else if (!timing.processingTime()) {
        all.add(
            last != null && !revise
                ? last
                : advise(sample, source, timing, traffic.get(), validated, last));
      }
    }
    return all;
  }

  private static Recommendation advise(
      Sample sample,
      SourceVertex source,
      SourceTiming timing,
      Traffic traffic,
      ValidatedSpec validated,
      @Nullable Recommendation last) {
    Share loss = validated.lossBudget();
    if (source.origin() == WatermarkOrigin.CUSTOM_GENERATOR) {
      return none(
          sample,
          source,
          Reason.CUSTOM_GENERATOR,
          "no setting reaches the bound of the job's own generator");
    }
    if (source.origin() == WatermarkOrigin.UNREADABLE_SQL) {
      return none(sample, source, Reason.BOUND_UNKNOWN, DECLARE_BOUND);
    }
    if (TimestampRules.hasFastClock(sample, source, loss)) {
      return none(
          sample,
          source,
          Reason.WATERMARK_IN_FUTURE,
          "some timestamps are ahead of the clock, which looks like disorder; that takes maxFutureSkew, and no larger bound");
    }
    if (!isEnough(traffic.disorder(), validated)) {
      // A restart empties the agent's counts, but does not change the traffic.
      return last != null
          ? last
          : none(
              sample,
              source,
              Reason.TOO_FEW_RECORDS,
              "a loss of " + loss + " can be told only from " + needed(loss) + " records");
    }
    long bound =
        keep(
            traffic.disorder().covering(loss.ratio()),
            last == null ? null : last.outOfOrderness(),
            KEPT_UP_TO);
    Duration lag = validated.maxProducerLag();
    Duration shortest =
        Collections.max(List.of(SilenceWait.shortestTimeout(lag), timing.interval()));
    SilenceWait wait = new SilenceWait(Duration.ofMillis(bound), lag, shortest, timing.interval());
    long room = wait.longestTimeout(validated.latencyBudget()).orElse(Duration.ZERO).toMillis();
    long least = shortest.toMillis();
    String keeps = show(bound) + " keeps late records within " + loss;
    if (room < least) {
      return new Recommendation(
          sample.name(),
          source.name(),
          Reason.BUDGETS_CONFLICT,
          Duration.ofMillis(bound),
          null,
          "%s, but leaves no room for an idle timeout in the latencyBudget of %s; raise that to at least %s, or raise lossBudget"
              .formatted(
                  keeps, Durations.show(validated.latencyBudget()), Durations.show(wait.total())));
    }
    long seconds = Math.max(1, (2 * traffic.gaps().covering(RARE_GAPS) + 999) / 1000);
    long idle =
        Math.min(
            room,
            keep(Math.max(least, seconds * 1000), last == null ? null : last.idleTimeout(), 2));
    return new Recommendation(
        sample.name(),
        source.name(),
        Reason.RECOMMENDED,
        Duration.ofMillis(bound),
        Duration.ofMillis(idle),
        keeps
            + "; "
            + show(idle)
            + (idle == room
                ? " is the longest idle timeout that fits the latencyBudget"
                : " outlasts the ordinary pauses of its partitions"));
  }

  static boolean isEnough(Histogram disorder, ValidatedSpec validated) {
    return disorder.total() >= needed(validated.lossBudget());
  }

  private static long needed(Share loss) {
    return Math.round(
        LATE_NEEDED / (loss.ratio() == 0 ? ValidatedSpec.DEFAULT_LOSS : loss).ratio());
  }

  private static long keep(long fresh, @Nullable Duration last, double upTo) {
    return last != null && last.toMillis() >= fresh && last.toMillis() <= fresh * upTo
        ? last.toMillis()
        : fresh;
  }

  private static Recommendation none(
      Sample sample, SourceVertex source, Reason reason, String why) {
    return new Recommendation(sample.name(), source.name(), reason, null, null, why);
  }

  private static String show(long millis) {
    return Durations.show(Duration.ofMillis(millis));
  }
}
