package dev.watermarkpolicy.agent.source;

import static dev.watermarkpolicy.agent.source.SimulatedJob.INTERVAL;
import static dev.watermarkpolicy.agent.source.SimulatedJob.STEP;
import static dev.watermarkpolicy.agent.source.SimulatedJob.bounded;
import static org.assertj.core.api.Assertions.assertThat;

import dev.watermarkpolicy.agent.ClearsSettings;
import dev.watermarkpolicy.agent.source.SimulatedJob.Late;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * The three invariants of skipping a silent input, on Flink's own classes, in backfills whose
 * partitions move at different speeds, pause, and wake far ahead of or behind the others.
 */
class SkipInvariantsTest extends ClearsSettings {
  private static final int SEEDS = 100;
  private static final long RUN_MS = 50_000;
  private static final long TIMEOUT_MS = 3000;
  private static final String IDLE_TIMEOUT = "idle-timeout=" + TIMEOUT_MS + "ms";

  /** How long a marker from before a partition woke can still move the watermark. */
  private static final long MARKER_LIFE_MS = 3 * INTERVAL;

  private interface Observer {
    void afterStep(List<Late> written);
  }

  @Test
  void theWatermarkIsNeverAheadOfFlinksOwnIdleness() {
    for (long seed : seeds()) {
      Random random = new Random(seed);
      int partitions = 2 + random.nextInt(5);
      int parallelism = 1 + random.nextInt(partitions + 1);
      SimulatedJob job = SimulatedJob.of(parallelism, partitions, IDLE_TIMEOUT);
      // Flink starts its timer one interval into a silence, and notices its end one interval late.
      Duration elapsed = Duration.ofMillis(TIMEOUT_MS - 2 * INTERVAL);
      SimulatedJob flinks =
          new SimulatedJob(bounded(1000).withIdleness(elapsed), parallelism, partitions, false);
      run(
          random,
          partitions,
          0,
          List.of(job, flinks),
          written ->
              assertThat(job.watermark())
                  .as("seed %d at %d ms", seed, job.time.monotonicMillis())
                  .isLessThanOrEqualTo(flinks.watermark()));
    }
  }

  @Test
  void aRecordIsLateOnlyIfTheLowestFlowingInputHadPassedItWhenItsPartitionWoke() {
    int lossyRuns = 0;
    for (long seed : seeds()) {
      Random random = new Random(seed);
      int partitions = 3 + random.nextInt(3);
      // One merge decides, so the rule is exact. BackfillGraphTest has several merges in a row.
      int parallelism = random.nextBoolean() ? 1 : partitions + random.nextInt(2);
      SimulatedJob job = SimulatedJob.of(parallelism, partitions, IDLE_TIMEOUT);
      LowestFlowingOracle oracle = new LowestFlowingOracle(TIMEOUT_MS, MARKER_LIFE_MS);
      run(
          random,
          partitions,
          0,
          List.of(job),
          written -> {
            written.forEach(it -> oracle.written(job.now(), it.partition(), it.eventTime()));
            oracle.endStep(job.now());
          });
      for (Late record : job.late) {
        assertThat(record.eventTime())
            .as("seed %d", seed)
            .isLessThan(oracle.passedBefore(record.eventTime()));
      }
      lossyRuns += job.late.isEmpty() ? 0 : 1;
    }
    assertThat(lossyRuns).as("runs where a partition woke behind").isGreaterThan(SEEDS / 10);
  }

  @Test
  void partitionsThatPauseTogetherLoseNothing() {
    for (long seed : seeds()) {
      Random random = new Random(seed);
      int partitions = 2 + random.nextInt(4);
      int neverWritten = random.nextInt(3);
      SimulatedJob job =
          SimulatedJob.of(1 + random.nextInt(6), partitions + neverWritten, IDLE_TIMEOUT);
      long[] next =
          random.longs(partitions, job.now() - 7_200_000, job.now() - 3_600_000).toArray();
      for (int round = 0; round < 3; round++) {
        long[] startsAt = random.longs(partitions, 0, 500).toArray();
        long[] endsAt = random.longs(partitions, 2000, 3000).toArray();
        for (long at = 0; at < 3000; at += STEP) {
          for (int p = 0; p < partitions; p++) {
            if (at >= startsAt[p] && at < endsAt[p]) {
              next[p] += 10 * STEP;
              job.write(p, next[p]);
            }
          }
          job.flow(STEP);
        }
        job.flow(random.nextLong(10_000));
      }
      job.flow(TIMEOUT_MS);
      assertThat(job.late).as("seed %d", seed).isEmpty();
      assertThat(job.watermark()).isEqualTo(Arrays.stream(next).min().orElseThrow() - 1001);
    }
  }

  @Test
  void everyLateRecordHasACopyAndTheLimitStallsNoJob() {
    int lossyRuns = 0;
    for (long seed : seeds()) {
      Random random = new Random(seed);
      int partitions = 2 + random.nextInt(4);
      long ahead = random.nextBoolean() ? 0 : random.nextLong(240_000);
      SimulatedJob job = SimulatedJob.of(2 + random.nextInt(5), partitions, IDLE_TIMEOUT);
      Set<Late> copies = job.copyLateRecords();
      run(random, partitions, ahead, List.of(job), written -> {});
      assertThat(job.late).as("seed %d", seed).allMatch(copies::contains);
      lossyRuns += job.late.isEmpty() ? 0 : 1;

      // Every partition flows until the delay of its last batch is forgotten. Then one flows alone.
      job.flowAhead(ahead, 60_000, IntStream.range(0, partitions).toArray());
      job.flowAhead(ahead, TIMEOUT_MS + 3 * INTERVAL + 1000, 0);
      assertThat(job.now() + ahead - job.watermark()).as("seed %d", seed).isLessThan(2000);
    }
    assertThat(lossyRuns).as("runs where a partition woke behind").isGreaterThan(SEEDS / 10);
  }

  private static void run(
      Random random, int partitions, long ahead, List<SimulatedJob> jobs, Observer observer) {
    SimulatedJob first = jobs.get(0);
    List<Backfill> producers =
        Stream.generate(() -> new Backfill(random, first.now() + ahead)).limit(partitions).toList();
    for (long now = 0; now < RUN_MS; now += STEP) {
      List<Late> written = new ArrayList<>();
      for (int p = 0; p < partitions; p++) {
        for (long eventTime : producers.get(p).step(now, first.now() + ahead)) {
          written.add(new Late(p, eventTime));
        }
      }
      for (SimulatedJob job : jobs) {
        written.forEach(record -> job.write(record.partition(), record.eventTime()));
        job.flow(STEP);
      }
      observer.afterStep(written);
    }
  }

  private static long[] seeds() {
    return new Random(26).longs(Integer.getInteger("seeds", SEEDS)).toArray();
  }
}
