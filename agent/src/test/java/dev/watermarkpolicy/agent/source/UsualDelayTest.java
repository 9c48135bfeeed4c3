package dev.watermarkpolicy.agent.source;

import static dev.watermarkpolicy.agent.source.SimulatedJob.STEP;
import static dev.watermarkpolicy.agent.source.SimulatedJob.settings;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.LONG;

import dev.watermarkpolicy.agent.ClearsSettings;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A silent partition keeps the distance that it had, in one subtask and between two. */
class UsualDelayTest extends ClearsSettings {
  private static final long MINUTE = 60_000;
  private static final long HOUR = 60 * MINUTE;

  @ParameterizedTest
  @CsvSource({
    "1, 0, -300000",
    "2, 0, -300000",
    "1, 240000, 0",
    "2, 240000, 0",
    "2, -3600000, -3900000"
  })
  void oneThatIsSteadilyBehindPausesAndLosesNothing(int parallelism, long others, long behind) {
    SimulatedJob job = SimulatedJob.of(parallelism, 2, "idle-timeout=3s");
    flow(job, 5000, others, behind);
    job.flowAhead(others, 4 * MINUTE, 0);
    assertThat(job.now() + behind - job.watermark()).isBetween(1000L, 2000L);
    flow(job, 5000, others, behind);
    assertThat(job.late).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"1, 20000, 0", "2, 20000, 0", "2, 3600000, 0", "1, 60000, 30000", "2, 60000, 30000"})
  void theDistanceIsLearnedSoonAfterALongSilence(int parallelism, long silenceMs, long backlogMs) {
    SimulatedJob job = SimulatedJob.of(parallelism, 2, "idle-timeout=3s");
    job.flow(silenceMs);
    long behind = -5 * MINUTE;
    for (long age = backlogMs; age > 0; age -= 100) {
      job.write(1, job.now() + behind - age);
      job.step(partition -> true, 1);
    }
    flow(job, 7000, 0, behind);
    job.flow(MINUTE, 0);
    flow(job, 5000, 0, behind);
    assertThat(job.late).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"1, 20000, 600000", "2, 20000, 600000", "1, 900000, 1800000", "2, 900000, 1800000"})
  void theDistanceIsGivenUpAfterTenMinutesOrTwiceItsLength(
      int parallelism, long distance, long keptMs) {
    SimulatedJob job = SimulatedJob.of(parallelism, 2, "idle-timeout=3s");
    flow(job, 5000, 0, -distance);
    job.flow(keptMs - keptMs / 50, 0);
    assertThat(job.now() - job.watermark()).isGreaterThan(distance);
    job.flow(keptMs / 50 + 5000, 0);
    assertFollowsTheClock(job);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void oneThatUploadsInBatchesLosesOnlyItsFirst(int parallelism) {
    SimulatedJob job = SimulatedJob.of(parallelism, 2, "idle-timeout=1s");
    Random jitter = new Random(1);
    for (int batch = 0; batch < 20; batch++) {
      long from = job.now();
      job.flow(15_000 + STEP * jitter.nextInt(50), 0);
      LongStream.iterate(from, time -> time < job.now(), time -> time + 100)
          .forEach(time -> job.write(1, time));
      if (batch == 0) {
        job.flow(STEP, 0);
        assertThat(job.late).isNotEmpty();
        job.late.clear();
      }
    }
    job.flow(STEP, 0);
    assertThat(job.late).isEmpty();
    assertThat(job.now() - job.watermark()).isLessThan(22_000);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void uploadsAreLearnedEvenIfTheirArrivalWasNotSampled(int parallelism) {
    SimulatedJob job = SimulatedJob.of(parallelism, 2, "idle-timeout=1s");
    job.brokers.forEach(broker -> broker.missesSamples = true);
    for (int batch = 0; batch < 5; batch++) {
      long from = job.now();
      job.flow(15_000, 0);
      LongStream.iterate(from, time -> time < job.now(), time -> time + 100)
          .forEach(time -> job.write(1, time));
      if (batch == 0) {
        job.flow(STEP, 0);
        job.late.clear();
      }
    }
    job.flow(STEP, 0);
    assertThat(job.late).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"1, 4000, 1", "2, 4000, 1", "2, 7000, 1", "1, 0, 10", "2, 0, 10"})
  void anUploadThatIsSlowToArriveOrToReadCostsNoLaterOne(int parallelism, long delay, int parts) {
    SimulatedJob job = SimulatedJob.of(parallelism, 2, "idle-timeout=1s");
    long from = job.now();
    long passedBeforeFirst = Long.MIN_VALUE;
    for (long length : new long[] {15_000, 15_000, 15_000, 16_400}) {
      boolean first = job.watermarks.isEmpty();
      job.flow(from + length - job.now() + (first ? delay : 0), 0);
      for (int part = 0; part < parts; part++) {
        long end = from + length / parts;
        LongStream.iterate(from, time -> time < end, time -> time + 20)
            .forEach(t -> job.write(1, t));
        job.flow(SimulatedJob.INTERVAL, 0);
        from = end;
      }
      passedBeforeFirst = first ? job.watermark() : passedBeforeFirst;
    }
    assertThat(job.late)
        .last()
        .extracting(SimulatedJob.Late::eventTime, LONG)
        .isLessThanOrEqualTo(passedBeforeFirst);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void aBacklogTeachesNoDistanceEvenIfItIsReadAtTheClocksPace(int parallelism) {
    SimulatedJob job = SimulatedJob.of(parallelism, 2, "idle-timeout=1s");
    for (int i = 0; i < 500; i++) {
      job.write(1, job.now() - 3 * HOUR + i * STEP);
    }
    job.readSlowly(500, partition -> true);
    job.flow(2000, 0);
    assertFollowsTheClock(job);
  }

  @Test
  void norDoesATableThatIsLoadedWhileTheJobRuns() {
    SimulatedJob job = SimulatedJob.of(2, 2, "idle-timeout=1s");
    job.flow(3000, 0);
    for (int i = 500; i > 0; i--) {
      job.write(1, job.now() - 3 * HOUR - i * MINUTE);
      job.flow(STEP, 0);
    }
    job.flow(2000, 0);
    assertFollowsTheClock(job);
  }

  @Test
  void norDoesOneOutageOfASteadyProducer() {
    SimulatedJob job = SimulatedJob.of(2, 2, "idle-timeout=1s");
    job.flow(5000, 0, 1);
    long from = job.now();
    job.flow(20_000, 0);
    LongStream.range(0, 200).forEach(i -> job.write(1, from + 100 * i));
    job.flow(12_000, 0, 1);
    job.flow(2000, 0);
    assertFollowsTheClock(job);
  }

  @Test
  void norDoesAProducerThatWorksInShifts() {
    SimulatedJob job = SimulatedJob.of(2, 2, "idle-timeout=1s");
    for (int shift = 0; shift < 3; shift++) {
      job.flow(60_000, 0);
      job.flow(25_000, 0, 1);
    }
    job.flow(5000, 0);
    assertFollowsTheClock(job);
  }

  @Test
  void norDoStragglersThatWereLateAnyway() {
    SimulatedJob job = SimulatedJob.of(2, 2, "idle-timeout=1s");
    for (int i = 0; i < 20; i++) {
      job.flow(500, 0, 1);
      job.write(1, job.now() - HOUR);
    }
    job.flow(2000, 0);
    assertFollowsTheClock(job);
  }

  @Test
  void aBoundThatIsLoweredIsNoDistance() {
    SimulatedJob job = SimulatedJob.of(2, 2, "idle-timeout=1s", "out-of-orderness=1h");
    job.flow(5000, 0, 1);
    job.flow(5000, 0);
    settings("idle-timeout=1s");
    job.flow(2000, 0);
    assertFollowsTheClock(job);
  }

  private static void flow(SimulatedJob job, long millis, long first, long second) {
    for (long passed = 0; passed < millis; passed += STEP) {
      job.write(1, job.now() + second);
      job.flowAhead(first, STEP, 0);
    }
  }

  private static void assertFollowsTheClock(SimulatedJob job) {
    assertThat(job.now() - job.watermark()).isBetween(1000L, 1800L);
  }
}
