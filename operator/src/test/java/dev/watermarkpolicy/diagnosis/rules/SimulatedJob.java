package dev.watermarkpolicy.diagnosis.rules;

import static dev.watermarkpolicy.diagnosis.model.Sample.NO_WATERMARK;
import static dev.watermarkpolicy.diagnosis.model.Sample.UNKNOWN;

import dev.watermarkpolicy.diagnosis.model.DownstreamVertex;
import dev.watermarkpolicy.diagnosis.model.Histogram;
import dev.watermarkpolicy.diagnosis.model.LatenessTolerance;
import dev.watermarkpolicy.diagnosis.model.Partition;
import dev.watermarkpolicy.diagnosis.model.Poll;
import dev.watermarkpolicy.diagnosis.model.Sample;
import dev.watermarkpolicy.diagnosis.model.SourceVertex;
import dev.watermarkpolicy.diagnosis.model.Subtask;
import dev.watermarkpolicy.diagnosis.model.Traffic;
import dev.watermarkpolicy.diagnosis.model.WatermarkOrigin;
import dev.watermarkpolicy.flink.SourceReport;
import dev.watermarkpolicy.policy.Policy;
import dev.watermarkpolicy.protocol.UnreadSign;
import dev.watermarkpolicy.testing.Manifests;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.LongUnaryOperator;

/** A simulated job: a source with one partition in each subtask, and a window. */
final class SimulatedJob {

  static final long STEP = 30_000;

  /** One subtask. Its fields are for tests to set. */
  static final class SimulatedSubtask {
    boolean flows = true;
    boolean spare;
    boolean idle;
    boolean busy;

    /** The timestamp of a record, given the clock. */
    LongUnaryOperator time = now -> now - 50;

    /** While it flows, its last record comes this long before each poll. */
    long silentBeforePoll;

    long newest = NO_WATERMARK;
    long age = UNKNOWN;
    long records;
    long silent;
    long idleTime;
  }

  final List<SimulatedSubtask> inputs =
      List.of(new SimulatedSubtask(), new SimulatedSubtask(), new SimulatedSubtask());
  long now = 1_800_000_000_000L;
  long started = now;
  long bound = 3000;
  Duration idleTimeout;
  long batch;

  /** The records and late records that the agent counts as recent, if not all of them. */
  DownstreamVertex.Counter recent;

  /** The job's resource and policies, from which its advice is made. */
  final SimulatedTarget target = new SimulatedTarget(this);

  Duration interval = Duration.ofMillis(200);

  /** If set, watermark alignment pauses a subtask that is further than this ahead of the job. */
  Long maxDrift;

  /** If set, a join before the window holds the watermark back by this. */
  long joinDelay;

  boolean agent = true;
  boolean reachable = true;

  /** False between a record and the next watermark interval. */
  boolean emitsWatermarks = true;

  DownstreamVertex.EventTimeUse use = DownstreamVertex.EventTimeUse.COUNTS_LATE;
  long droppedPerPoll;
  long behindPerPoll;
  SortedMap<Long, Long> disorder = new TreeMap<>();
  List<String> lagUnknown = List.of();
  List<String> stopped = List.of();
  List<String> deletedTopics = List.of();
  Duration skewNeeded;
  Map<String, String> lateTopicFaults = Map.of();
  Map<Integer, UnreadSign> unread = Map.of();
  Traffic.Copies copies;

  /** The recent disorder of the worst partition, where that is not the whole source's. */
  Histogram worst;

  long longestPause = 2400;
  List<Traffic.Pause> pauses = List.of();
  Policy policy;
  HealthTracker tracker;
  JobTracker watch = new JobTracker(false);

  private long dropped;
  private long behind;
  private long watermark = NO_WATERMARK;

  SimulatedJob() {
    this("{}");
  }

  SimulatedJob(String changes) {
    policy = Policy.read(Manifests.policy("p", changes));
    tracker = new HealthTracker();
  }

  void restart() {
    started = now;
    dropped = 0;
    behind = 0;
    inputs.forEach(input -> input.records = 0);
  }

