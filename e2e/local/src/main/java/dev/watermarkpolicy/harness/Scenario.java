package dev.watermarkpolicy.harness;

import dev.watermarkpolicy.kit.Project;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Describes a test job and the agent's settings for it. {@link FlinkCluster#run} starts it.
 *
 * <p>By default the job counts records in one-second windows, with one subtask, a bound of one
 * second, no idleness and no checkpoints. A {@link Shape} puts other operators in place of that
 * count.
 */
public final class Scenario {
  public static final Duration WINDOW = Duration.ofSeconds(1);

  private static final AtomicInteger COUNT = new AtomicInteger();

  private final String name;
  private final Api api;
  private final List<Supplier<List<Long>>> sent = new ArrayList<>();
  private final Map<String, Object> arguments = new HashMap<>();
  private final Map<String, String> flinkConfig = new HashMap<>();
  private final Map<String, List<String>> settingsBySource = new HashMap<>();
  private String secondName;
  private @Nullable Topic left;
  private @Nullable Topic right;
  private @Nullable Path directory;
  private @Nullable Shape shape;

  private Scenario(String name, Api api, Supplier<List<Long>> sent) {
    this.name = name;
    this.secondName = name + "_second";
    this.api = api;
    this.sent.add(sent);
    with("name", name).with("api", api).with("window", WINDOW).with("generator", "BOUNDED");
    parallelism(1).bound(Duration.ofSeconds(1));
  }

  private static String jobName(String input) {
    return input + "_job" + COUNT.incrementAndGet();
  }

  /** Reads the topic from its beginning. Any number of jobs can read one topic. */
  public static Scenario of(Api api, Topic topic) {
    Scenario scenario = new Scenario(jobName(topic.name()), api, topic::sent).reading(topic);
    return scenario.kafka("group.id", scenario.name);
  }

  /**
   * A job of this shape with two subtasks. It reads the left topic, and some shapes also read the
   * right one. Each source is named after its topic, so no other such job may read these topics.
   */
  public static Scenario of(Shape shape, Topic left, Topic right) {
    Scenario scenario = new Scenario(left.name(), shape.api(), left::sent).reading(left);
    scenario.shape = shape;
    scenario.secondName = right.name();
    if (shape.api() == Api.FILES) {
      scenario.watching(Project.newDirectory("files"));
    }
    return scenario.withSecond("second-topic", right).with("shape", shape).parallelism(2);
  }

  /** Reads files of {@link Topic#payload} lines as they appear; {@code sent} is their times. */
  public static Scenario ofFiles(Path directory, Supplier<List<Long>> sent) {
    return new Scenario(jobName("files"), Api.FILES, sent).watching(directory);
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
    return new Scenario(jobName("turns"), Api.SOURCE, () -> sent)
        .with("turns-from", first)
        .with("turns-to", last);
  }

  /**
   * A job of these SQL statements, in which {@code $name} stands for the job's name. The last is an
   * INSERT, or a query for each window's end and count.
   */
  public static Scenario ofStatements(Supplier<List<Long>> sent, String... statements) {
    Scenario scenario = new Scenario(jobName("sql"), Api.SQL, sent);
    return scenario.with(
        "statements", String.join(";\n", statements).replace("$name", scenario.name));
  }

  /** Adds these jars to the job's class path. */
  public Scenario using(List<Path> jars) {
    return flink(FlinkCluster.CLASS_PATH, FlinkCluster.classPath(jars));
  }

  /** Reads the topic with a {@code DynamicKafkaSource}. */
  public Scenario dynamic() {
    return dataStreamOnly("dynamic", true);
  }

  /**
   * Reads this folder and then the topic, with a {@code HybridSource}. A line is an event time, or
   * the path of a file that the reader waits for.
   */
  public Scenario afterFiles(Path history) {
    return dataStreamOnly("history", history);
  }

  /** Puts the assigner between two stand-ins for PyFlink's operators. Flink 1.20 only. */
  public Scenario inPython() {
    return dataStreamOnly("python", true)
        .using(Runtimes.jars("python", FlinkVersion.V1_20.toString()));
  }

  /** The name of the job, its source or table, and its consumer group. */
  public String name() {
    return name;
  }

