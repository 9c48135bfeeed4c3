package dev.watermarkpolicy.e2e;

import static dev.watermarkpolicy.e2e.Runs.assertExactThrough;
import static dev.watermarkpolicy.e2e.Runs.assertStalled;
import static dev.watermarkpolicy.e2e.Runs.job;
import static dev.watermarkpolicy.e2e.Runs.withAgent;
import static dev.watermarkpolicy.e2e.Runs.withoutAgent;
import static org.assertj.core.api.Assertions.assertThat;

import dev.watermarkpolicy.harness.Api;
import dev.watermarkpolicy.harness.FlinkVersion;
import dev.watermarkpolicy.harness.LiveTraffic;
import dev.watermarkpolicy.harness.ScenarioRun;
import dev.watermarkpolicy.harness.SharedServers;
import dev.watermarkpolicy.harness.Topic;
import dev.watermarkpolicy.kit.Wait;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Map;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;

/** The agent leaves no trace in a job's state. */
class SavepointIT {
  @FlinkTest("A savepoint taken without the agent restores with it, and the reverse")
  void stateSurvivesTheAgentComingAndGoing(FlinkVersion version, Api api) throws Exception {
    try (Topic topic = SharedServers.kafka().topic("savepoint", 4);
        ScenarioRun before = withoutAgent(version, job(api, topic).settings("idle-timeout=2s"))) {
      LiveTraffic flow = topic.flow(0, 1, 2);
      Wait.until("some seconds of records", () -> topic.sent().size() > 90);
      assertStalled(before);
      String withoutAgent = before.job().stopWithSavepoint();
      // From here on, the first records exist only in the job's state.
      var first = Map.of(new TopicPartition(topic.name(), 0), RecordsToDelete.beforeOffset(5));
      SharedServers.kafka().admin().deleteRecords(first).all().get();

      try (ScenarioRun during = SharedServers.withAgent(version).restore(before, withoutAgent)) {
        assertExactThrough(during, flow.now() + 2000);
        topic.flow(3);
        String withAgent = during.job().stopWithSavepoint();
        assertThat(Path.of(URI.create(withAgent)).resolve("_metadata"))
            .content(StandardCharsets.ISO_8859_1)
            .doesNotContain("watermarkpolicy.agent");

        try (ScenarioRun after = SharedServers.withoutAgent(version).restore(during, withAgent)) {
          assertExactThrough(after, flow.now() + 2000);
        }
      }
    }
  }
}
