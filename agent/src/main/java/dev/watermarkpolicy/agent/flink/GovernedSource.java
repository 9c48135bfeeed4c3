package dev.watermarkpolicy.agent.flink;

import dev.watermarkpolicy.agent.decide.Backlog;
import dev.watermarkpolicy.agent.decide.Governor;
import dev.watermarkpolicy.agent.decide.Kind;
import dev.watermarkpolicy.agent.decide.Split;
import dev.watermarkpolicy.agent.decide.Time;
import dev.watermarkpolicy.agent.sql.SqlSource;
import dev.watermarkpolicy.agent.support.Reflect;
import org.apache.flink.api.common.eventtime.TimestampAssigner;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkGeneratorSupplier;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.streaming.api.operators.SourceOperator;
import org.jspecify.annotations.Nullable;

/**
 * Takes the place of the watermark strategy inside a running source operator. Flink asks it for the
 * main output's generator first and then for one per split, and at each interval calls the main one
 * last.
 */
@SuppressWarnings("serial") // Never serialized: the operator's own field keeps the job's strategy.
final class GovernedSource<T> implements WatermarkGeneratorSupplier<T> {
  private final SourceOperator<T, ?> operator;
  private final Object eventTimeLogic;
  private final WatermarkGeneratorSupplier<T> strategy;
  private final Subtask subtask;
  private final Gauges gauges;
  private final TaskWiring wiring;
  private final Backlog backlog;
  private final RestoredSplits restored;
  private final WatermarkOutlet outlet;
  private @Nullable Governor governor;
  private @Nullable SqlSource sql;
  private @Nullable String nextSplit;

  @SuppressWarnings("unchecked")
  GovernedSource(SourceOperator<T, ?> operator, Subtask subtask, Gauges gauges) {
    this.operator = operator;
    this.subtask = subtask;
    this.gauges = gauges;
    eventTimeLogic = Reflect.get(operator, "eventTimeLogic");
    strategy = (WatermarkGeneratorSupplier<T>) Reflect.get(eventTimeLogic, "watermarksFactory");
    restored = new RestoredSplits(operator);
    wiring = new TaskWiring(operator, subtask);
    outlet = new WatermarkOutlet(wiring::flush);
    backlog = wiring.backlogOfSource();
    wiring.refreshBetweenTicks(subtask::refresh);
  }

  @Override
  public WatermarkGenerator<T> createWatermarkGenerator(Context context) {
    WatermarkGenerator<T> own = strategy.createWatermarkGenerator(context);
    try {
      return nextSplit == null ? forMainOutput(own) : forSplit(nextSplit, own);
    } catch (RuntimeException | LinkageError e) {
      subtask.standDown(e);
      return own;
    }
  }

  @SuppressWarnings("unchecked")
  private WatermarkGenerator<T> forMainOutput(WatermarkGenerator<T> own) {
    JobGenerator<T> job = new JobGenerator<>(own);
    if (job.makesNoWatermarks()) {
      subtask.describe(described -> described.withKind(Kind.NO_WATERMARKS));
      subtask.leaveAlone();
      return own;
    }
    subtask.describe(job::describe);
    if (job.isSql()) {
      subtask.describe(described -> described.withKind(Kind.SQL_SOURCE));
      sql =
          new SqlSource(
              operator,
              job.withoutIdleness,
              bound -> subtask.describe(described -> described.withBound(bound)));
    }
    Governor created = subtask.govern(Time.SYSTEM, backlog, outlet);
    governor = created;
    // Flink reads this field next, for the outputs that it is about to make.
    TimestampAssigner<T> timestamps =
        (TimestampAssigner<T>) Reflect.get(eventTimeLogic, "timestampAssigner");
    Reflect.set(eventTimeLogic, "timestampAssigner", new GovernedAssigner<>(timestamps, created));
    return govern(job, created, created.main(), () -> tick(created));
  }

  private WatermarkGenerator<T> forSplit(String id, WatermarkGenerator<T> own) {
    if (governor == null) {
      return own;
    }
    Split split = governor.add(id);
    gauges.addSplit(id, governor, split);
    return govern(new JobGenerator<>(own), governor, split, () -> {});
  }

  private WatermarkGenerator<T> govern(
      JobGenerator<T> job, Governor governor, Split split, Runnable afterPeriodicEmit) {
    if (sql != null) {
      sql.tap(job.withoutIdleness, split);
    }
    return new GovernedGenerator<>(job, governor, split, afterPeriodicEmit);
  }

  void onMainOutputCreated() {
    if (governor == null) {
      return;
    }
    try {
      outlet.connect(
          (WatermarkOutput)
              Reflect.get(
                  operator, "currentMainOutput", "onEventWatermarkOutput", "underlyingOutput"));
    } catch (RuntimeException e) {
      subtask.standDown(e);
    }
    restored.createOutputsIfNeeded(governor.rules());
  }

  void onSplitOutputWanted(String id) {
    nextSplit = id;
  }

  void onSplitOutputReleased(String id) {
    restored.finished(id);
    if (governor != null) {
      governor.remove(id);
    }
  }

  private void tick(Governor governor) {

    subtask.refresh();
    restored.createOutputsIfNeeded(governor.rules());
    if (sql != null) {
      sql.checkNextRecord();
    }
    governor.tick();
    wiring.emitAtNextSecond(governor);
  }
}
