package dev.watermarkpolicy.bench;

import dev.watermarkpolicy.harness.Api;
import dev.watermarkpolicy.harness.FlinkCluster;
import dev.watermarkpolicy.harness.FlinkVersion;
import dev.watermarkpolicy.harness.HeartbeatProducer;
import dev.watermarkpolicy.harness.Scenario;
import dev.watermarkpolicy.harness.ScenarioRun;
import dev.watermarkpolicy.harness.SharedServers;
import dev.watermarkpolicy.harness.Topic;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Who sends a topic's heartbeats, once a second, and who keeps them out of the counts. */
enum HeartbeatForm {
  BY_HAND("By hand, at the clock"),
  NEWEST_EVENT("`NewestEvent`"),
  WALL_CLOCK("`WallClock`");

  static final FlinkVersion VERSION = FlinkVersion.V2_2;

  final String title;

  HeartbeatForm(String title) {
    this.title = title;
  }

  static ScenarioRun job(Topic topic, Api api, boolean agentFilters) {
    FlinkCluster flink =
        agentFilters
            ? SharedServers.filteringHeartbeats(VERSION)
            : SharedServers.withoutAgent(VERSION);
    Scenario scenario = Scenario.of(api, topic).kafka("group.id", topic.name());
    return flink.run(agentFilters ? scenario : scenario.dropsHeartbeats());
  }

  /** Starts the heartbeats, which go on until the result is closed. */
  AutoCloseable start(Topic topic, Duration lag) {
    if (this == BY_HAND) {
      return clock(topic);
    }
    return new HeartbeatProducer(topic)
        .holdBack(lag)
        .with("wallClock", this == WALL_CLOCK)
        .payload(HeartbeatProducer.JSON_PAYLOAD)
        .knownGroups(topic.name())
        .start()
        .awaitRunning();
  }

  /** The usual cron job: the present time, to every partition. */
  private static AutoCloseable clock(Topic topic) {
    var producer = topic.broker().newProducer(Map.of());
    var timer = Executors.newSingleThreadScheduledExecutor();
    Runnable beat =
        () -> {
          String value =
              HeartbeatProducer.JSON_PAYLOAD.replace(
                  "${timestampMillis}", Long.toString(System.currentTimeMillis()));
          for (int partition = 0; partition < 4; partition++) {
            var unusedAck =
                producer.send(new ProducerRecord<>(topic.name(), partition, "beat", value));
          }
        };
    var unused = timer.scheduleAtFixedRate(beat, 0, 1, TimeUnit.SECONDS);
    return () -> {
      timer.shutdownNow();
      producer.close();
    };
  }
}
