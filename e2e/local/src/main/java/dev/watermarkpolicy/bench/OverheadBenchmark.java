package dev.watermarkpolicy.bench;

import dev.watermarkpolicy.harness.FlinkCluster;
import dev.watermarkpolicy.harness.FlinkVersion;
import dev.watermarkpolicy.harness.Markdown;
import java.util.ArrayList;
import java.util.List;

/**
 * Throughput of a Kafka-to-window job with and without the agent. The argument is the number of
 * pairs to add to those already measured.
 */
public final class OverheadBenchmark {
  private static final String RESULTS = "overhead";

  /** On two cores the compiler competes with the job for about this long. */
  private static final long WARM_UP_RECORDS = 20_000_000;

  private static final long MEASURED_RECORDS = 12_000_000;

  /** So that neither runs dry in its last turn. */
  private static final long SPARE_RECORDS = 4_000_000;

  private OverheadBenchmark() {}

  public static void main(String[] args) {
    int wanted = args.length == 0 ? 12 : Integer.parseInt(args[0]);
    List<Pair> pairs = new ArrayList<>(Results.load(RESULTS, Pair.class));
    FlinkCluster plain = new FlinkCluster(FlinkVersion.V2_2);
    FlinkCluster hooked = new FlinkCluster(FlinkVersion.V2_2);
    hooked
        .settings()
        .setTopLevel(
            "out-of-orderness=2s",
            "idle-timeout=30s",
            "max-future-skew=5m",
            "advance-when-quiet.after=30s",
            "advance-when-quiet.hold-back=30s",
            "heartbeat-filter=true");
    Replay replay = Replay.of(WARM_UP_RECORDS + MEASURED_RECORDS + SPARE_RECORDS);
    for (int i = 0; i < wanted; i++) {
      boolean agentFirst = pairs.size() % 2 == 1;
      try (Runner first = new Runner(agentFirst ? hooked : plain, replay, agentFirst);
          Runner second = new Runner(agentFirst ? plain : hooked, replay, !agentFirst)) {
        race(List.of(first, second));
        pairs.add(
            agentFirst
                ? new Pair(second.speed(), first.speed())
                : new Pair(first.speed(), second.speed()));
      }
      Results.save(RESULTS, pairs);
      System.out.println(pairs.get(pairs.size() - 1));
    }
    String table = Pair.summary(pairs);
    System.out.println(table);
    Markdown.replace("docs/benchmarks/overhead.md", "throughput", table);
    System.exit(0);
  }

  /** The machine's speed drifts by more than is to be measured, and short turns share that out. */
  private static void race(List<Runner> runners) {
    while (runners.stream().anyMatch(it -> it.recordsCounted() < WARM_UP_RECORDS)) {
      runners.stream()
          .filter(it -> it.recordsCounted() < WARM_UP_RECORDS)
          .forEach(Runner::takeTurn);
    }
    runners.forEach(Runner::startMeasuring);
    while (runners.stream()
        .allMatch(it -> it.recordsCounted() < WARM_UP_RECORDS + MEASURED_RECORDS)) {
      runners.forEach(Runner::takeTurn);
    }
  }
}
