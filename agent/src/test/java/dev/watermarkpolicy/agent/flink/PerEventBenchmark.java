package dev.watermarkpolicy.agent.flink;

import dev.watermarkpolicy.agent.Downstream;
import dev.watermarkpolicy.agent.decide.SteadyOffset;
import dev.watermarkpolicy.agent.downstream.Route;
import dev.watermarkpolicy.agent.support.Time;
import dev.watermarkpolicy.agent.support.Woven;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.connector.source.SourceOutput;
import org.apache.flink.streaming.runtime.watermarkstatus.StatusWatermarkValve;
import org.apache.flink.util.clock.SystemClock;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/**
 * A watermark for each record of one subtask with many partitions: from a hand-written generator,
 * and by {@code emit=PerEvent}. Records come in order and take turns, so each moves the minimum.
 * Run by agent/benchmark.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
public class PerEventBenchmark {
  private static final String AGENT = "-javaagent:target/watermark-agent.jar=target/no-settings";

  @Param({"200", "2000"})
  public int partitions;

  private final List<SourceOutput<Long>> outputs = new ArrayList<>();
  private long eventTime = 10_000;

  @Setup
  public void setUp() {
    boolean agent = Woven.is(StatusWatermarkValve.class);
    WatermarkStrategy<Long> strategy =
        agent ? SimulatedJob.bounded(1000) : context -> new Punctuated();
    EventTimeLogic<Long> logic = new EventTimeLogic<>(strategy, SystemClock.getInstance());
    if (agent) {
      SimulatedJob.settings("emit=PerEvent", "idle-timeout=10s");
      logic.manage(
          "orders",
          Time.SYSTEM,
          new SteadyOffset(),
          new SimulatedBroker(Time.SYSTEM),
          Route.NOWHERE);
    }
    logic.start(new Downstream<>());
    for (int partition = 0; partition < partitions; partition++) {
      outputs.add(logic.split("t-" + partition));
    }
  }

  @Benchmark
  @Fork(2)
  public void byHand() {
    emit();
  }

  @Benchmark
  @Fork(value = 2, jvmArgsAppend = AGENT)
  public void byPolicy() {
    emit();
  }

  private void emit() {
    outputs.get((int) (++eventTime % partitions)).collect(0L, eventTime);
  }
}
