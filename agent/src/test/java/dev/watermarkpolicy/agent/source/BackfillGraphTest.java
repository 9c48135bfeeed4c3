package dev.watermarkpolicy.agent.source;

import static dev.watermarkpolicy.agent.source.SimulatedJob.INTERVAL;
import static dev.watermarkpolicy.agent.source.SimulatedJob.STEP;
import static org.assertj.core.api.Assertions.assertThat;

import dev.watermarkpolicy.agent.ClearsSettings;
import dev.watermarkpolicy.agent.merge.LowestFlowing;
import dev.watermarkpolicy.agent.source.SimulatedBroker.Partition;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Backfills through random jobs. A silent partition is skipped only as far as the lowest one that
 * flows, however many subtasks, unions and joins lie between the two.
 */
class BackfillGraphTest extends ClearsSettings {
  private static final int SEEDS = 100;
  private static final long BACKFILL_MS = 50_000;
  private static final long TIMEOUT_MS = 3000;

  /** How long markers and feedback from before a partition woke can move the watermark. */
  private static final long IN_TRANSIT_MS = 10 * INTERVAL;

  /** An input that stands still counts as keeping pace with the clock. */
  private static final long ALLOWED_AHEAD_MS = LowestFlowing.SLACK_MS + Backfill.LONGEST_PAUSE_MS;

  private final SimulatedTime world = new SimulatedTime();

  @Test
  void aRecordIsLateOnlyIfTheLowestFlowingInputHadAboutReachedItWhenItsPartitionWoke()
      throws Exception {
    SimulatedJob.settings("idle-timeout=" + TIMEOUT_MS + "ms");
    int lossyRuns = 0;
    for (long seed : new Random(77).longs(Integer.getInteger("seeds", SEEDS)).toArray()) {
      lossyRuns += losesRecords(seed) ? 1 : 0;
    }
    assertThat(lossyRuns).as("runs where a partition woke behind").isGreaterThan(SEEDS / 10);
  }

  private boolean losesRecords(long seed) throws Exception {
    Random random = new Random(seed);
    List<List<Partition>> topics =
        Stream.generate(() -> Stream.generate(Partition::new).limit(1 + random.nextInt(4)).toList())
            .limit(1 + random.nextInt(3))
            .toList();
    List<Partition> partitions = topics.stream().flatMap(List::stream).toList();
    List<Backfill> producers = new ArrayList<>();
    partitions.forEach(unused -> producers.add(new Backfill(random, world.epochMillis())));
    List<SimulatedMachine> machines = List.of(new SimulatedMachine(world, random));
    RandomGraph job = new RandomGraph(topics, 0, machines, random, false);
    SimulatedMergeTask last = job.merges.get(job.merges.size() - 1);

    LowestFlowingOracle oracle = new LowestFlowingOracle(TIMEOUT_MS, IN_TRANSIT_MS);
    for (long now = 0; now < BACKFILL_MS; now += STEP) {
      for (int p = 0; p < partitions.size(); p++) {
        for (long eventTime : producers.get(p).step(now, world.epochMillis())) {
          partitions.get(p).log.add(eventTime);
          oracle.written(now, p, eventTime);
        }
      }
      step(job, now);
      oracle.endStep(now);
    }
    for (long eventTime : last.late) {
      assertThat(eventTime)
          .as("seed %d", seed)
          .isLessThanOrEqualTo(oracle.passedBefore(eventTime) + ALLOWED_AHEAD_MS);
    }
    assertThat(job.outputs)
        .as("messages on each channel, seed %d", seed)
        .allMatch(output -> output.announcementsAndClocks <= 2 * BACKFILL_MS / INTERVAL);
    boolean lossy = !last.late.isEmpty();

    // Every partition reaches the present, so that none has a usual delay. Then one flows alone.
    flow(job, partitions, 15_000);
    flow(job, partitions.subList(0, 1), 4 * TIMEOUT_MS);
    assertThat(world.epochMillis() - last.watermark).as("seed %d", seed).isLessThan(TIMEOUT_MS);
    return lossy;
  }

  private void flow(RandomGraph job, List<Partition> flowing, long millis) throws Exception {
    for (long now = 0; now < millis; now += STEP) {
      flowing.forEach(partition -> partition.log.add(world.epochMillis()));
      step(job, now);
    }
  }

  private void step(RandomGraph job, long now) throws Exception {
    job.step(now);
    world.advance(STEP);
  }
}
