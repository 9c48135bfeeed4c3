package dev.watermarkpolicy.agent.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.watermarkpolicy.agent.ClearsSettings;
import dev.watermarkpolicy.agent.Downstream;
import dev.watermarkpolicy.agent.downstream.Route;
import dev.watermarkpolicy.agent.merge.Announcement;
import dev.watermarkpolicy.agent.merge.Feedback;
import dev.watermarkpolicy.agent.merge.IdleMarker;
import dev.watermarkpolicy.agent.merge.IdleMarkerEncoding;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.watermarkstatus.StatusWatermarkValve;
import org.junit.jupiter.api.Test;

/** The agent's exceptions never reach the task, and the job's own always do. */
class FaultsTest extends ClearsSettings {
  private final SimulatedTime time = new SimulatedTime();
  private final List<Long> watermarks = new ArrayList<>();

  @Test
  void afterAFaultOfTheAgentsASourceRunsAsWrittenAndSaysSo() {
    SimulatedJob job = SimulatedJob.of(1, 1, "idle-timeout=1s", "out-of-orderness=1h");
    job.flow(1000, 0);
    job.brokers.get(0).fault = new NoSuchMethodError("changed in a later Flink");
    job.flow(1000, 0);

    assertThat(job.report()).contains("\"idle-timeout\":\"HookDoesNotFit\"");
    assertThat(job.now() - job.watermark()).isBetween(1000L, 1300L);
  }

  @Test
  void afterAFaultAValveStillMergesWatermarks() throws Exception {
    StatusWatermarkValve valve = SimulatedMerges.valve(1, time, (channel, feedback) -> {});
    Window window = new Window();
    window.fault = new IllegalStateException("the agent's");
    sendMarker(valve, 0, window);
    valve.inputWatermark(new Watermark(5), 0, window);

    assertThat(watermarks).containsExactly(5L);
  }

  @Test
  void whatAWindowThrowsWhenAMarkerFiresItFailsTheTask() throws Exception {
    StatusWatermarkValve valve = SimulatedMerges.valve(2, time, (channel, feedback) -> {});
    Window window = new Window();
    window.failure = new ArithmeticException("the job's");
    valve.inputWatermark(new Watermark(5), 0, window);

    assertThatThrownBy(() -> sendMarker(valve, 1, window)).isSameAs(window.failure);
  }

  private void sendMarker(StatusWatermarkValve valve, int channel, Window window) throws Exception {
    IdleMarker now = IdleMarker.ofSilence(time.monotonicMillis(), 0, 1, 0, IdleMarker.UNLIMITED);
    for (long word : IdleMarkerEncoding.of(now, time)) {
      valve.inputWatermark(new Watermark(word), channel, window);
    }
  }

  private final class Window extends Downstream<Long> implements Route {
    RuntimeException fault;
    RuntimeException failure;

    @Override
    public void emitWatermark(Watermark watermark) {
      if (failure != null) {
        throw failure;
      }
      watermarks.add(watermark.getTimestamp());
    }

    @Override
    public void sendMarker(IdleMarker marker) {
      if (fault != null) {
        throw fault;
      }
    }

    @Override
    public void announce(Announcement announcement) {}

    @Override
    public void sendClock(long unlessSentWithinMs) {}

    @Override
    public Feedback feedback() {
      return Feedback.NONE;
    }
  }
}