  /**
   * Polls this many times, and returns the reasons in status. A problem has an exclamation mark.
   */
  List<String> polls(int count) {
    for (int i = 0; i < count; i++) {
      tracker.see(watch.see(nextPoll()), policy.validated(), target.advisor());
    }
    return tracker.health().diagnoses().stream()
        .map(d -> d.reason().label() + (d.problem() ? "!" : ""))
        .toList();
  }

  Poll nextPoll() {
    now += STEP;
    Sample sample = advance();
    return reachable
        ? new Poll(target.observation(), List.of(sample), List.of())
        : Poll.unreachable("it does not answer in time");
  }

  String text() {
    return tracker.health().diagnoses().get(0).text();
  }

  private Sample advance() {
    List<Subtask> subtasks = new ArrayList<>();
    dropped += droppedPerPoll;
    behind += behindPerPoll;
    for (SimulatedSubtask input : inputs) {
      boolean paused =
          maxDrift != null
              && watermark != NO_WATERMARK
              && input.newest - bound > watermark + maxDrift;
      boolean heard = input.flows && !input.spare && !paused;
      if (heard) {
        long readAt = now - input.silentBeforePoll;
        input.newest = Math.max(input.newest, input.time.applyAsLong(readAt));
        input.age = readAt - input.time.applyAsLong(readAt);
        input.records += 1000;
      }
      input.silent = heard ? input.silentBeforePoll : input.silent + STEP;
      input.idleTime += input.busy ? 0 : STEP;
      long own = input.newest == NO_WATERMARK ? NO_WATERMARK : input.newest - bound;
      int index = subtasks.size();
      Partition partition =
          new Partition(
              "orders-" + index,
              agent ? own : null,
              input.records - 1,
              agent ? input.silent : UNKNOWN,
              agent && input.idle);
      subtasks.add(
          new Subtask(
              index,
              emitsWatermarks ? own : NO_WATERMARK,
              emitsWatermarks ? own : NO_WATERMARK,
              input.records,
              !agent ? UNKNOWN : index == 0 ? behind : 0,
              input.silent,
              input.silent,
              input.age,
              0,
              input.idleTime,
              agent && input.idle,
              input.spare,
              input.spare ? List.of() : List.of(partition)));
    }
    watermark =
        Math.max(
            watermark,
            subtasks.stream()
                .filter(s -> !inputs.get(s.index()).idle)
                .mapToLong(Subtask::watermark)
                .min()
                .orElse(watermark));
    SourceReport report = target.report();
    SourceVertex source =
        new SourceVertex(
            "s",
            "orders",
            subtasks,
            agent ? report : null,
            agent ? report.timing() : null,
            agent ? WatermarkOrigin.STRATEGY : WatermarkOrigin.UNKNOWN,
            new SourceVertex.Alerts(
                lagUnknown, stopped, deletedTopics, skewNeeded, lateTopicFaults, unread, false),
            copies,
            null,
            maxDrift == null ? null : watermark + maxDrift,
            target.applied);
    DownstreamVertex window =
        new DownstreamVertex(
            "w",
            "Counts",
            List.of(joinDelay == 0 ? "s" : "j"),
            use,
            watermark - joinDelay,
            watermark - joinDelay,
            0,
            UNKNOWN,
            LatenessTolerance.NONE,
            Map.of(
                new DownstreamVertex.CounterKey(DownstreamVertex.LateKind.FIRST_INPUT, 0),
                new DownstreamVertex.Counter(source.records(), dropped)),
            false,
            false,
            !agent);
    DownstreamVertex join =
        new DownstreamVertex(
            "j",
            "Join",
            List.of("s"),
            use,
            watermark,
            watermark,
            joinDelay,
            UNKNOWN,
            LatenessTolerance.NONE,
            Map.of(),
            false,
            false,
            !agent);
    Histogram seen = new Histogram(disorder, source.records());
    Histogram gaps = new Histogram(new TreeMap<>(Map.of(longestPause, 10L)), 10);
    Traffic traffic =
        new Traffic(
            "s", seen, worst == null ? seen : worst, gaps, pauses, batch, List.of(), recent);
    return new Sample(
        "j",
        "count",
        now,
        true,
        started,
        List.of(source),
        joinDelay == 0 ? List.of(window) : List.of(join, window),
        agent ? List.of(traffic) : List.of());
  }
}
