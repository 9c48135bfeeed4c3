package dev.watermarkpolicy.e2e;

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
class SavepointIT extends FlinkFixture {
  @FlinkTest("A savepoint taken without the agent restores with it, and the reverse")
  void stateSurvivesTheAgentComingAndGoing(FlinkVersion version, Api api) throws Exception {
    Topic topic = topic("savepoint", 4);
    ScenarioRun before = withoutAgent(version, job(api, topic).settings("idle-timeout=2s"));
    LiveTraffic flow = topic.flow(0, 1, 2);
    Wait.until("some seconds of records", () -> topic.sent().size() > 90);
    before.assertStalled();
    String withoutAgent = before.job().stopWithSavepoint();
    // From here on, the first records exist only in the job's state.
    var first = Map.of(new TopicPartition(topic.name(), 0), RecordsToDelete.beforeOffset(5));
    SharedServers.kafka().admin().deleteRecords(first).all().get();

    ScenarioRun during = restore(SharedServers.withAgent(version), before, withoutAgent);
    during.assertExactThrough(flow.now() + 2000);
    topic.flow(3);
    String withAgent = during.job().stopWithSavepoint();
    assertThat(Path.of(URI.create(withAgent)).resolve("_metadata"))
        .content(StandardCharsets.ISO_8859_1)
        .doesNotContain("watermarkpolicy.agent");

    ScenarioRun after = restore(SharedServers.withoutAgent(version), during, withAgent);
    after.assertExactThrough(flow.now() + 2000);
  }
}
