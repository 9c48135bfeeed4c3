package dev.watermarkpolicy.harness;

import dev.watermarkpolicy.kit.Project;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/**
 * How a job that counts records in one-second windows is written, and what the agent is told about
 * it. Unless changed: one subtask, a bound of one second, no idleness, no checkpoints.
 */
public final class Scenario {
  public static final Duration WINDOW = Duration.ofSeconds(1);

  private static final AtomicInteger COUNT = new AtomicInteger();

  private final String name;
  private final Api api;
  private final List<Supplier<List<Long>>> sent = new ArrayList<>();
  private final Map<String, Object> arguments = new HashMap<>();
  private final Map<String, String> flinkConfig = new HashMap<>();
  private List<String> settings = List.of();
  private List<String> secondSettings = List.of();

  private Scenario(String input, Api api, Supplier<List<Long>> sent) {
    this.name = input + "_job" + COUNT.incrementAndGet();
    this.api = api;
    this.sent.add(sent);
    with("name", name).with("api", api).with("window", WINDOW).with("generator", "BOUNDED");
    parallelism(1).bound(Duration.ofSeconds(1));
  }

  /** Reads the topic from its beginning. Any number of jobs can read one topic. */
  public static Scenario of(Api api, Topic topic) {
    Scenario scenario = new Scenario(topic.name(), api, topic::sent).with("topic", topic.name());
    return scenario
        .kafka("bootstrap.servers", topic.bootstrapServers())
        .kafka("group.id", scenario.name)
        // Hundreds of metrics for each reader, which the JobManager would fetch every second.
        .kafka("register.consumer.metrics", "false");
  }

  /** Reads files of {@link Topic#payload} lines as they appear; {@code sent} is their times. */
  public static Scenario ofFiles(Path directory, Supplier<List<Long>> sent) {
    return new Scenario("files", Api.FILES, sent).with("directory", directory.toUri());
  }

  /**
   * Reads a source that is not Kafka: two splits in turn, each with a record for every millisecond
   * from the first to the last, beside a third that is silent.
   */
  public static Scenario ofTurns(long first, long last) {
    List<Long> sent =
        LongStream.rangeClosed(first, last)
            .flatMap(time -> LongStream.of(time, time))
            .boxed()
            .toList();
    return new Scenario("turns", Api.SOURCE, () -> sent)
        .with("turns-from", first)
        .with("turns-to", last);
  }

  /** The name of the job, its source or table, and its consumer group. */
  public String name() {
    return name;
  }

  /** The agent's settings for this source from the start, such as {@code idle-timeout=2s}. */
  public Scenario settings(String... lines) {
    settings = List.of(lines);
    return this;
  }

  public Scenario parallelism(int subtasks) {
    return with("parallelism", subtasks);
  }

  public Scenario bound(Duration outOfOrderness) {
    return with("bound", outOfOrderness);
  }

  /** Flink's own idleness: {@code withIdleness}, or in SQL its configuration key. */
  public Scenario flinkIdleness(Duration timeout) {
    return api.isSql()
        ? flink("table.exec.source.idle-timeout", timeout.toMillis() + " ms")
        : with("idleness", timeout);
  }

  /** The job itself drops records of the kind {@code heartbeat}, after its source. */
  public Scenario dropsHeartbeats() {
    return with("drops-heartbeats", true);
  }

  public Scenario alignment(Duration maxDrift) {
    return with("max-drift", maxDrift);
  }

  /** The definition of the table's column {@code rt}, and of its watermark. */
  public Scenario sqlTime(String rowtime, String watermark) {
    return with("rowtime", rowtime).with("watermark", watermark);
  }

  public Scenario sqlFilter(String condition) {
    return with("where", condition);
  }

  /** How a DataStream job that runs on comes to have subtasks that finish. */
  public enum Finished {
    SPARE_SUBTASKS,
    UNION,
    CONNECT
  }

  public Scenario finished(Finished how) {
    return with("finished", how);
  }

  /** Time spent on each record in the source's own thread. DataStream only, like all below. */
  public Scenario chainedWork(Duration perRecord) {
    return with("chained-work", perRecord);
  }

  /** Time spent on each record behind a shuffle, which backpressures the source. */
  public Scenario downstreamWork(Duration perRecord) {
    return with("downstream-work", perRecord);
  }

  /** Drops that work after a restore, so that a backlog can outlast any wait before one. */
  public Scenario fastOnceRestored() {
    return with("fast-once-restored", true);
  }

  /** A hand-written generator that trails the newest record by the bound. */
  public Scenario customGenerator() {
    return with("generator", "CUSTOM");
  }

  public Scenario punctuatedGenerator() {
    return with("generator", "PUNCTUATED");
  }

