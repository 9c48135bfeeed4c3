package dev.watermarkpolicy.agent.source;

import static dev.watermarkpolicy.agent.source.SimulatedJob.INTERVAL;
import static dev.watermarkpolicy.agent.source.SimulatedJob.STEP;

import dev.watermarkpolicy.agent.source.SimulatedBroker.Partition;
import dev.watermarkpolicy.agent.tuning.BoundTuner;
import dev.watermarkpolicy.agent.watermark.SteadyOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** One attempt of a job of random shape, spread over machines: sources, unions and joins. */
final class RandomGraph {
  final List<SimulatedMergeTask> merges = new ArrayList<>();

  private final List<SourceTask> sources = new ArrayList<>();
  final List<SimulatedOutput> outputs = new ArrayList<>();
  private final List<SimulatedMachine> machines;
  private final Map<SourceTask, Long> outputFullUntil = new HashMap<>();
  private final Random random;
  private final boolean byIdleStatus;

  private record SourceTask(
      SimulatedMachine machine, EventTimeLogic<Long> logic, SimulatedBroker broker, long phase) {}

  /** Takes the partitions of each topic. Its reading goes on from where they say. */
  RandomGraph(
      List<List<Partition>> topics,
      long boundMs,
      List<SimulatedMachine> machines,
      Random random,
      boolean byIdleStatus) {
    this.machines = machines;
    this.random = random;
    this.byIdleStatus = byIdleStatus;
    List<List<SimulatedOutput>> streams = new ArrayList<>();
    topics.forEach(topic -> streams.add(source(topic, boundMs)));
    do {
      List<List<SimulatedOutput>> inputs = new ArrayList<>(List.of(takeAny(streams)));
      if (!streams.isEmpty() && random.nextInt(4) > 0) {
        if (random.nextBoolean()) {
          inputs.get(0).addAll(takeAny(streams));
        } else {
          inputs.add(takeAny(streams));
        }
      }
      streams.add(merge(inputs));
    } while (streams.size() > 1);
  }

  private List<SimulatedOutput> takeAny(List<List<SimulatedOutput>> streams) {
    return streams.remove(random.nextInt(streams.size()));
  }

  private List<SimulatedOutput> source(List<Partition> topic, long boundMs) {
    int parallelism = 1 + random.nextInt(4);
    List<SimulatedOutput> stream = new ArrayList<>();
    for (int subtask = 0; subtask < parallelism; subtask++) {
      SimulatedMachine machine = anyMachine();
      SimulatedOutput output = output(machine);
      SimulatedBroker broker = new SimulatedBroker(machine);
      var logic = new EventTimeLogic<>(SimulatedJob.bounded(boundMs), machine.world.flink);
      logic.manage(machine, new SteadyOffset(), new BoundTuner(), broker, output.route);
      logic.start(output);
      for (int p = subtask; p < topic.size(); p += parallelism) {
        broker.partitions.put("p" + p, topic.get(p));
        logic.split("p" + p);
      }
      sources.add(new SourceTask(machine, logic, broker, STEP * random.nextLong(INTERVAL / STEP)));
      stream.add(output);
    }
    return stream;
  }

  private List<SimulatedOutput> merge(List<List<SimulatedOutput>> inputs) {
    List<SimulatedOutput> stream = new ArrayList<>();
    for (int left = 1 + random.nextInt(3); left > 0; left--) {
      SimulatedMachine machine = anyMachine();
      stream.add(output(machine));
      merges.add(new SimulatedMergeTask(machine, inputs, stream.get(stream.size() - 1)));
    }
    return stream;
  }

  private SimulatedMachine anyMachine() {
    return machines.get(random.nextInt(machines.size()));
  }

  private SimulatedOutput output(SimulatedMachine machine) {
    outputs.add(new SimulatedOutput(machine, random, byIdleStatus));
    return outputs.get(outputs.size() - 1);
  }

  /** Freezes a machine, holds up a channel, or slows a broker's answers or stops them. */
  void disturb(long now) {
    SourceTask source = sources.get(random.nextInt(sources.size()));
    SimulatedBroker broker = source.broker();
    List<SimulatedOutput.Channel> channels = outputs.get(random.nextInt(outputs.size())).channels;
    switch (random.nextInt(5)) {
      case 0 -> anyMachine().freeze(random.nextLong(10_000));
      case 1 -> broker.delayMs = random.nextLong(1500);
      case 2 -> broker.down = !broker.down;
      case 3 -> {
        source.logic().setOutputFull(true);
        outputFullUntil.put(source, now + random.nextLong(10_000));
      }
      default ->
          channels.stream()
              .filter(channel -> random.nextBoolean())
              .forEach(channel -> channel.blockedUntil = now + random.nextLong(10_000));
    }
  }

  void calm() {
    for (SourceTask source : sources) {
      source.broker().down = false;
      source.broker().delayMs = 0;
    }
  }

  void step(long now) throws Exception {
    for (SourceTask source : sources) {
      boolean outputIsFull = now < outputFullUntil.getOrDefault(source, 0L);
      if (!outputIsFull) {
        source.logic().setOutputFull(false);
      }
      if (source.machine().runs()) {
        // After a freeze the timer may well run before the first record is read.
        if (now % INTERVAL == source.phase()) {
          source.logic().tick();
        }
        if (source.broker().deliver()) {
          source.logic().decider.onAnswer();
        }
        if (!outputIsFull) {
          source.broker().partitions.forEach((id, partition) -> read(source, id, partition));
        }
      }
    }
    for (SimulatedMergeTask merge : merges) {
      merge.step();
    }
  }

  private void read(SourceTask source, String id, Partition partition) {
    for (int n = random.nextInt(12); n > 0 && partition.read < partition.log.size(); n--) {
      long eventTime = partition.log.get(partition.read++);
      source.logic().split(id).collect(eventTime, eventTime);
    }
  }
}