  /** The agent's settings for this source from the start, such as {@code idle-timeout=2s}. */
  public Scenario settings(String... lines) {
    return settingsOf(name, lines);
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

  /** Flink's own idleness, which ends once the job's tasks have failed and been restored. */
  public Scenario flinkIdlenessUntilFailover(Duration timeout) {
    return dataStreamOnly("idleness-until-failover", timeout);
  }

  /** The job itself drops records of the kind {@code heartbeat}, after its source. */
  public Scenario dropsHeartbeats() {
    return with("drops-heartbeats", true);
  }

  /** Flink's own watermark alignment, with all the job's sources in one group. */
  public Scenario alignment(Duration maxDrift) {
    return with("max-drift", maxDrift);
  }

  /** The definition of the table's column {@code rt}, and of its watermark. */
  public Scenario sqlTime(String rowtime, String watermark) {
    return with("rowtime", rowtime).with("watermark", watermark);
  }

  /** The expression of an SQL table's watermark. */
  public Scenario sqlWatermark(String watermark) {
    return with("watermark", watermark);
  }

  /** Runs this unusual job in place of the shape's usual operators. */
  public Scenario variant(Variant variant) {
    return with("variant", variant);
  }

  /** The name of the map in {@link Variant#WINDOW_BESIDE_KEYED_MAP}. */
  public Scenario mapNamed(String operator) {
    return with("map", operator);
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

  /** Time spent on each record in the source's own thread. DataStream only. */
  public Scenario chainedWork(Duration perRecord) {
    return with("chained-work", perRecord);
  }

  /**
   * Time spent on each record in the first source's own thread, but only while this file exists.
   * Deleting the file also ends the current wait. DataStream only.
   */
  public Scenario chainedWorkWhile(Path file, Duration perRecord) {
    return dataStreamOnly("slow-while", file).with("slow-while-work", perRecord);
  }

  /** Adds this many tasks, each behind a rebalance, after any union and before the window. */
  public Scenario shuffles(int count) {
    return dataStreamOnly("shuffles", count);
  }

  /** Time spent on each record behind a shuffle, which backpressures the source. */
  public Scenario downstreamWork(Duration perRecord) {
    return with("downstream-work", perRecord);
  }

  /** Drops that work after a restore, so that a backlog can outlast any wait before one. */
  public Scenario fastOnceRestored() {
    return with("fast-once-restored", true);
  }

  /** Each subtask lets an exception escape from a thread that has the job's name. */
  public Scenario throwsInOwnThread() {
    return dataStreamOnly("throws-in-own-thread", name);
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

  /**
   * SQL only: a LEFT OUTER interval join with a table named {@link #joinedName}, before any {@link
   * #unitedWith union}. Rows match if their event times are equal, and the join holds an unmatched
   * row for the length of the interval. The window counts the join's rows at the left row's time.
   */
  public Scenario outerJoinedWith(Topic other, Duration interval) {
    if (!api.isSql()) {
      throw new IllegalStateException("The outer join needs an SQL job, not " + api);
    }
    Supplier<List<Long>> leftTimes = sent.get(0);
    sent.set(0, () -> outerJoin(leftTimes.get(), other.sent()));
    return with("outer-joined-topic", other.name())
        .with("outer-joined-name", joinedName())
        .with("outer-join-interval", interval);
  }

  private static List<Long> outerJoin(List<Long> left, List<Long> right) {
    Map<Long, Integer> matches = new HashMap<>();
    right.forEach(time -> matches.merge(time, 1, Integer::sum));
    return left.stream()
        .flatMap(time -> Collections.nCopies(matches.getOrDefault(time, 1), time).stream())
        .toList();
  }

  public Scenario joinedWithItself() {
    return with("self-join", true);
  }

  /** Counts the records of a second source too, named {@link #secondName}. */
  public Scenario unitedWith(Topic other) {
    sent.add(other::sent);
    return withSecond("second-topic", other);
  }

  /**
   * Puts the source of {@link #unitedWith} in a slot sharing group of its own, so that it can run
   * in another TaskManager. See {@link TaskManagerOptions#slots}. DataStream only.
   */
  public Scenario secondInOwnSlotSharingGroup() {
    return dataStreamOnly("second-slot-sharing-group", "second");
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
    return withSecond("rules-topic", rules).with("rules-watermarks", watermarks);
  }

  /** SQL only: counts the rows that a temporal join matches with this version of a table. */
  public Scenario joinedWithVersion(Topic table, long version) {
    return withSecond("second-topic", table).with("version", version);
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

  /** The first source's records pass through a keyed function without timers before any union. */
  public Scenario keyedFunction() {
    return with("keyed-function", true);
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
    return settingsOf(secondName, lines);
  }

  /** The agent's settings for the source of this name, such as {@link #joinedName}. */
  public Scenario settingsOf(String source, String... lines) {
    if (lines.length == 0) {
      settingsBySource.remove(source);
    } else {
      settingsBySource.put(source, List.of(lines));
    }
    return this;
  }

  public Scenario sourcesNamed(String source) {
    return with("name", source).with("second-name", source);
  }

  public String secondName() {
    return secondName;
  }

  /** The name of the right table in {@link #outerJoinedWith}. */
  public String joinedName() {
    return name + "_joined";
  }

  /** The second source's partitions are not assigned until this file exists. */
  public Scenario gatedBy(Path file) {
    return with("gate", file);
  }

  /** The job's consumers do not start until this file exists. DataStream only. */
  public Scenario consumersGatedBy(Path file) {
    return kafka("interceptor.classes", "dev.watermarkpolicy.scenario.GatedConsumer")
        .kafka("gate", file.toString());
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

  Map<String, List<String>> initialSettings() {
    return settingsBySource;
  }

  Topic left() {
    return Objects.requireNonNull(left, "this job reads no topic");
  }

  Topic right() {
    return Objects.requireNonNull(right, "this job has no second topic");
  }

  Path directory() {
    return Objects.requireNonNull(directory, "this job reads no files");
  }

  /** The results that the job must give for everything sent so far. */
  Stream<Result> expectedResults() {
    return shape == null
        ? Shape.WINDOW.results(sent(), List.of())
        : shape.results(left().sent(), right().sent());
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

  private Scenario reading(Topic topic) {
    left = topic;
    return with("topic", topic.name())
        .kafka("bootstrap.servers", topic.bootstrapServers())
        // Each reader has hundreds of these metrics, which the JobManager would fetch every second.
        .kafka("register.consumer.metrics", "false");
  }

  private Scenario watching(Path files) {
    directory = files;
    return with("directory", files.toUri());
  }

  private Scenario withSecond(String key, Topic topic) {
    right = topic;
    return with(key, topic.name()).with("second-name", secondName);
  }

  private Scenario dataStreamOnly(String key, Object value) {
    if (api.isSql()) {
      throw new IllegalStateException(key + " needs a DataStream job, not " + api);
    }
    return with(key, value);
  }

  private Scenario with(String key, Object value) {
    arguments.put(key, value);
    return this;
  }
}
