package dev.watermarkpolicy.e2e;

import static dev.watermarkpolicy.e2e.Runs.says;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.watermarkpolicy.harness.FlinkCluster;
import dev.watermarkpolicy.harness.FlinkVersion;
import dev.watermarkpolicy.harness.KafkaBroker;
import dev.watermarkpolicy.harness.PrintedWindows;
import dev.watermarkpolicy.harness.Runtimes;
import dev.watermarkpolicy.harness.Submission;
import dev.watermarkpolicy.harness.Topic;
import dev.watermarkpolicy.harness.TopicReader;
import dev.watermarkpolicy.harness.Window;
import dev.watermarkpolicy.harness.WindowCounts;
import dev.watermarkpolicy.kit.Child;
import dev.watermarkpolicy.kit.Project;
import dev.watermarkpolicy.kit.Wait;
import dev.watermarkpolicy.standin.ApiServer;
import dev.watermarkpolicy.standin.AppliedPolicy;
import dev.watermarkpolicy.standin.DeployedJob;
import dev.watermarkpolicy.standin.Example;
import dev.watermarkpolicy.standin.Kind;
import dev.watermarkpolicy.standin.OperatorProcess;
import dev.watermarkpolicy.standin.ProducerNode;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The heartbeat examples, as they are shipped. */
class HeartbeatExamplesIT extends FlinkFixture {
  private static final String EXAMPLES = "dev.watermarkpolicy.example.";

  @Test
  void noneIsSentBeforeTheJobFiltersAndOthersAreAcknowledgedAndAReplayOutlivesThePolicy() {
    Example example = Example.named("heartbeat.yaml");
    String name = "orders-heartbeat";
    Topic topic = topic("orders", 4);
    long first = System.currentTimeMillis() - 60_000;
    topic.fill(first, Duration.ofMillis(100), 300, 0, 1, 2);
    long due = first + 15_000;
    topic.commitFirstOffset("orders-audit");
    ObjectNode manifest = example.policy();
    manifest
        .withObject("/spec/heartbeat")
        .put("bootstrapServers", topic.bootstrapServers())
        .putArray("topics")
        .add(topic.name());

    var api = closeLater(new ApiServer());
    var operator = closeLater(new OperatorProcess(api));
    var job = closeLater(new DeployedJob(api, example.deployment(topic)));
    var node = closeLater(new ProducerNode(api, name));
    job.start(operator);
    AppliedPolicy policy = AppliedPolicy.apply(api, manifest);
    awaitEvent(policy, "HeartbeatsHeld", "runs without the agent");
    assertThat(node.deployment().at("/spec/replicas").asInt(-1)).isZero();

    // The savepoint commits offsets, so the job's own group is on the broker from here on.
    job.suspend();
    job.start(operator);
    awaitEvent(policy, "UnknownConsumer", "consumer group orders-audit;");
    assertThat(TopicReader.heartbeats(topic, 3)).isEmpty();
    assertThat(PrintedWindows.byStreamJob(job.flink())).isEmpty();

    api.edit(
        Kind.POLICY,
        name,
        it -> it.withObject("/spec/heartbeat").putArray("otherConsumers").add("orders-audit"));
    assertExact(topic.sent(), () -> PrintedWindows.byStreamJob(job.flink()), due);
    policy.await("Ready", () -> policy.is("Ready"));

    api.delete(Kind.POLICY, name);
    Wait.until("the Deployment to go", () -> node.deployment().isMissingNode());
    Wait.until(
        "the policy's bound to go", () -> !job.spec().toString().contains("out-of-orderness"));
    job.suspend();
    job.start(operator);
    job.job().cancel();
    int before = PrintedWindows.byStreamJob(job.flink()).size();
    submit(job.flink(), "OrdersPerSecond", topic);
    assertExact(
        topic.sent(),
        () -> PrintedWindows.byStreamJob(job.flink()).stream().skip(before).toList(),
        due);
  }

  @Test
  void aProducersOwnHeartbeatsCloseEveryWindowOfJobsThatDropThem() {
    Topic topic = topic("orders", 4);
    List<Path> jars = new ArrayList<>(Runtimes.jars("kafka", KafkaBroker.VERSION));
    jars.add(Project.exampleJobsJar());
    List<String> command = Child.java(Child.FRUGAL, jars, EXAMPLES + "OrderProducer");
    command.addAll(List.of(topic.bootstrapServers(), topic.name()));

    Child producer = closeLater(Child.start("orders", command, Map.of()));
    FlinkCluster flink = closeLater(FlinkCluster.withoutAgent(FlinkVersion.V2_2));
    submit(flink, "OrdersPerSecond", topic, "--drop-heartbeats");
    submit(flink, "OrdersPerSecondSql", topic, "--drop-heartbeats");
    producer.await("50 orders", () -> orders(topic).size() == 50);
    List<Long> sent = orders(topic);

    assertExact(sent, () -> PrintedWindows.byStreamJob(flink), Collections.max(sent));
    assertExact(sent, () -> PrintedWindows.bySqlJob(flink), Collections.max(sent));
  }

  private static List<Long> orders(Topic topic) {
    return IntStream.range(0, 4)
        .boxed()
        .flatMap(partition -> TopicReader.records(topic, partition).stream())
        .filter(record -> !TopicReader.isHeartbeat(record))
        .map(record -> Long.parseLong(record.value().replaceAll("\\D", "")))
        .toList();
  }

  private static void submit(FlinkCluster flink, String job, Topic topic, String... more) {
    List<String> arguments =
        new ArrayList<>(
            List.of("--bootstrap-servers", topic.bootstrapServers(), "--topic", topic.name()));
    arguments.addAll(List.of(more));
    flink.submit(
        new Submission(
            Project.exampleJobsJar(),
            EXAMPLES + job,
            arguments,
            Map.of(),
            job.endsWith("Sql"),
            ""));
  }

  private static void assertExact(List<Long> sent, Supplier<List<Window>> windows, long through) {
    Wait.until(
        "the window of " + through,
        () -> windows.get().stream().anyMatch(window -> window.end() > through));
    WindowCounts.of(sent, windows.get(), Window.endOf(through)).assertExact();
  }

  private static void awaitEvent(AppliedPolicy policy, String reason, String words) {
    Predicate<JsonNode> wanted =
        says("reason", reason).and(it -> it.path("note").asText().contains(words));
    policy.await(reason + " with '" + words + "'", () -> policy.events().stream().anyMatch(wanted));
  }
}
