package dev.watermarkpolicy.agent.source;

import static dev.watermarkpolicy.agent.source.SimulatedJob.INTERVAL;
import static dev.watermarkpolicy.agent.source.SimulatedJob.STEP;
import static org.assertj.core.api.Assertions.assertThat;

import dev.watermarkpolicy.agent.ClearsSettings;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Silent partitions beside backfills, slow jobs, new partitions and watermark alignment. */
class BackfillTest extends ClearsSettings {
  private static final long HOUR = 3_600_000;

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void aPausedBackfillIsSkippedOnlyUpToTheSlowerBackfill(int parallelism) {
    SimulatedJob job = SimulatedJob.of(parallelism, 3, "idle-timeout=3s");
    long slower = job.now() - 2 * HOUR;
    long paused = job.now() - 3 * HOUR / 2;
    job.write(2, paused);
    for (int step = 0; step < 400; step++) {
      job.write(1, slower + step * 1000L);
      job.flow(STEP, 0);
    }
    // It is read at half the speed of the other backfill, which therefore overtakes it.
    LongStream.range(1, 10_800).forEach(half -> job.write(2, paused + half * 500));
    for (int step = 400; step < 11_200; step++) {
      job.write(1, Math.min(slower + step * 1000L, job.now()));
      job.write(0, job.now());
      job.step(partition -> true, 1);
    }
    assertThat(job.late).isEmpty();
    assertThat(job.watermark()).isGreaterThan(SimulatedTime.START - 10_000);
  }

  @Test
  void aSubtaskIsNotHeldBackForOthersThatAreLiveOrWaitForTheirTimeout() {
    SimulatedJob job = SimulatedJob.of(2, 4, "idle-timeout=5s");
    job.flow(5000, 0, 1, 2, 3);
    job.flow(2000, 0, 1, 3);
    job.flow(3000 + 2 * INTERVAL, 0, 1);
    List<Long> skipping = job.subtaskWatermarks.get(0);
    assertThat(job.now() - skipping.get(skipping.size() - 1)).isLessThan(1000 + 3 * INTERVAL);
    assertThat(job.now() - job.watermark()).isGreaterThan(4000);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void aPartitionThatStoppedEarlierIsStillSkippedWhenTheOtherStopsToo(int parallelism) {
    SimulatedJob job = SimulatedJob.of(parallelism, 2, "idle-timeout=3s");
    job.flow(5000, 0, 1);
    job.flow(2000, 0);
    long last = job.now() - STEP;
    job.flow(5000);
    assertThat(job.watermark()).isEqualTo(last - 1001);
  }

  @ParameterizedTest
  @CsvSource({"1, idle-timeout=3s", "2, idle-timeout=3s", "1, ''", "2, ''"})
  void theJobsOwnLagIsNotLearnedAsAPartitionsUsualDelay(int parallelism, String atFirst) {
    SimulatedJob job = SimulatedJob.of(parallelism, 2, atFirst);
    job.flow(5000, 0, 1);
    // The job stops reading for 33 s, and then reads just as fast as the producers write.
    for (long passed = 0; passed < 60_000; passed += STEP) {
      job.write(0, job.now());
      job.write(1, job.now());
      job.step(partition -> true, passed < 33_000 ? 0 : 1);
    }
    SimulatedJob.settings("idle-timeout=3s");
    job.flow(6000, 0);
    assertThat(job.now() - job.watermark()).isBetween(1000L, 2000L);
    assertThat(job.late).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void theWatermarkWaitsForAPartitionThatFlinkHasNotDiscovered(int parallelism) {
    SimulatedJob job =
        SimulatedJob.of(
            parallelism, 2, "advance-when-quiet.after=2s", "advance-when-quiet.hold-back=1s");
    job.flow(5000, 0, 1);
    long moved = job.now();
    job.brokers.get(0).undiscovered = List.of("p2");
    job.flow(30_000);
    assertThat(job.report()).contains("\"lagUnknown\":[\"p2\"]");

    job.addPartition();
    job.brokers.get(0).undiscovered = List.of();
    LongStream.range(0, 300).forEach(i -> job.write(2, moved + 100 * i));
    job.flow(6000);
    assertThat(job.late).isEmpty();
    assertThat(job.watermark()).isGreaterThan(moved + 20_000);
  }

  @Test
  void alignmentIsToldWhereTheActiveSplitsAreWhileTheWatermarkTrailsThem() {
    SimulatedJob job = SimulatedJob.of(1, 2, "idle-timeout=3s", "max-producer-lag=10s");
    job.flow(20_000, 0);
    assertThat(job.now() - job.watermark()).isGreaterThan(10_000);
    assertThat(job.now() - job.subtask(0).alignment.watermark).isLessThan(1000 + 2 * INTERVAL);

    job.write(1, job.now() - 9000);
    job.flow(2 * INTERVAL, 0);
    assertThat(job.subtask(0).alignment.watermark).isEqualTo(job.watermark());
  }

  @Test
  void timestampsHoursAheadOfTheClockAreNotStalledByASpareSubtasksLimit() {
    SimulatedJob job = SimulatedJob.of(2, 1, "idle-timeout=3s", "max-future-skew=24h");
    job.flowAhead(8 * HOUR, 3000 + 3 * INTERVAL, 0);
    assertThat(job.now() + 8 * HOUR - job.watermark()).isLessThan(1000 + 3 * INTERVAL);
  }
}
