package dev.watermarkpolicy.demo;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.watermarkpolicy.harness.TopicReader;
import dev.watermarkpolicy.standin.Example;
import dev.watermarkpolicy.standin.Kind;
import dev.watermarkpolicy.standin.ProducerNode;

/** Swaps the running job's idle timeout for heartbeats. */
final class HeartbeatStep {
  private HeartbeatStep() {}

  /** Runs whatever producer the operator asks for, and never lets one leave this machine. */
  static void keepLocal(DemoEnvironment environment, ObjectNode policy) {
    var unused = new ProducerNode(environment.api(), "orders");
    if (policy.at("/spec/heartbeat") instanceof ObjectNode heartbeat) {
      heartbeat
          .put("bootstrapServers", environment.kafka().bootstrapServers())
          .put("filter", "Agent");
      heartbeat.remove("credentialsSecret");
      heartbeat.putArray("topics").add("orders");
      heartbeat.putObject("eventTime").put("jsonPointer", "/ts");
      DemoOutput.text(
          "Your heartbeats will go to the demo's topic, and the agent will filter them.");
    }
  }

  static void play(DemoEnvironment environment, DemoSteps steps) {
    DemoOutput.step(
        "Heartbeats in place of the idle timeout, so that no partition is ever ignored");
    ObjectNode heartbeat = Example.named("heartbeat.yaml").policy().withObject("/spec/heartbeat");
    heartbeat.put("bootstrapServers", environment.kafka().bootstrapServers()).put("interval", "1s");
    DemoOutput.quote("policy", "maxProducerLag: 1s");
    heartbeat.forEachEntry(
        (field, value) ->
            DemoOutput.quote(
                "policy",
                "heartbeat." + field + ": " + (value.isTextual() ? value.asText() : value)));

    environment
        .api()
        .edit(
            Kind.POLICY,
            "orders",
            policy -> {
              policy.withObject("/spec/watermark").remove("idleTimeout");
              policy.withObject("/spec").put("maxProducerLag", "1s").set("heartbeat", heartbeat);
            });
    steps.view.showUntilEvent("HeartbeatsRunning");
    DemoOutput.text(
        "The producer started only once every subtask had confirmed that it filters. It writes the"
            + " topic's newest event time, less the lag, to orders-3, whose watermark now moves.");
    steps.table.showFor("more windows", 2000);
    DemoOutput.text(
        "orders-3 holds %d heartbeats, and the job has seen none."
            .formatted(TopicReader.heartbeats(environment.topic(), 3).size()));
    steps.requireExactCounts();
  }
}
