package dev.watermarkpolicy.agent.flink;

import static dev.watermarkpolicy.agent.flink.SimulatedJob.settings;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FutureRecordsTest {
  private static final long HOUR = Duration.ofHours(1).toMillis();
  private static final long YEAR = Duration.ofDays(365).toMillis();

  @AfterEach
  void clearSettings() {
    settings();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 2000})
  void oneThenALullLosesNothing(int trafficBefore) {
    SimulatedJob job = SimulatedJob.of(2, 4, "idle-timeout=1s");
    job.flow(trafficBefore, 0, 1, 2, 3);
    job.write(0, job.now() + YEAR);
    job.flow(120_000);
    job.flow(2000, 0, 1, 2, 3);
    assertFollowsTheClock(job, 0);
    assertThat(job.governor(0).futureRecords()).isEqualTo(1);
  }

  @Test
  void oneThatCameBeforeTheTimeoutDidIsNotFollowedEither() {
    SimulatedJob job = SimulatedJob.of(1, 2);
    job.flow(2000, 0, 1);
    job.write(0, job.now() + YEAR);
    job.flow(1000, 0, 1);
    settings("idle-timeout=1s");
    job.flow(5000);
    job.flow(2000, 0, 1);
    assertFollowsTheClock(job, 0);
  }

  @Test
  void aBurstFromABadClockThenALullLosesNothing() {
    SimulatedJob job = SimulatedJob.of(1, 2, "idle-timeout=1s");
    job.flow(2000, 0, 1);
    job.flowAhead(8 * HOUR, 10_000, 0);
    job.flow(120_000);
    job.flow(2000, 0, 1);
    assertFollowsTheClock(job, 0);
  }

  @Test
  void aPartitionThatIsAlwaysFarAheadIsNeverBelieved() {
    SimulatedJob job = SimulatedJob.of(2, 2, "idle-timeout=1s");
    job.flow(1000, 1);
    job.flowAhead(YEAR, 120_000, 0);
    job.flow(2000, 1);
    assertFollowsTheClock(job, 0);
  }

  @Test
  void aSteadyOffsetIsFollowedAndStillGuarded() {
    SimulatedJob job = SimulatedJob.of(2, 4, "idle-timeout=1s");
    job.flowAhead(8 * HOUR, 2600, 0, 1, 2, 3);
    assertFollowsTheClock(job, 8 * HOUR);
    job.write(0, job.now() + 9 * HOUR);
    job.flow(5000);
    job.flowAhead(8 * HOUR, 2000, 0, 1, 2, 3);
    assertFollowsTheClock(job, 8 * HOUR);
  }

  @Test
  void aSteadyOffsetIsFoundThroughAReplay() {
    SimulatedJob job = SimulatedJob.of(1, 2, "idle-timeout=10s");
    for (long time = job.now() - HOUR; time <= job.now() + 8 * HOUR; time += 10_000) {
      job.write(0, time);
      job.write(1, time);
    }
    job.flowAhead(8 * HOUR, 3000, 0, 1);
    assertFollowsTheClock(job, 8 * HOUR);
  }

  @Test
  void theShiftToSummerTimeIsFollowedAfterAMinute() {
    SimulatedJob job = SimulatedJob.of(1, 2, "idle-timeout=1s");
    job.flow(2000, 0, 1);
    job.flowAhead(HOUR, 62_000, 0, 1);
    assertFollowsTheClock(job, HOUR);
  }

  @Test
  void aSourceWhoseTimeIsAlwaysYearsAheadIsFollowed() {
    SimulatedJob job = SimulatedJob.of(1, 2, "idle-timeout=1s");
    job.flowAhead(YEAR, 11_000, 0, 1);
    assertFollowsTheClock(job, YEAR);
  }

  private static void assertFollowsTheClock(SimulatedJob job, long offset) {
    assertThat(job.late).isEmpty();
    assertThat(job.watermark() - job.now() - offset).isBetween(-1500L, -1000L);
  }
}
