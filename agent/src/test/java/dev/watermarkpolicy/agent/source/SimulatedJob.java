package dev.watermarkpolicy.agent.source;

import dev.watermarkpolicy.agent.Downstream;
import dev.watermarkpolicy.agent.access.SourceAccess;
import dev.watermarkpolicy.agent.downstream.FeedbackInbox;
import dev.watermarkpolicy.agent.downstream.NetworkRoute;
import dev.watermarkpolicy.agent.downstream.Route;
import dev.watermarkpolicy.agent.kafka.HeartbeatTarget;
import dev.watermarkpolicy.agent.merge.Announcement;
import dev.watermarkpolicy.agent.merge.Feedback;
import dev.watermarkpolicy.agent.merge.IdleMarker;
import dev.watermarkpolicy.agent.merge.LowestFlowing;
import dev.watermarkpolicy.agent.settings.AgentSettings;
import dev.watermarkpolicy.agent.settings.LiveSettings;
import dev.watermarkpolicy.agent.source.SimulatedBroker.Partition;
import dev.watermarkpolicy.agent.support.Faults;
import dev.watermarkpolicy.agent.tuning.BoundTuner;
import dev.watermarkpolicy.agent.watermark.AppliedSettings;
import dev.watermarkpolicy.agent.watermark.OwnBound;
import dev.watermarkpolicy.agent.watermark.SourceAsWritten;
import dev.watermarkpolicy.agent.watermark.SteadyOffset;
import dev.watermarkpolicy.protocol.SourceId;
import dev.watermarkpolicy.protocol.SourceKind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.watermarkstatus.StatusWatermarkValve;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;

/**
 * Source subtasks and the valve of a window behind them, all Flink's own classes, on simulated time
 * and partitions. A record is its event time.
 */
final class SimulatedJob {
  static final long INTERVAL = 200;
  static final long STEP = 20;

  final SimulatedTime time = new SimulatedTime();
  final List<SimulatedBroker> brokers = new ArrayList<>();

  /** Everything that the subtasks emitted, in order. */
  final List<String> trace = new ArrayList<>();

  final List<List<Long>> subtaskWatermarks = new ArrayList<>();
  final List<Long> watermarks = new ArrayList<>();
  final List<Late> late = new ArrayList<>();

  private final List<EventTimeLogic<Long>> subtasks = new ArrayList<>();
  private final List<FeedbackInbox> inboxes = new ArrayList<>();
  private final StatusWatermarkValve valve;
  private final Window window = new Window();
  private int partitions;
  private int reading;

  /** What the window operator has in its state from before a restore. */
  long firstTimer = Long.MAX_VALUE;

  record Late(int partition, long eventTime) {}

  private final class Window extends Downstream<Long> implements Route {
    @Override
    public void emitWatermark(Watermark watermark) {
      watermarks.add(watermark.getTimestamp());
    }

    @Override
    public void sendMarker(IdleMarker marker) {}

    @Override
    public void announce(Announcement announcement) {}

    @Override
    public void sendClock(long unlessSentWithinMs) {}

    @Override
    public Feedback feedback() {
      return Feedback.NONE.with(LowestFlowing.UNLIMITED);
    }

    @Override
    public long firstTimer() {
      return firstTimer;
    }
  }

  SimulatedJob(WatermarkStrategy<Long> strategy, int parallelism, int partitions, boolean agent) {
    valve =
        SimulatedMerges.valve(
            parallelism, time, (i, feedback) -> inboxes.get(i).receive(0, feedback));
    SteadyOffset offset = new SteadyOffset();
    BoundTuner tuner = new BoundTuner();
    for (int i = 0; i < parallelism; i++) {
      EventTimeLogic<Long> subtask = new EventTimeLogic<>(strategy, time.flink);
      brokers.add(new SimulatedBroker(time));
      subtaskWatermarks.add(new ArrayList<>());
      if (agent) {
        subtask.manage(time, offset, tuner, brokers.get(i), network(i));
      }
      subtask.start(channel(i));
      subtasks.add(subtask);
    }
    for (int i = 0; i < partitions; i++) {
      addPartition();
    }
  }

  /** A job written with a bound of one second, under these settings. */
  static SimulatedJob of(int parallelism, int partitions, String... settings) {
    settings(settings);
    return new SimulatedJob(bounded(1000), parallelism, partitions, true);
  }

  static WatermarkStrategy<Long> bounded(long millis) {
    return WatermarkStrategy.forBoundedOutOfOrderness(Duration.ofMillis(millis));
  }

  static void settings(String... lines) {
    LiveSettings.set(AgentSettings.NONE.next(String.join("\n", lines)));
  }

  void addPartition() {
    int partition = partitions++;
    brokers.get(subtaskOf(partition)).partitions.put("p" + partition, new Partition());
    subtasks.get(subtaskOf(partition)).split("p" + partition);
  }

