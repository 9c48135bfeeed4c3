package dev.watermarkpolicy.diagnosis.model;

import java.util.List;

/**
 * One subtask of a source. Counts are since its start, and times are in milliseconds.
 *
 * @param watermark the watermark that its source or assigner generates, before the agent holds it
 *     back for a lower input elsewhere
 * @param chainWatermark the lowest watermark that any operator of its chain has emitted
 * @param late the records that the agent saw behind their partition's watermark
 * @param silence the time since its last record
 * @param sourceIdleTime Flink's metric of that name, which stays 0 under backpressure
 * @param recordAge how old its last record was when it was read
 * @param pending the records that it knows to be unread
 * @param idleTime the total time that it has waited for input
 * @param idle whether the agent has marked it idle
 * @param spare whether it is known to have no partition
 */
public record Subtask(
    int index,
    long watermark,
    long chainWatermark,
    long records,
    long late,
    long silence,
    long sourceIdleTime,
    long recordAge,
    long pending,
    long idleTime,
    boolean idle,
    boolean spare,
    List<Partition> partitions) {

  public String name() {
    return "subtask " + index;
  }

  /** The watermark that it will emit next. A sample can fall between a record and that moment. */
  public long reached() {
    return Math.max(
        watermark,
        partitionsOrSelf().stream().mapToLong(Partition::watermarkOrNone).min().orElse(watermark));
  }

  /** How far the operators that are chained to it hold its watermark back. */
  public long chainDelay() {
    return Sample.isTime(watermark) && Sample.isTime(chainWatermark)
        ? watermark - chainWatermark
        : 0;
  }

  /**
   * Its partitions if each reports a watermark, and otherwise the subtask itself as one partition.
   */
  public List<Partition> partitionsOrSelf() {
    return !partitions.isEmpty() && partitions.stream().allMatch(p -> p.watermark() != null)
        ? partitions
        : List.of(new Partition(name(), watermark, records, silence, idle));
  }

  /** Whether it has several partitions, and shows one watermark for all. */
  boolean hidesWatermarks() {
    return partitions.size() > 1 && partitions.get(0).watermark() == null;
  }

  public Subtask with(long newSilence, List<Partition> replacements) {
    return new Subtask(
        index,
        watermark,
        chainWatermark,
        records,
        late,
        newSilence,
        sourceIdleTime,
        recordAge,
        pending,
        idleTime,
        idle,
        spare,
        replacements);
  }
}
