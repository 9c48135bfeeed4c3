package dev.watermarkpolicy.agent.downstream;

import static org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus.ACTIVE;
import static org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus.IDLE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.watermarkpolicy.agent.Downstream;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.eventtime.IndexedCombinedWatermarkStatus;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.watermarkstatus.StatusWatermarkValve;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;
import org.junit.jupiter.api.Test;

/** Flink's own classes, as the agent has woven them. */
class FinishedInputsTest {
  private static final long END = Long.MAX_VALUE;

  private final StatusWatermarkValve valve = new StatusWatermarkValve(3);
  private final List<Object> emitted = new ArrayList<>();
  private final Downstream<Object> output =
      new Downstream<>() {
        @Override
        public void emitWatermark(Watermark watermark) {
          emitted.add(watermark.getTimestamp());
        }

        @Override
        public void emitWatermarkStatus(WatermarkStatus status) {
          emitted.add(status);
        }
      };

  @Test
  void idleChannelsBesideAFinishedOneMakeTheTaskIdle() throws Exception {
    watermark(0, END);
    watermark(1, 10);
    watermark(2, 20);
    status(2, IDLE);
    status(1, IDLE);
    status(1, ACTIVE);
    watermark(1, 15);
    watermark(1, 30);
    assertThat(emitted).containsExactly(10L, 20L, IDLE, ACTIVE, 30L);
  }

  @Test
  void theEndOfTimeComesWithTheLastChannel() throws Exception {
    status(1, IDLE);
    watermark(2, END);
    watermark(0, END);
    status(1, ACTIVE);
    watermark(1, END);
    assertThat(emitted).containsExactly(IDLE, ACTIVE, END);
  }

  @Test
  void anIdleInputBesideAFinishedOneMakesAJoinIdle() {
    IndexedCombinedWatermarkStatus join = IndexedCombinedWatermarkStatus.forInputsCount(2);
    join.updateWatermark(0, END);
    join.updateWatermark(1, 10);

    assertThat(join.updateStatus(1, true)).isFalse();
    assertThat(join.getCombinedWatermark()).isEqualTo(10);
    assertThat(join.isIdle()).isTrue();

    join.updateStatus(1, false);
    assertThat(join.isIdle()).isFalse();
    assertThat(join.updateWatermark(1, 20)).isTrue();
    assertThat(join.updateWatermark(1, END)).isTrue();
    assertThat(join.getCombinedWatermark()).isEqualTo(END);
  }

  @Test
  void anInputThatFinishesBesideAnIdleOneDoesNotEndAJoin() {
    IndexedCombinedWatermarkStatus join = IndexedCombinedWatermarkStatus.forInputsCount(2);
    join.updateWatermark(1, 10);
    join.updateStatus(1, true);
    join.updateWatermark(0, END);
    assertThat(join.getCombinedWatermark()).isEqualTo(10);
    assertThat(join.isIdle()).isTrue();
  }

  @Test
  void aChannelNearTheEndOfTimeCountsAsFinished() throws Exception {
    watermark(0, END - 1001);
    watermark(1, END);
    watermark(2, 10);
    status(2, IDLE);
    assertThat(emitted).containsExactly(10L, IDLE);
  }

  private void watermark(int channel, long time) throws Exception {
    valve.inputWatermark(new Watermark(time), channel, output);
  }

  private void status(int channel, WatermarkStatus status) throws Exception {
    valve.inputWatermarkStatus(status, channel, output);
  }
}
