package dev.watermarkpolicy.agent.flink;

import dev.watermarkpolicy.agent.decide.Backlog;
import dev.watermarkpolicy.agent.decide.Governor;
import dev.watermarkpolicy.agent.decide.Job;
import dev.watermarkpolicy.agent.decide.Kind;
import dev.watermarkpolicy.agent.decide.OwnBound;
import dev.watermarkpolicy.agent.decide.Split;
import dev.watermarkpolicy.agent.decide.SteadyOffset;
import dev.watermarkpolicy.agent.decide.Time;
import dev.watermarkpolicy.agent.sql.BoundFinder;
import dev.watermarkpolicy.agent.sql.Tap;
import dev.watermarkpolicy.agent.support.Reflect;
import org.apache.flink.api.common.eventtime.TimestampAssigner;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceOutput;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;
import org.apache.flink.runtime.metrics.groups.UnregisteredMetricGroups;
import org.apache.flink.streaming.api.operators.source.TimestampsAndWatermarks;
import org.apache.flink.streaming.runtime.io.PushingAsyncDataInput.DataOutput;
import org.apache.flink.util.clock.Clock;

/** Flink's own event-time logic for one source subtask, without the task around it. */
final class EventTimeLogic<T> {
  private final TimestampsAndWatermarks<T> logic;
  private final WatermarkOutlet outlet = new WatermarkOutlet(() -> this.flushes++);
  private ReaderOutput<T> output;
  private String nextSplit;
  Subtask subtask;
  Governor governor;
  int flushes;

  EventTimeLogic(WatermarkStrategy<T> strategy, Clock clock) {
    logic =
        TimestampsAndWatermarks.createProgressiveEventTimeLogic(
            strategy,
            new UnregisteredMetricsGroup(),
            null,
            SimulatedJob.INTERVAL,
            clock,
            clock,
            UnregisteredMetricGroups.createUnregisteredTaskMetricGroup().getIOMetricGroup());
  }

  /** Puts the agent's generators in, as the hook in a source operator does. */
  @SuppressWarnings("unchecked")
  void govern(Time time, SteadyOffset offset, Backlog backlog) {
    WatermarkStrategy<T> own = (WatermarkStrategy<T>) Reflect.get(logic, "watermarksFactory");
    Job job = new Job("orders", Kind.SOURCE, SimulatedJob.INTERVAL);
    subtask = new Subtask(job.withHeartbeats(Job.Heartbeats.FILTERABLE), offset);
    governor = subtask.govern(time, backlog, outlet);
    WatermarkStrategy<T> governed = context -> wrap(own.createWatermarkGenerator(context));
    Reflect.set(logic, "watermarksFactory", governed);
    TimestampAssigner<T> assigner = (TimestampAssigner<T>) Reflect.get(logic, "timestampAssigner");
    Reflect.set(logic, "timestampAssigner", new GovernedAssigner<>(assigner, governor));
  }

  private WatermarkGenerator<T> wrap(WatermarkGenerator<T> own) {
    JobGenerator<T> job = new JobGenerator<>(own);
    Split split = nextSplit == null ? governor.main() : governor.add(nextSplit);
    subtask.describe(job::describe);
    if (job.isSql()) {
      Object expression = Reflect.get(job.withoutIdleness, "innerWatermarkGenerator");
      Tap.install(job.withoutIdleness, split, new BoundFinder(expression, null, bound -> {}));
      subtask.describe(it -> it.withKind(Kind.SQL_SOURCE).withBound(OwnBound.exactly(1000)));
    }
    Runnable tick =
        () -> {
          subtask.refresh();
          governor.tick();
        };
    return new GovernedGenerator<>(job, governor, split, nextSplit == null ? tick : () -> {});
  }

  void start(DataOutput<T> downstream) {
    output = logic.createMainOutput(downstream, new Unaligned());
    outlet.connect(
        (WatermarkOutput) Reflect.get(output, "onEventWatermarkOutput", "underlyingOutput"));
  }

  SourceOutput<T> split(String id) {
    nextSplit = id;
    return output.createOutputForSplit(id);
  }

  void tick() {
    logic.emitImmediateWatermark(0);
  }

  private static final class Unaligned implements TimestampsAndWatermarks.WatermarkUpdateListener {
    @Override
    public void updateIdle(boolean idle) {}

    @Override
    public void updateCurrentEffectiveWatermark(long watermark) {}

    @Override
    public void updateCurrentSplitWatermark(String split, long watermark) {}

    @Override
    public void updateCurrentSplitIdle(String split, boolean idle) {}

    @Override
    public void splitFinished(String split) {}
  }
}
