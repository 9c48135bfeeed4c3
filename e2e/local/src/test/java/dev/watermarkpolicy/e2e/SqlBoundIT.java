package dev.watermarkpolicy.e2e;

import static dev.watermarkpolicy.e2e.Runs.says;
import static java.time.Duration.ofSeconds;

import dev.watermarkpolicy.harness.Api;
import dev.watermarkpolicy.harness.FlinkVersion;
import dev.watermarkpolicy.harness.Scenario;
import dev.watermarkpolicy.harness.ScenarioRun;
import dev.watermarkpolicy.harness.Topic;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;

/** The bound of a pushed-down watermark is read exactly, or reported as unknown. */
class SqlBoundIT extends FlinkFixture {
  private static final long HOUR = 3_600_000;
  private static final String COMPUTED = "AS TO_TIMESTAMP_LTZ(ts, 3)";
  private static final String AN_HOUR_EARLIER = COMPUTED + " - INTERVAL '1' HOUR";

  private final long start = System.currentTimeMillis() - 200_000;

  @FlinkTest(
      value = "SQL bound: an interval in a computed rowtime is not taken for it",
      apis = Api.SQL)
  void theRowtimeSubtractsAnIntervalItself(FlinkVersion version, Api api) {
    Topic topic = topic("sql_shifted", 1);
    ScenarioRun none = run(version, Scenario.of(api, topic).sqlTime(AN_HOUR_EARLIER, "rt"));
    ScenarioRun some =
        run(version, Scenario.of(api, topic).sqlTime(AN_HOUR_EARLIER, "rt - INTERVAL '20' SECOND"));
    topic.send(0, start);

    none.awaitReports(says("ownOutOfOrdernessMs", 0));
    some.awaitReports(says("ownOutOfOrdernessMs", 20_000));
    none.awaitWatermark(start - HOUR - 3000);
    some.awaitWatermark(start - HOUR - 3000);
  }

  @FlinkTest(value = "SQL bound: read for a stored rowtime, even with chaining off", apis = Api.SQL)
  void aStoredRowtime(FlinkVersion version, Api api) throws Exception {
    Topic topic = topic("sql_stored", 1);
    var producer = closeLater(topic.broker().newProducer(Map.of()));
    ScenarioRun run =
        run(
            version,
            Scenario.of(api, topic)
                .sqlTime("TIMESTAMP(3)", "rt - INTERVAL '1' HOUR")
                // Every column is used, so that no projection comes before the watermark.
                .sqlFilter("kind = 'order' AND ts > 0")
                .flink("pipeline.operator-chaining.enabled", "false")
                .flink("pipeline.operator-chaining", "false"));
    String row = "{\"kind\":\"order\",\"ts\":1,\"rt\":\"1970-01-01 05:00:00\"}";
    producer.send(new ProducerRecord<>(topic.name(), row)).get();

    run.awaitReports(says("ownOutOfOrdernessMs", HOUR));
    run.awaitWatermark(5 * HOUR - 3000);
  }

  @FlinkTest(value = "SQL bound: read through a filter and mini-batching", apis = Api.SQL)
  void aFilterDropsRecordsBeforeTheRowtimeIsComputed(FlinkVersion version, Api api) {
    Topic topic = topic("sql_filtered", 1);
    ScenarioRun run =
        run(
            version,
            Scenario.of(api, topic)
                .sqlTime(COMPUTED, "rt - INTERVAL '1' HOUR")
                .sqlFilter("ts > " + start + " AND ts < " + (start + 2000))
                .flink("table.exec.mini-batch.enabled", "true")
                .flink("table.exec.mini-batch.allow-latency", "100 ms")
                .flink("table.exec.mini-batch.size", "10"));
    topic.fill(start, ofSeconds(1), 2, 0);
    run.awaitReports(says("ownOutOfOrdernessMs", HOUR));

    // A dropped record moves the watermark, and must not be compared with the last one's rowtime.
    topic.send(0, start + 60_000);
    run.awaitFiredThrough(start + 1000);
    run.awaitReports(says("ownOutOfOrdernessMs", HOUR).and(report -> !report.has("unsupported")));
  }

  @FlinkTest(
      value = "SQL bound: one that varies by record is reported, not guessed",
      apis = Api.SQL)
  void aBoundThatVaries(FlinkVersion version, Api api) {
    String varying = "CASE WHEN kind = 'order' THEN rt - INTERVAL '1' HOUR ELSE rt END";
    Topic topic = topic("sql_varying", 1);
    ScenarioRun run = run(version, Scenario.of(api, topic).sqlTime(COMPUTED, varying));
    topic.send(0, start);

    run.awaitReports(says("unsupported/out-of-orderness", "BoundUnknown"));
    run.awaitWatermark(start - HOUR);
  }

  private ScenarioRun run(FlinkVersion version, Scenario scenario) {
    return withAgent(version, scenario, "out-of-orderness=3s");
  }
}
