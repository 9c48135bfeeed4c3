package dev.watermarkpolicy.agent.flink;

import dev.watermarkpolicy.agent.decide.Governor;
import dev.watermarkpolicy.agent.decide.Kind;
import dev.watermarkpolicy.agent.decide.Rules;
import dev.watermarkpolicy.agent.decide.Time;
import dev.watermarkpolicy.agent.sql.BoundFinder;
import dev.watermarkpolicy.agent.sql.Rowtime;
import dev.watermarkpolicy.agent.sql.Tap;
import dev.watermarkpolicy.agent.support.Reflect;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.generated.WatermarkGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Takes the place of the generated expression in the operator that SQL uses when the connector has
 * no pushdown. While a setting applies, the operator is given no watermarks and this emits them.
 */
@SuppressWarnings("serial") // Never serialized: the operator is made on the TaskManager.
public final class SqlAssigner extends Tap {
  private final Object operator;
  private final Subtask subtask;
  private final Governor governor;
  private final BoundFinder bound;
  private final SqlAssignerOutlet outlet;
  private final long ownIdleTimeout;
  private final long interval;

  private SqlAssigner(
      Object operator,
      Subtask subtask,
      Governor governor,
      BoundFinder bound,
      SqlAssignerOutlet outlet) {
    super(expression(operator), governor.main(), bound);
    this.operator = operator;
    this.subtask = subtask;
    this.governor = governor;
    this.bound = bound;
    this.outlet = outlet;
    ownIdleTimeout = (Long) Reflect.get(operator, "idleTimeout");
    interval = (Long) Reflect.get(operator, "watermarkInterval");
  }

  public static void opened(Object operator) {
    Attachment.attach(operator, Kind.SQL_ASSIGNER, (subtask, gauges) -> govern(operator, subtask));
  }

  private static void govern(Object operator, Subtask subtask) {
    Subtasks.requireWoven();
    long idleTimeout = (Long) Reflect.get(operator, "idleTimeout");
    subtask.describe(job -> job.withIdleTimeout(idleTimeout > 0 ? idleTimeout : Rules.NONE));
    BoundFinder bound =
        new BoundFinder(
            expression(operator),
            Rowtime.inColumn((Integer) Reflect.get(operator, "rowtimeFieldIndex")),
            found -> subtask.describe(job -> job.withBound(found)));
    TaskWiring wiring = new TaskWiring(operator, subtask);
    SqlAssignerOutlet outlet = new SqlAssignerOutlet(operator, wiring::flush);
    Governor governor = subtask.govern(Time.SYSTEM, wiring.backlogOfAssigner(), outlet);
    SqlAssigner assigner = new SqlAssigner(operator, subtask, governor, bound, outlet);
    wiring.refreshBetweenTicks(assigner::refresh);
    Reflect.set(operator, "watermarkGenerator", assigner);
  }

  private static WatermarkGenerator expression(Object operator) {
    return (WatermarkGenerator) Reflect.get(operator, "watermarkGenerator");
  }

  public static void recordForwarded(Object generator) {
    if (generator instanceof SqlAssigner) {
      ((SqlAssigner) generator).afterRecord();
    }
  }

  public static void timerFiring(Object generator) {
    if (generator instanceof SqlAssigner) {
      ((SqlAssigner) generator).tick();
    }
  }

  @Override
  public @Nullable Long currentWatermark(RowData row) throws Exception {
    Long watermark = super.currentWatermark(row);
    return governor.rules().changesNothing() ? watermark : null;
  }

  private void afterRecord() {
    Rules rules = governor.rules();
    if (rules.changesNothing()) {
      return;
    }
    if (governor.watchesRecords()) {
      governor.afterRecord(governor.main());
    }
    if (!rules.emitsPeriodicallyOnly()) {
      // The operator as written emits at once when the watermark has gained more than an interval.
      outlet.emitIfAheadBy(
          governor.watermark(governor.main()), rules.emitsPerEvent() ? 0 : interval);
    }
  }

  private void refresh() {
    subtask.refresh();
    Reflect.set(operator, "idleTimeout", governor.rules().replacesIdleness() ? 0L : ownIdleTimeout);
  }

  private void tick() {
    refresh();
    bound.checkNextRecord();
    if (!governor.rules().changesNothing()) {
      outlet.emit(governor.watermark(governor.main()));
    }
    governor.tick();
  }
}
