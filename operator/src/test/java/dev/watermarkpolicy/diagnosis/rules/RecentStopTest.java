package dev.watermarkpolicy.diagnosis.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.watermarkpolicy.diagnosis.model.SamplePair;
import dev.watermarkpolicy.kit.DiagnosisReasons;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A watermark that moved just after the earlier sample, and has stood still since. */
class RecentStopTest {
  private static final long SILENT_MS = 25_000;

  private final SimulatedJob job = new SimulatedJob("{latencyBudget: 20s}");
  private final JobTracker tracker = new JobTracker(true);

  @BeforeEach
  void pollWhileAllFlow() {
    tracker.see(job.nextPoll());
  }

  @Test
  void thePartitionThatStoppedIsSilent() {
    job.inputs.get(2).silentBeforePoll = SILENT_MS;

    assertThat(reasonsAfterNextPoll()).containsExactly("PartitionSilent!");
  }

  @Test
  void aSourceThatStoppedIsQuiet() {
    job.inputs.forEach(input -> input.silentBeforePoll = SILENT_MS);

    assertThat(reasonsAfterNextPoll()).containsExactly("AllPartitionsQuiet!");
  }

  @Test
  void sparseRecordsThatAreTooOldOnArrivalAreStillCalledSo() {
    SimulatedJob.SimulatedSubtask lagging = job.inputs.get(2);
    lagging.silentBeforePoll = SILENT_MS;
    lagging.time = now -> now - 60_000;
    for (int poll = 0; poll < 3; poll++) {
      tracker.see(job.nextPoll());
    }

    assertThat(reasonsAfterNextPoll()).containsExactly("LagOverBudget!");
  }

  private List<String> reasonsAfterNextPoll() {
    SamplePair pair = tracker.see(job.nextPoll()).pairs().get(0);
    return Diagnoser.of(pair, job.policy.validated(), false).diagnoses().stream()
        .map(it -> DiagnosisReasons.of(it.reason().label(), it.problem()))
        .toList();
  }
}
