package dev.watermarkpolicy.agent.source;

import static dev.watermarkpolicy.agent.source.SimulatedJob.INTERVAL;
import static dev.watermarkpolicy.agent.source.SimulatedJob.STEP;
import static org.assertj.core.api.Assertions.assertThat;

import dev.watermarkpolicy.agent.ClearsSettings;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a source subtask sends while its network output is full. */
class BackpressureTest extends ClearsSettings {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "idle-timeout=1s",
        "advance-when-quiet.after=1s\nadvance-when-quiet.hold-back=1s",
        "time=Processing"
      })
  void nothingIsSentUntilTheOutputHasRoomAgain(String settings) {
    SimulatedJob job = SimulatedJob.of(1, 2, settings);
    job.flow(2000, 0, 1);
    job.flow(3000);
    job.subtask(0).setOutputFull(true);
    job.flow(2 * INTERVAL);

    job.trace.clear();
    job.flow(10_000);
    job.subtask(0).decider.emitArrivalTime();
    assertThat(job.trace).isEmpty();

    job.subtask(0).setOutputFull(false);
    job.flow(2 * INTERVAL);
    assertThat(job.trace).isNotEmpty();
  }

  @Test
  void aBusySubtaskSkipsItsSilentPartitionThoughItsOutputIsFullAtEveryInterval() {
    SimulatedJob job = SimulatedJob.of(1, 2, "idle-timeout=1s");
    for (long passed = 0; passed < 10_000; passed += STEP) {
      job.subtask(0).setOutputFull(true);
      job.flow(STEP, 0);
      job.subtask(0).setOutputFull(false);
    }
    assertThat(job.now() - job.watermark()).isLessThan(1000 + 4 * INTERVAL);
  }
}
