package dev.watermarkpolicy.agent.source;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.watermarkpolicy.agent.ClearsSettings;
import dev.watermarkpolicy.agent.watermark.WatermarkDecider;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TrafficTest extends ClearsSettings {
  @Test
  void disorderIsCountedByTheUpperEdgeOfItsBucket() throws JsonProcessingException {
    SimulatedJob job = SimulatedJob.of(1, 1);
    long newest = job.now();
    job.write(0, newest);
    job.flow(SimulatedJob.INTERVAL);
    for (long behind : new long[] {0, 1, 63, 64, 65, 205, 1700, newest}) {
      job.write(0, newest - behind);
    }
    job.flow(SimulatedJob.INTERVAL);

    JsonNode traffic = traffic(job);
    assertThat(traffic.path("disorder").toString())
        .isEqualTo("{\"1\":1,\"63\":1,\"65\":2,\"207\":1,\"1727\":1,\"4294967295\":1}");
    assertThat(traffic.path("records").asLong()).isEqualTo(9);
    assertThat(traffic.path("late").asLong()).isEqualTo(job.late.size()).isEqualTo(2);
  }

  @Test
  void aPartitionThatWakesBehindHasAGapAndALateRecord() throws JsonProcessingException {
    SimulatedJob job = SimulatedJob.of(1, 2, "idle-timeout=1s");
    job.flow(1000, 0, 1);
    long fellSilent = job.now();
    job.flow(4000, 0);
    assertThat(traffic(job).at("/splits/0").toString())
        .isEqualTo(
            "{\"id\":\"p1\",\"watermark\":%d,\"silentMs\":4000,\"idle\":true}", fellSilent - 1021);

    job.write(1, fellSilent);
    job.flow(SimulatedJob.INTERVAL, 0);
    assertThat(traffic(job).path("late").asLong()).isEqualTo(1);
    assertThat(traffic(job).path("gaps").fieldNames()).toIterable().containsExactly("0", "4031");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "idle-timeout=1s", "idle-timeout=60s"})
  void recordsThatWaitForTheJobAreNeitherAPauseNorABatch(String settings)
      throws JsonProcessingException {
    SimulatedJob job = SimulatedJob.of(1, 2, settings);
    leaveTheSecondPartitionUnread(job, 30_000);
    job.flow(5000, 0, 1);
    leaveTheSecondPartitionUnread(job, 10_000);
    job.flow(5000, 0, 1);

    assertThat(traffic(job).path("pauses")).isEmpty();
    assertThat(traffic(job).path("batchMs").asLong()).isZero();
  }

  @ParameterizedTest
  @CsvSource({"12000, 1", "30000, 1", "12000, 2", "12000, 3"})
  void aProducersPauseCountsRightAfterTheJobHasCaughtUp(long lagMs, int times)
      throws JsonProcessingException {
    SimulatedJob job = SimulatedJob.of(1, 2);
    job.flow(10_000, 0, 1);
    for (int i = 0; i < times; i++) {
      leaveTheSecondPartitionUnread(job, lagMs);
      job.flow(1000, 0, 1);
    }
    uploadToTheSecondPartitionAfter(job, 10_000);

    assertThat(traffic(job).path("pauses").findValuesAsText("silentMs")).containsExactly("10000");
    assertThat(traffic(job).path("batchMs").asLong()).isEqualTo(10_000);
  }

  @Test
  void aBatchCountsEvenIfItTakesSecondsToRead() throws JsonProcessingException {
    SimulatedJob job = SimulatedJob.of(1, 2);
    job.flow(5000, 0, 1);
    long from = job.now();
    job.flow(20_000, 0);
    for (long time = from; time <= job.now(); time += SimulatedJob.STEP) {
      job.write(1, time);
    }
    for (long passed = 0; passed < 5000; passed += SimulatedJob.STEP) {
      job.step(partition -> true, 5);
    }

    assertThat(traffic(job).path("batchMs").asLong()).isEqualTo(20_000);
  }

  private static void leaveTheSecondPartitionUnread(SimulatedJob job, long millis) {
    for (long passed = 0; passed < millis; passed += SimulatedJob.STEP) {
      job.write(0, job.now());
      job.write(1, job.now());
      job.step(partition -> partition == 0, Integer.MAX_VALUE);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "idle-timeout=1s", "idle-timeout=60s"})
  void recordsThatTheProducerHeldAreAPauseAndABatch(String settings)
      throws JsonProcessingException {
    SimulatedJob job = SimulatedJob.of(1, 2, settings);
    job.flow(5000, 0, 1);
    uploadToTheSecondPartitionAfter(job, 10_000);

    assertThat(traffic(job).path("pauses").findValuesAsText("silentMs")).containsExactly("10000");
    assertThat(traffic(job).path("batchMs").asLong()).isEqualTo(10_000);
  }

  @ParameterizedTest
  @CsvSource({"10000, 0", "45000, 45000"})
  void aFirstBatchCountsOnlyIfItTakesLongerThanASourceMayToStart(long after, long reported)
      throws JsonProcessingException {
    SimulatedJob job = SimulatedJob.of(1, 2);
    uploadToTheSecondPartitionAfter(job, after);

    assertThat(traffic(job).path("batchMs").asLong()).isEqualTo(reported);
  }

  private static void uploadToTheSecondPartitionAfter(SimulatedJob job, long millis) {
    long from = job.now();
    job.flow(millis, 0);
    for (long time = from; time <= job.now(); time += SimulatedJob.STEP) {
      job.write(1, time);
    }
    job.flow(SimulatedJob.INTERVAL, 0);
  }

  /** This happens when a policy gives a stalled assigner an idle timeout. */
  @Test
  void splitsThatReplaceTheMainOutputKeepItsSilence() throws JsonProcessingException {
    SimulatedJob job = SimulatedJob.of(1, 0, "idle-timeout=10s");
    job.flow(4000);
    WatermarkDecider decider = job.subtask(0).decider;

    decider.divideMain(List.of(decider.add("p0"), decider.add("p1")));

    assertThat(traffic(job).path("splits").findValuesAsText("silentMs"))
        .containsExactly("4000", "4000");
  }

  @Test
  void ofManySplitsTheLowestAndTheHighestAreListed() throws JsonProcessingException {
    SimulatedJob job = SimulatedJob.of(1, 100);
    job.flow(SimulatedJob.STEP, 7);
    assertThat(traffic(job).path("splits").findValuesAsText("id")).hasSize(64).endsWith("p7");
  }

  private static JsonNode traffic(SimulatedJob job) throws JsonProcessingException {
    return new ObjectMapper().readTree(job.subtask(0).decider.trafficJson().toString());
  }
}
