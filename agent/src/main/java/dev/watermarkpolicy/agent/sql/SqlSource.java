package dev.watermarkpolicy.agent.sql;

import dev.watermarkpolicy.agent.decide.OwnBound;
import dev.watermarkpolicy.agent.decide.Split;
import dev.watermarkpolicy.agent.support.Reflect;
import java.util.function.Consumer;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.table.runtime.generated.WatermarkGenerator;

/** The SQL side of one source subtask whose watermark was pushed down into it. */
public final class SqlSource {
  private static final String EXPRESSION = "innerWatermarkGenerator";

  private final BoundFinder bound;

  public SqlSource(
      AbstractStreamOperator<?> operator, Object generator, Consumer<OwnBound> boundListener) {
    bound =
        new BoundFinder(Reflect.get(generator, EXPRESSION), Rowtimes.of(operator), boundListener);
  }

  /** Has the generator of one split tell that split of each record. */
  public void tap(Object generator, Split split) {
    WatermarkGenerator expression = (WatermarkGenerator) Reflect.get(generator, EXPRESSION);
    Reflect.set(generator, EXPRESSION, new Tap(expression, split, bound));
  }

  public void checkNextRecord() {
    bound.checkNextRecord();
  }
}
