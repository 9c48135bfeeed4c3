package dev.watermarkpolicy.bench;

import dev.watermarkpolicy.harness.FlinkCluster;
import dev.watermarkpolicy.harness.FlinkVersion;
import dev.watermarkpolicy.harness.Markdown;
import dev.watermarkpolicy.harness.Shared;
import dev.watermarkpolicy.harness.Topic;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * Throughput of a Kafka-to-window job with and without the agent. The argument is the number of
 * pairs to add to those already measured.
 */
public final class OverheadBenchmark {
  private static final String RESULTS = "overhead";
  private static final int RECORDS = Integer.getInteger("records", 16_000_000);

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
    Topic topic = Shared.kafka().topic("throughput", 4);
    long start = System.currentTimeMillis() - RECORDS / 4;
    topic.fill(start, Duration.ofMillis(1), RECORDS / 4, 0, 1, 2, 3);
    Replay replay = new Replay(topic, start, RECORDS / 4);

    for (int i = 0; i < wanted; i++) {
      // Taking turns to go first cancels a drift in the machine's speed.
      boolean agentFirst = pairs.size() % 2 == 1;
      Replay.Speed first = replay.measure(agentFirst ? hooked : plain, agentFirst);
      Replay.Speed second = replay.measure(agentFirst ? plain : hooked, !agentFirst);
      pairs.add(agentFirst ? new Pair(second, first) : new Pair(first, second));
      Results.save(RESULTS, pairs);
      System.out.println(pairs.get(pairs.size() - 1));
    }
    String table = Pair.summary(pairs);
    System.out.println(table);
    Markdown.replace("docs/benchmarks/overhead.md", "throughput", table);
    System.exit(0);
  }
}
