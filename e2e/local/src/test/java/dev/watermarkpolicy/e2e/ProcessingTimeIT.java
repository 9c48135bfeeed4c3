package dev.watermarkpolicy.e2e;

import static dev.watermarkpolicy.e2e.Runs.says;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.watermarkpolicy.harness.Api;
import dev.watermarkpolicy.harness.FlinkVersion;
import dev.watermarkpolicy.harness.ScenarioRun;
import dev.watermarkpolicy.harness.Topic;
import dev.watermarkpolicy.harness.Window;

/** Windows by the time of arrival. */
class ProcessingTimeIT extends FlinkFixture {
  @FlinkTest(
      value = "`time: Processing`: switched on live, windows follow arrival and never stall",
      apis = {Api.SOURCE, Api.ASSIGNER})
  void windowsFollowArrival(FlinkVersion version, Api api) {
    Topic topic = topic("arrival", 4);
    ScenarioRun control = withAgent(version, job(api, topic));
    ScenarioRun ours = withAgent(version, job(api, topic));
    long anHourAgo = System.currentTimeMillis() - ofHours(1).toMillis();
    topic.fill(anHourAgo, ofSeconds(1), 10, 0, 1, 2);
    ours.assertStalled();

    ours.retune("time=Processing");
    ours.awaitReports(says("time", "Processing"));
    ours.assertExactThrough(anHourAgo + 9000);
    long sentAt = System.currentTimeMillis();
    // In event time these would be late.
    topic.fill(anHourAgo, ofSeconds(1), 10, 0, 1, 2);

    ours.job().await(() -> "30 more, in " + ours.windows(), () -> countSince(sentAt, ours) >= 30);
    assertThat(countSince(sentAt, ours)).isEqualTo(30);
    assertThat(ours.windows()).allMatch(window -> window.delayMillis() >= -1);
    control.assertStalled();
  }

  @FlinkTest(
      value = "`time: Processing` in SQL is reported as unsupported, and event time stays",
      apis = {Api.SQL, Api.SQL_ASSIGNER})
  void sqlKeepsItsRowtime(FlinkVersion version, Api api) {
    Topic topic = topic("rowtime", 4);
    ScenarioRun run = withAgent(version, job(api, topic), "time=Processing");
    run.awaitReports(says("unsupported/time", "ProcessingTimeInSql"));
    long anHourAgo = System.currentTimeMillis() - ofHours(1).toMillis();
    topic.fill(anHourAgo, ofSeconds(1), 11, 0, 1, 2, 3);

    run.awaitWatermark(anHourAgo + 9000);
    run.assertExactThrough(anHourAgo + 7000);
  }

  private static long countSince(long time, ScenarioRun run) {
    return run.windows().stream().filter(w -> w.end() > time).mapToLong(Window::count).sum();
  }
}
