package dev.watermarkpolicy.agent.sql;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** On code cut down from the planner's. The tests on real Flink run the planner itself. */
class GeneratedCodeTest {
  @Test
  void eachTrailingIntervalCouldBeWhereTheRowtimeEnds() {
    String body =
        step("result$2", "field$1", "-", 3_600_000) + step("result$3", "result$2", "+", -5000);
    assertThat(GeneratedCode.possibleBounds(method(body, "result$3")))
        .containsExactly(0L, 5000L, 3_605_000L);
  }

  @Test
  void anIntervalInsideABranchIsNoBound() {
    String body = step("result$2", "field$1", "-", 5000) + "result$3 = result$2;";
    assertThat(GeneratedCode.possibleBounds(method(body, "result$3"))).containsExactly(0L);
    assertThat(GeneratedCode.returnsColumn(method(body, "result$3"))).isFalse();
  }

  @Test
  void aBareColumnIsRecognised() {
    assertThat(GeneratedCode.returnsColumn(method("", "field$1"))).isTrue();
  }

  private static String step(String result, String from, String sign, long millis) {
    return """
        %s = org.apache.flink.table.data.TimestampData.fromEpochMillis(%s.getMillisecond() %s \
        ((long) %dL), %2$s.getNanoOfMillisecond());
        """
        .formatted(result, from, sign, millis);
  }

  private static String method(String body, String result) {
    return """
        public long extractTimestamp(RowData row) { return result$9.getMillisecond(); }
        public Long currentWatermark(RowData row) throws Exception {
          %s
          if (isNull$1) { return null; } else { return %s.getMillisecond(); }
        }
        """
        .formatted(body, result);
  }
}
