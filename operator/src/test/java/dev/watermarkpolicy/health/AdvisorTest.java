package dev.watermarkpolicy.health;

import static org.assertj.core.api.Assertions.assertThat;

import dev.watermarkpolicy.policy.Policy;
import dev.watermarkpolicy.report.Finding;
import dev.watermarkpolicy.report.Reason;
import dev.watermarkpolicy.sample.Histogram;
import dev.watermarkpolicy.testing.Manifests;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AdvisorTest {

  private static Recommendation advice(SimulatedJob job, int polls) {
    job.polls(polls);
    return job.tracker.health().recommendations().get(0);
  }

  @Test
  void theBoundIsTheSmallestThatKeepsWithinTheBudget() {
    Random random = new Random(6);
    for (int round = 0; round < 200; round++) {
      long[] values = random.longs(1 + random.nextInt(500), 0, 40).toArray();
      SortedMap<Long, Long> counts = new TreeMap<>();
      Arrays.stream(values)
          .filter(value -> value > 0)
          .forEach(value -> counts.merge(value, 1L, Long::sum));
      Histogram histogram = new Histogram(counts, values.length);
      double share = random.nextInt(30) / 100.0;
      long bound = histogram.covering(share);
      assertThat(histogram.shareAbove(bound)).isLessThanOrEqualTo(share + 1e-9);
      assertThat(bound == 0 || histogram.shareAbove(bound - 1) > share).isTrue();
    }
  }

  @Test
  void waitsForEnoughRecordsAndThenStaysThroughARestart() {
    SimulatedJob job = new SimulatedJob("{lossBudget: 0.1%}");
    job.disorder.putAll(Map.of(207L, 500L, 1727L, 13L, 3500L, 2L));
    assertThat(advice(job, 3).message())
        .isEqualTo("a loss of 0.1% can be told only from 10000 records");
    Recommendation advice = advice(job, 1);
    assertThat(advice.outOfOrderness()).hasMillis(1727);
    assertThat(advice.idleTimeout()).hasSeconds(5);
    job.restart();
    job.disorder.clear();
    assertThat(advice(job, 2)).isEqualTo(advice);
  }

  @Test
  void isRevisedOnlyNowAndThenAndOnlyForARealChange() {
    SimulatedJob job = new SimulatedJob("{lossBudget: 1%}");
    job.disorder.put(1000L, 2000L);
    assertThat(advice(job, 1).outOfOrderness()).hasMillis(1000);
    job.disorder = new TreeMap<>(Map.of(970L, 2000L));
    assertThat(advice(job, HealthTracker.POLLS_PER_REVISION).outOfOrderness()).hasMillis(1000);
    job.disorder = new TreeMap<>(Map.of(2000L, 2000L));
    assertThat(advice(job, 1).outOfOrderness()).hasMillis(1000);
    assertThat(advice(job, HealthTracker.POLLS_PER_REVISION).outOfOrderness()).hasMillis(2000);
  }

  @Test
  void saysWhenTheTwoBudgetsCannotBothHold() {
    SimulatedJob job = new SimulatedJob("{lossBudget: 1%}");
    job.disorder.put(40_000L, 2000L);
    Recommendation advice = advice(job, 1);
    assertThat(advice.reason()).isEqualTo(Reason.BUDGETS_CONFLICT);
    assertThat(advice.message()).contains("raise that to at least 40.8s");
  }

  @Test
  void theIdleTimeoutRespectsProducerLagAndTheBudget() {
    assertThat(advice(new SimulatedJob("{lossBudget: 1%, maxProducerLag: 8s}"), 1).idleTimeout())
        .hasSeconds(8);
    assertThat(advice(new SimulatedJob("{lossBudget: 1%, latencyBudget: 4s}"), 1).idleTimeout())
        .hasMillis(3400);
  }

  @Test
  void needsTheAgent() {
    SimulatedJob job = new SimulatedJob();
    job.agent = false;
    assertThat(advice(job, 1).reason()).isEqualTo(Reason.NEEDS_AGENT);
  }

  @ParameterizedTest
  @CsvSource({
    "0.1, is not a share",
    "-1%, is not a share",
    "1%%, is not a share",
    "101%, more than 100%"
  })
  void aBadLossBudgetIsRefusedByName(String text, String why) {
    assertThat(Policy.read(Manifests.policy("p", "{lossBudget: '" + text + "'}")).refusals())
        .singleElement()
        .extracting(Finding::text)
        .asString()
        .startsWith("spec.lossBudget")
        .contains(why);
  }
}
