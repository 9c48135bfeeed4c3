package dev.watermarkpolicy.diagnosis.metrics;

import static dev.watermarkpolicy.diagnosis.model.Sample.NO_WATERMARK;

import dev.watermarkpolicy.diagnosis.inference.SqlPlan;
import dev.watermarkpolicy.diagnosis.model.JobPlan;
import dev.watermarkpolicy.diagnosis.model.Sample;
import dev.watermarkpolicy.flink.ReportJson;
import dev.watermarkpolicy.protocol.ReportField;
import java.util.List;

/**
 * The effective input watermarks of a vertex's subtasks.
 *
 * @param highest differs from the lowest only if each subtask reads from some of the upstream
 *     subtasks
 * @param delay the least by which any subtask's output watermark is behind its input's
 */
record VertexWatermarks(long lowest, long highest, long delay) {
  /**
   * If the vertex has an assigner, its output watermark is ignored, because it is unrelated to the
   * input.
   */
  static VertexWatermarks of(VertexReader.Reading vertex, JobPlan plan, boolean hasAssigner) {
    List<SubtaskMetrics> subtasks = vertex.subtasks();
    boolean pointwise = plan.isPointwise(vertex.view().id());
    ReportJson agent = subtasks.get(0).eventTime();
    long joinDelay =
        agent.has(ReportField.WAITS)
            ? agent.get(ReportField.DELAY).asLong()
            : SqlPlan.joinDelay(plan, vertex.view().id());
    boolean someWait = subtasks.stream().anyMatch(it -> SubtaskMetrics.waits(it.eventTime()));
    long lowest = Long.MAX_VALUE;
    long highest = NO_WATERMARK;
    long delay = Long.MAX_VALUE;
    long in = NO_WATERMARK;
    long out = NO_WATERMARK;
    for (int i = 0; i < subtasks.size(); i++) {
      SubtaskMetrics subtask = subtasks.get(i);
      // If all subtasks receive the same watermarks, only the first one's output is requested.
      if (pointwise || i == 0) {
        out = hasAssigner ? NO_WATERMARK : subtask.lowestOutputWatermark().orElse(NO_WATERMARK);
        in = input(subtask);
      }
      // A subtask without timers delays no result. Its watermark can also be low only because the
      // agent makes it wait for a slower input further downstream.
      if (someWait
          && subtask.eventTime().has(ReportField.WAITS)
          && !SubtaskMetrics.waits(subtask.eventTime())) {
        continue;
      }
      long byOutput = Sample.isTime(out) ? out + joinDelay : out;
      // With two inputs, Flink's input gauge includes an idle input, so the output is more
      // accurate.
      long real = byOutput > in ? byOutput : input(subtask);
      lowest = Math.min(lowest, real);
      highest = Math.max(highest, real);
      if (Sample.isTime(out) && Sample.isTime(Math.max(in, byOutput))) {
        delay = Math.min(delay, Math.max(in, byOutput) - out);
      }
    }
    return new VertexWatermarks(
        lowest, pointwise ? highest : lowest, delay == Long.MAX_VALUE ? 0 : delay);
  }

  private static long input(SubtaskMetrics subtask) {
    return Sample.watermarkOrNone(
        Math.max(
            subtask.highest(FlinkMetric.INPUT_WATERMARK, NO_WATERMARK),
            subtask.eventTime().get(ReportField.WATERMARK).asLong(NO_WATERMARK)));
  }
}
