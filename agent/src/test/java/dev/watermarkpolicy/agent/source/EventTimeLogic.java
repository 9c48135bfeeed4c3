package dev.watermarkpolicy.agent.source;

import static dev.watermarkpolicy.agent.access.SourceAccess.EventTimeLogic.STRATEGY;
import static dev.watermarkpolicy.agent.access.SourceAccess.EventTimeLogic.TIMESTAMPS;

import dev.watermarkpolicy.agent.access.SourceAccess;
import dev.watermarkpolicy.agent.access.SqlSourceAccess;
import dev.watermarkpolicy.agent.downstream.Route;
import dev.watermarkpolicy.agent.late.JobProgress;
import dev.watermarkpolicy.agent.late.LateLimit;
import dev.watermarkpolicy.agent.settings.JobIdentity;
import dev.watermarkpolicy.agent.sql.BoundFinder;
import dev.watermarkpolicy.agent.sql.ObservedExpression;
import dev.watermarkpolicy.agent.support.Time;
import dev.watermarkpolicy.agent.tuning.BoundTuner;
import dev.watermarkpolicy.agent.watermark.Backlog;
import dev.watermarkpolicy.agent.watermark.OwnBound;
import dev.watermarkpolicy.agent.watermark.SourceAsWritten;
import dev.watermarkpolicy.agent.watermark.Split;
import dev.watermarkpolicy.agent.watermark.SteadyOffset;
import dev.watermarkpolicy.agent.watermark.WatermarkDecider;
import dev.watermarkpolicy.protocol.SourceId;
import dev.watermarkpolicy.protocol.SourceKind;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceOutput;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;
import org.apache.flink.runtime.io.AvailabilityProvider;
import org.apache.flink.runtime.metrics.groups.UnregisteredMetricGroups;
import org.apache.flink.streaming.api.operators.source.TimestampsAndWatermarks;
import org.apache.flink.streaming.runtime.io.PushingAsyncDataInput.DataOutput;
import org.apache.flink.util.clock.Clock;

/** Flink's own event-time logic for one source subtask, without the task around it. */
final class EventTimeLogic<T> {
  private final TimestampsAndWatermarks<T> logic;
  private OperatorOutput subtaskOutput;
  private ReaderOutput<T> output;
  private String nextSplit;
  private CompletableFuture<?> room = AvailabilityProvider.AVAILABLE;
  Subtask subtask;
  WatermarkDecider decider;
  LateLimit lateLimit;
  int flushes;
  final Alignment alignment = new Alignment();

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

  void setOutputFull(boolean full) {
    room = full ? new CompletableFuture<>() : AvailabilityProvider.AVAILABLE;
  }

  /** Puts the agent's generators in, as the hook in a source operator does. */
  @SuppressWarnings("unchecked")
  void manage(Time time, SteadyOffset offset, BoundTuner tuner, Backlog backlog, Route route) {
    WatermarkStrategy<T> own = (WatermarkStrategy<T>) STRATEGY.get(logic);
    subtaskOutput =
        new OperatorOutput(
            route, new Backpressure(List.of(() -> room), time), () -> flushes++, alignment);
    SourceAsWritten job =
        new SourceAsWritten(SourceId.named("orders"), SourceKind.SOURCE, SimulatedJob.INTERVAL);
    lateLimit = new LateLimit(new JobProgress(), time, false);
    subtask =
        new Subtask(
            job.withHeartbeats(SourceAsWritten.Heartbeats.FILTERABLE),
            JobIdentity.UNKNOWN,
            offset,
            tuner,
            lateLimit);
    decider = subtask.manage(time, backlog, subtaskOutput);
    WatermarkStrategy<T> managed = context -> wrap(own.createWatermarkGenerator(context));
    STRATEGY.set(logic, managed);
    TIMESTAMPS.set(logic, new ManagedAssigner<>(TIMESTAMPS.get(logic), decider));
  }

  /** For a benchmark: on the real clock, with nothing downstream. */
  void manageWith(String... settings) {
    SimulatedJob.settings(settings);
    manage(
        Time.SYSTEM,
        new SteadyOffset(),
        new BoundTuner(),
        new SimulatedBroker(Time.SYSTEM),
        Route.NOWHERE);
  }

  private WatermarkGenerator<T> wrap(WatermarkGenerator<T> own) {
    JobGenerator<T> job = new JobGenerator<>(own);
    Split split = nextSplit == null ? decider.main() : decider.add(nextSplit);
    subtask.describe(job::describe);
    if (job.isSql()) {
      Object expression = SqlSourceAccess.Generator.EXPRESSION.get(job.withoutIdleness);
      ObservedExpression.install(
          job.withoutIdleness, split, new BoundFinder(expression, null, bound -> {}));
      subtask.describe(it -> it.withKind(SourceKind.SQL_SOURCE).withBound(OwnBound.exactly(1000)));
    }
    Runnable tick =
        () -> {
          subtask.refresh();
          decider.tick();
        };
    return new ManagedGenerator<>(
        job, subtask, decider, split, nextSplit == null ? tick : () -> {});
  }

  void start(DataOutput<T> downstream) {
    output = logic.createMainOutput(downstream, alignment);
    if (subtaskOutput != null) {
      subtaskOutput.connect(
          SourceAccess.IdlenessAware.UNDERLYING.get(
              SourceAccess.SplitOutput.WATERMARKS.get(output)));
    }
  }

  SourceOutput<T> split(String id) {
    nextSplit = id;
    return output.createOutputForSplit(id);
  }

  void finish(String id) {
    output.releaseOutputForSplit(id);
    decider.remove(id);
  }

  void tick() {
    logic.emitImmediateWatermark(0);
  }

  /** What the subtask would report to the source coordinator for watermark alignment. */
  static final class Alignment implements TimestampsAndWatermarks.WatermarkUpdateListener {
    boolean idle;
    long watermark = Long.MIN_VALUE;

    @Override
    public void updateIdle(boolean next) {
      idle = next;
    }

    @Override
    public void updateCurrentEffectiveWatermark(long next) {
      watermark = next;
    }

    @Override
    public void updateCurrentSplitWatermark(String split, long watermark) {}

    @Override
    public void updateCurrentSplitIdle(String split, boolean idle) {}

    @Override
    public void splitFinished(String split) {}
  }
}
