package dev.watermarkpolicy.agent.source;

import dev.watermarkpolicy.agent.access.TaskAccess;
import dev.watermarkpolicy.agent.downstream.HeldRecords;
import dev.watermarkpolicy.agent.downstream.Routes;
import dev.watermarkpolicy.agent.downstream.UpstreamDelivery;
import dev.watermarkpolicy.agent.kafka.KafkaReader;
import dev.watermarkpolicy.agent.late.LegacyInput;
import dev.watermarkpolicy.agent.late.ReaderInput;
import dev.watermarkpolicy.agent.support.Time;
import dev.watermarkpolicy.agent.watermark.Backlog;
import dev.watermarkpolicy.agent.watermark.Split;
import dev.watermarkpolicy.agent.watermark.WatermarkDecider;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.runtime.execution.Environment;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.SourceOperator;
import org.apache.flink.streaming.api.operators.Triggerable;
import org.jspecify.annotations.Nullable;

/**
 * The input of an assigner. If the assigner is chained to a Kafka source, this knows which
 * partition each record came from, and keeps a split for each partition while the agent merges
 * splits.
 */
final class AssignerInput {
  final WatermarkDecider decider;
  private final Subtask subtask;
  private final @Nullable SourceBacklog source;
  private final @Nullable BundlesByPartition bundles;
  private final Map<String, Split> partitions = new HashMap<>();
  private @Nullable KafkaReader kafka;
  private @Nullable String currentId;
  private Split current;

  AssignerInput(
      AbstractStreamOperator<?> assigner,
      Subtask subtask,
      TaskWiring wiring,
      WatermarkOutput output) {
    this.subtask = subtask;
    Object head = TaskAccess.Task.HEAD.get(assigner.getContainingTask());
    List<Object> before = Routes.path(head, assigner);
    HeldRecords held = new HeldRecords(before == null ? List.of() : before);
    Supplier<Backlog> starved = () -> StarvedReader.ofAssigner(assigner);
    SourceBacklog chained =
        head instanceof SourceOperator
            ? new SourceBacklog(
                (SourceOperator<?, ?>) head,
                starved,
                wiring::scheduleAnswer,
                (reader, ofKafka) ->
                    subtask.late.readBy(
                        held.neverHoldsAny() ? ReaderInput.of(ofKafka) : null,
                        (SourceOperator<?, ?>) head))
            : null;
    bundles =
        chained != null && held.areOnlyInPythonBundles()
            ? new BundlesByPartition((SourceOperator<?, ?>) head, held::release)
            : null;
    source = held.neverHoldsAny() || bundles != null ? chained : null;
    subtask.mixesPartitions = chained != null && source == null;
    if (chained == null && before != null && held.neverHoldsAny()) {
      findRecordsToCopy(assigner, head);
    }
    OperatorOutput subtaskOutput = wiring.subtaskOutput();
    subtaskOutput.connect(output);
    decider =
        subtask.manage(
            Time.SYSTEM,
            new AssignerBacklog(
                chained == null ? starved.get() : chained, held, UpstreamDelivery.at(assigner)),
            held.hasLookUps() ? new AfterLookUps(subtaskOutput, held) : subtaskOutput);
    current = decider.main();
    followReader();
  }

  /**
   * For a task that does not start with a source operator. A first operator with timers can emit a
   * record long after receiving it, so those records cannot be traced back to Kafka.
   */
  private void findRecordsToCopy(AbstractStreamOperator<?> assigner, Object head) {
    Environment task = assigner.getContainingTask().getEnvironment();
    if (task.getAllInputGates().length == 0) {
      subtask.late.readBy(LegacyInput.of(head), assigner);
    } else if (!(head instanceof Triggerable)) {
      subtask.late.receiveFrom(task, () -> subtask.run(subtask::refresh));
    }
  }

  /** Applies new settings, and follows the partitions that the reader has gained or finished. */
  void refresh() {
    subtask.refresh();
    followReader();
  }

  private void followReader() {
    KafkaReader next = source != null && decider.applied().mergesSplits() ? source.kafka() : null;
    if (next != kafka) {
      kafka = next;
      if (bundles != null) {
        bundles.follow(next);
      }
      partitions.clear();
      decider.reuniteMain();
      if (next != null) {
        next.splitIds().forEach(id -> partitions.put(id, decider.add(id)));
        decider.divideMain(partitions.values());
      }
    }
    currentId = null;
    current = decider.main();
    if (next != null && !partitions.keySet().equals(next.splitIds())) {
      for (String id : List.copyOf(partitions.keySet())) {
        if (!next.splitIds().contains(id)) {
          partitions.remove(id);
          decider.remove(id);
        }
      }
      next.splitIds().forEach(id -> partitions.computeIfAbsent(id, decider::add));
    }
  }

  /** The split of the current record. This runs for every record. */
  @SuppressWarnings("ReferenceEquality") // The reader keeps one string for each split.
  Split splitOfRecord() {
    String id =
        kafka == null ? null : bundles == null ? kafka.currentSplitId() : bundles.partition();
    if (id != currentId) {
      if (id != null && !partitions.containsKey(id)) {
        subtask.run(this::followReader);
      }
      currentId = id;
      current = partitions.getOrDefault(id, decider.main());
    }
    return current;
  }

  /** The splits that records can belong to now. */
  Collection<Split> splits() {
    return partitions.isEmpty() ? List.of(decider.main()) : partitions.values();
  }
}
