package dev.watermarkpolicy.agent.access;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.streaming.api.operators.AbstractUdfStreamOperator;
import org.apache.flink.streaming.api.operators.InternalTimerServiceImpl;
import org.jspecify.annotations.Nullable;

/** What tells whether a keyed operator uses event time, and what it does with a late record. */
public final class KeyedAccess {
  private static final String TABLE = "org.apache.flink.table.";

  /** Added to Flink's timer service, and set by its first event-time timer. */
  private static final TypedField<Object> HAD_TIMER =
      TypedField.of(InternalTimerServiceImpl.class, MergeAccess.ADDED_FIELD, Object.class);

  /** The classes that drop or misplace late rows uncounted, with each input's rowtime column. */
  private static final Map<String, List<String>> ROWTIME_FIELDS =
      Map.of(
          "TemporalRowTimeJoinOperator", List.of("leftTimeAttribute", "rightTimeAttribute"),
          "RowTimeIntervalJoin", List.of("leftTimeIdx", "rightTimeIdx"),
          "RowTimeSortOperator", List.of("rowTimeIdx"));

  /** The classes of Flink's operators and functions, other than windows, that use event time. */
  private static final Pattern WAITING =
      Pattern.compile(
          "RowTime(IntervalJoin|SortOperator|.*PrecedingFunction)|TemporalRowTimeJoinOperator|IntervalJoinOperator|.*WindowJoinOperator");

  private KeyedAccess() {}

  /** Whether it is a window, join, sort, over aggregation or pattern in event time. */
  public static boolean waitsForEventTime(Object operator) {
    return new WindowAccess(operator).isEventTime() || waitsWithoutWindows(operator);
  }

  private static boolean waitsWithoutWindows(Object operator) {
    TypedField<Boolean> patternInProcessingTime =
        operator.getClass().getSimpleName().equals("CepOperator")
            ? TypedField.of(operator.getClass(), "isProcessingTime", Boolean.class)
            : null;
    return patternInProcessingTime != null
        ? !patternInProcessingTime.get(operator)
        : Stream.of(operator, logic(operator))
            .map(Object::getClass)
            .anyMatch(
                type ->
                    type.getName().startsWith("org.apache.flink.")
                        && WAITING.matcher(type.getSimpleName()).matches());
  }

  public static boolean joinsTable(Object operator) {
    return operator.getClass().getSimpleName().equals("TemporalRowTimeJoinOperator");
  }

  /** Whether a temporal join has versions for the current key, all of them later than this. */
  public static boolean hasOnlyVersionsAfter(Object join, long time) throws Exception {
    TypedField<MapState<Long, ?>> versions =
        TypedField.ifPresent(join.getClass(), "rightState", MapState.class);
    if (versions == null) {
      return true;
    }
    boolean any = false;
    for (long version : versions.get(join).keys()) {
      if (version <= time) {
        return false;
      }
      any = true;
    }
    return any;
  }

  /** How far SQL's interval join holds watermarks back; 0 for any other operator. */
  public static long watermarkDelay(Object operator) {
    Object logic = logic(operator);
    return logic.getClass().getSimpleName().equals("RowTimeIntervalJoin")
        ? Stream.of("leftRelativeSize", "rightRelativeSize")
            .mapToLong(name -> TypedField.<Long>of(logic.getClass(), name, Long.class).get(logic))
            .reduce(0, Math::max)
        : 0;
  }

  public static boolean hasHadEventTimeTimer(Object timerService) {
    return HAD_TIMER.isIn(timerService) && HAD_TIMER.find(timerService) != null;
  }

  public static boolean isSql(Object operator) {
    return logic(operator).getClass().getName().startsWith(TABLE)
        || operator.getClass().getName().startsWith(TABLE);
  }

  /**
   * Where the rows of this input, counted from 0, hold their time; null if Flink counts late ones.
   */
  public static @Nullable Integer rowtimeColumn(Object operator, int input) {
    Object logic = logic(operator);
    List<String> fields = ROWTIME_FIELDS.get(logic.getClass().getSimpleName());
    return fields == null
        ? null
        : TypedField.<Integer>of(logic.getClass(), fields.get(input), Integer.class).get(logic);
  }

  /** Whether an interval join or a pattern sends this input's late records to a side output. */
  public static boolean hasLateOutput(Object operator, int input) {
    return Stream.of(
            "lateDataOutputTag", input == 0 ? "leftLateDataOutputTag" : "rightLateDataOutputTag")
        .map(name -> TypedField.ifPresent(operator.getClass(), name, Object.class))
        .anyMatch(tag -> tag != null && tag.find(operator) != null);
  }

  /** 0 unless it is a window operator that has one. */
  public static long allowedLateness(Object operator) {
    TypedField<Long> field =
        operator.getClass().getName().endsWith("WindowOperator")
            ? TypedField.ifPresent(operator.getClass(), "allowedLateness", Long.class)
            : null;
    return field == null ? 0 : field.get(operator);
  }

  static Object logic(Object operator) {
    return operator instanceof AbstractUdfStreamOperator
        ? ((AbstractUdfStreamOperator<?, ?>) operator).getUserFunction()
        : operator;
  }
}
