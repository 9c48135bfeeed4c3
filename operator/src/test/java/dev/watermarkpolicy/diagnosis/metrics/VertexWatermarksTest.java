package dev.watermarkpolicy.diagnosis.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.MissingNode;
import dev.watermarkpolicy.diagnosis.model.JobPlan;
import dev.watermarkpolicy.flink.JobView;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VertexWatermarksTest {
  private static final long BEHIND = 1_700_000_000_000L;
  private static final long AHEAD = BEHIND + 60_000;

  @ParameterizedTest
  @CsvSource({"false, true, 60000", "true, true, 0", "true, false, 0", "false, false, 0"})
  void aSubtaskWithoutTimersCountsOnlyIfNoOtherHasAny(
      boolean timersBehind, boolean timersAhead, long lowestPastBehind) {
    var view =
        new JobView.Vertex("keyed", "KeyedProcess", List.of("source"), true, true, List.of());
    var subtasks = List.of(subtask(0, BEHIND, timersBehind), subtask(1, AHEAD, timersAhead));

    VertexWatermarks watermarks =
        VertexWatermarks.of(
            new VertexReader.Reading(view, subtasks, false),
            new JobPlan(MissingNode.getInstance()),
            false);

    assertThat(watermarks.lowest() - BEHIND).isEqualTo(lowestPastBehind);
  }

  private static SubtaskMetrics subtask(int index, long watermark, boolean timers) {
    return new SubtaskMetrics(
        index,
        Map.of(
            "currentInputWatermark",
            Long.toString(watermark),
            "KeyedProcess.watermarkPolicy.eventTime",
            "{\"waits\":false,\"timers\":%s}".formatted(timers)),
        new HashMap<>());
  }
}