  public Scenario clockWhenQuietGenerator(Duration after, Duration holdBack) {
    return with("generator", "CLOCK_WHEN_QUIET")
        .with("quiet-after", after)
        .with("quiet-hold-back", holdBack);
  }

  /** Counts the matches of an interval join with a second source, named {@code rates}. */
  public Scenario joinedWith(Topic other) {
    return with("joined-topic", other.name());
  }

  public Scenario joinedWithItself() {
    return with("self-join", true);
  }

  /** Counts the records of a second source too, named {@link #secondName}. */
  public Scenario unitedWith(Topic other) {
    sent.add(other::sent);
    return with("second-topic", other.name()).with("second-name", secondName());
  }

  /** Reads a second topic in the same source, which subscribes by list or by pattern. */
  public Scenario alsoReading(Topic other, boolean byPattern) {
    sent.add(other::sent);
    return with("topic", arguments.get("topic") + (byPattern ? "|" : ";") + other.name());
  }

  /** The watermarks of a broadcast stream. */
  public enum RuleWatermarks {
    NONE,
    END_OF_TIME
  }

  /** Connects a broadcast stream, named {@link #secondName}, whose records are not counted. */
  public Scenario withRules(Topic rules, RuleWatermarks watermarks) {
    return with("rules-topic", rules.name())
        .with("rules-watermarks", watermarks)
        .with("second-name", secondName());
  }

  /** SQL only: counts the rows that a temporal join matches with this version of a table. */
  public Scenario joinedWithVersion(Topic table, long version) {
    return with("second-topic", table.name())
        .with("second-name", secondName())
        .with("version", version);
  }

  /** SQL only: aggregates in the source's task first, as the planner does by default. */
  public Scenario twoPhase() {
    return with("two-phase", true);
  }

  /** SQL only: the connector puts a generator of its own around SQL's. */
  public Scenario wrappedGenerator() {
    return with("wrapped-generator", true);
  }

  /** An unordered look-up right after the source, slow for event times that end in 777 ms. */
  public Scenario slowLookUp(Duration slow) {
    return with("slow-look-up", slow);
  }

  /** The assigner starts a task of its own, and has the source's name. */
  public Scenario unchainedAssigner() {
    return with("unchained-assigner", true);
  }

  /** The assigner comes after {@code rebalance()}, and has no name of its own. */
  public Scenario shuffledAssigner() {
    return with("shuffled-assigner", true);
  }

  /** The legacy consumer has no strategy, and an assigner after it. */
  public Scenario legacyAssigner() {
    return with("legacy-assigner", true);
  }

  /** The first source's records pass through windows of their own before any union. */
  public Scenario heldInWindows() {
    return with("held-in-windows", true);
  }

  /** Before any union, connects an input without records that finishes once this file exists. */
  public Scenario connectedUntil(Path file) {
    return with("finishes-at", file);
  }

  /** The agent's settings for the second source. */
  public Scenario secondSettings(String... lines) {
    secondSettings = List.of(lines);
    return this;
  }

  public Scenario sourcesNamed(String source) {
    return with("name", source).with("second-name", source);
  }

  public String secondName() {
    return name + "_second";
  }

  /** The second source's partitions are not assigned until this file exists. */
  public Scenario gatedBy(Path file) {
    return with("gate", file);
  }

  /** Windows of another size, for which a {@link WindowCounts} does not hold. */
  public Scenario window(Duration size) {
    return with("window", size);
  }

  public Scenario noWatermarks() {
    return with("generator", "NONE");
  }

  public Scenario processingTimeWindows() {
    return noWatermarks().with("processing-time", true);
  }

  /** A property of the Kafka source, such as {@code isolation.level}. */
  public Scenario kafka(String key, String value) {
    return with("kafka." + key, value);
  }

  /** A key of the job's configuration, such as {@code execution.checkpointing.interval}. */
  public Scenario flink(String key, String value) {
    flinkConfig.put(key, value);
    return this;
  }

  Api api() {
    return api;
  }

  List<String> initialSettings() {
    return settings;
  }

  List<String> initialSecondSettings() {
    return secondSettings;
  }

  List<Long> sent() {
    return sent.stream().flatMap(input -> input.get().stream()).toList();
  }

  public Submission submission(Path results, String savepoint) {
    List<String> list = new ArrayList<>(List.of("results=" + results));
    arguments.forEach((key, value) -> list.add(key + "=" + value));
    String mainClass = "dev.watermarkpolicy.scenario.ScenarioJob";
    return new Submission(
        Project.scenariosJar(), mainClass, list, flinkConfig, api.isSql(), savepoint);
  }

  private Scenario with(String key, Object value) {
    arguments.put(key, value);
    return this;
  }
}
