package dev.watermarkpolicy.agent.flink;

import dev.watermarkpolicy.agent.decide.Governor;
import dev.watermarkpolicy.agent.decide.Kind;
import dev.watermarkpolicy.agent.decide.Time;
import dev.watermarkpolicy.agent.support.Reflect;
import org.apache.flink.api.common.eventtime.TimestampAssigner;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkOutput;

/** Called from the operator behind {@code assignTimestampsAndWatermarks}. */
public final class Assigners {
  private Assigners() {}

  public static void opened(Object operator) {
    Attachment.attach(operator, Kind.ASSIGNER, (subtask, gauges) -> govern(operator, subtask));
  }

  @SuppressWarnings("unchecked")
  private static void govern(Object operator, Subtask subtask) {
    JobGenerator<Object> job =
        new JobGenerator<>(
            (WatermarkGenerator<Object>) Reflect.get(operator, "watermarkGenerator"));
    if (job.makesNoWatermarks()) {
      subtask.describe(described -> described.withKind(Kind.NO_WATERMARKS));
      subtask.leaveAlone();
      return;
    }
    Subtasks.requireWoven();
    if (job.isSql()) {
      // A connector put a pushed-down strategy here, and this operator's timestamps are not the
      // rowtime.
      throw new IllegalStateException("a SQL watermark in a DataStream assigner");
    }
    subtask.describe(job::describe);
    TimestampAssigner<Object> timestamps =
        (TimestampAssigner<Object>) Reflect.get(operator, "timestampAssigner");
    TaskWiring wiring = new TaskWiring(operator, subtask);
    WatermarkOutlet outlet = new WatermarkOutlet(wiring::flush);
    outlet.connect((WatermarkOutput) Reflect.get(operator, "wmOutput"));
    Governor governor = subtask.govern(Time.SYSTEM, wiring.backlogOfAssigner(), outlet);
    wiring.refreshBetweenTicks(subtask::refresh);
    Runnable tick =
        () -> {
          subtask.refresh();
          governor.tick();
          wiring.emitAtNextSecond(governor);
        };
    Reflect.set(operator, "timestampAssigner", new GovernedAssigner<>(timestamps, governor));
    Reflect.set(
        operator,
        "watermarkGenerator",
        new GovernedGenerator<>(job, governor, governor.main(), tick));
  }
}