  EventTimeLogic<Long> subtask(int index) {
    return subtasks.get(index);
  }

  int subtaskOf(int partition) {
    return partition % subtasks.size();
  }

  /** The reader has come to the end of the last partition. */
  void finishPartition() {
    String id = "p" + --partitions;
    subtasks.get(subtaskOf(partitions)).finish(id);
    brokers.get(subtaskOf(partitions)).partitions.remove(id);
    brokers.get(subtaskOf(partitions)).watch(List.of());
  }

  /** Has each subtask keep its late records, as if each ran in its own JVM. Returns the copies. */
  Set<Late> copyLateRecords() {
    Set<Late> copies = new HashSet<>();
    SourceAsWritten job =
        new SourceAsWritten(SourceId.named("orders"), SourceKind.SOURCE, INTERVAL)
            .withBound(OwnBound.exactly(1000))
            .withObstacleToCopies(null);
    for (EventTimeLogic<Long> subtask : subtasks) {
      subtask.lateLimit.apply(
          new AppliedSettings(AgentSettings.NONE.next("late-records=Keep"), job), 0);
      subtask.lateLimit.copyWith(
          (eventTime, watermark) -> copies.add(new Late(reading, eventTime)));
    }
    return copies;
  }

  String report() {
    return subtasks.get(0).subtask.json();
  }

  long now() {
    return time.epochMillis();
  }

  long watermark() {
    return watermarks.isEmpty() ? Long.MIN_VALUE : watermarks.get(watermarks.size() - 1);
  }

  void write(int partition, long eventTime) {
    partition(partition).writtenAt.put(partition(partition).log.size(), time.monotonicMillis());
    partition(partition).log.add(eventTime);
    brokers.get(subtaskOf(partition)).lastWrite = time.monotonicMillis();
  }

  void heartbeat(int partition, long eventTime) {
    Object output = subtasks.get(subtaskOf(partition)).split("p" + partition);
    ((HeartbeatTarget) SourceAccess.SplitOutput.GENERATOR.get(output)).onHeartbeat(eventTime);
  }

  /** Lets time pass while these partitions get a current record each step. */
  void flow(long millis, int... flowing) {
    flowAhead(0, millis, flowing);
  }

  void flowAhead(long offset, long millis, int... flowing) {
    for (long passed = 0; passed < millis; passed += STEP) {
      for (int partition : flowing) {
        write(partition, now() + offset);
      }
      step(partition -> true, Integer.MAX_VALUE);
    }
  }

  /** One step of time, in which so many records are read from each partition that has its turn. */
  void step(IntPredicate hasTurn, int records) {
    for (reading = 0; reading < partitions; reading++) {
      Partition partition = partition(reading);
      for (int n = 0;
          n < records && partition.read < partition.log.size() && hasTurn.test(reading);
          n++) {
        long eventTime = partition.log.get(partition.read++);
        subtasks.get(subtaskOf(reading)).split("p" + reading).collect(eventTime, eventTime);
      }
    }
    time.advance(STEP);
    for (int i = 0; i < subtasks.size(); i++) {
      if (time.monotonicMillis() % INTERVAL == 0) {
        subtasks.get(i).tick();
      }
      if (brokers.get(i).deliver()) {
        subtasks.get(i).decider.onAnswer();
      }
    }
  }

  /** Steps in which the first partition gets a record, and each that has its turn yields one. */
  void readSlowly(int steps, IntPredicate hasTurn) {
    for (int i = 0; i < steps; i++) {
      write(0, now());
      step(hasTurn, 1);
    }
  }

  private Partition partition(int partition) {
    return brokers.get(subtaskOf(partition)).partitions.get("p" + partition);
  }

  private Route network(int subtask) {
    inboxes.add(new FeedbackInbox(time));
    return new NetworkRoute(
        time,
        INTERVAL,
        words -> {
          trace.add(subtask + " message");
          for (long word : words) {
            Faults.inJob(() -> valve.inputWatermark(new Watermark(word), subtask, window));
          }
        },
        inboxes.get(subtask));
  }

  private Downstream<Long> channel(int subtask) {
    return new Downstream<>() {
      @Override
      public void emitRecord(StreamRecord<Long> record) {
        trace.add(subtask + " record " + record.getTimestamp());
        if (record.getTimestamp() <= watermark()) {
          late.add(new Late(reading, record.getValue()));
        }
      }

      @Override
      public void emitWatermark(Watermark watermark) throws Exception {
        trace.add(subtask + " " + watermark);
        subtaskWatermarks.get(subtask).add(watermark.getTimestamp());
        valve.inputWatermark(watermark, subtask, window);
      }

      @Override
      public void emitWatermarkStatus(WatermarkStatus status) throws Exception {
        trace.add(subtask + " " + status);
        valve.inputWatermarkStatus(status, subtask, window);
      }
    };
  }
}
