package dev.watermarkpolicy.scenario;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.lib.NumberSequenceSource;
import org.apache.flink.core.io.InputStatus;

/**
 * A source that is not Kafka, with three splits. It reads the first to its end, then the second
 * over the same event times, and then waits for good: the third is silent.
 */
final class TurnTakingSource extends NumberSequenceSource {
  private static final long serialVersionUID = 1;

  /** The superclass only lends its enumerator, which is never asked for a split. */
  TurnTakingSource(long firstEventTime, long lastEventTime) {
    super(firstEventTime, lastEventTime);
  }

  @Override
  public SourceReader<Long, NumberSequenceSplit> createReader(SourceReaderContext context) {
    return new Reader(getFrom(), getTo() - getFrom() + 1);
  }

  private static final class Reader implements SourceReader<Long, NumberSequenceSplit> {
    private final long first;
    private final long perSplit;
    private final CompletableFuture<Void> never = new CompletableFuture<>();
    private long emitted;

    Reader(long first, long perSplit) {
      this.first = first;
      this.perSplit = perSplit;
    }

    @Override
    public InputStatus pollNext(ReaderOutput<Long> output) {
      if (emitted == 0) {
        List.of("0", "1", "2").forEach(output::createOutputForSplit);
      }
      if (emitted == 2 * perSplit) {
        return InputStatus.NOTHING_AVAILABLE;
      }
      output
          .createOutputForSplit(Long.toString(emitted / perSplit))
          .collect(first + emitted % perSplit);
      emitted++;
      return InputStatus.MORE_AVAILABLE;
    }

    @Override
    public CompletableFuture<Void> isAvailable() {
      return emitted == 2 * perSplit ? never : CompletableFuture.completedFuture(null);
    }

    @Override
    public List<NumberSequenceSplit> snapshotState(long checkpoint) {
      return List.of();
    }

    @Override
    public void start() {}

    @Override
    public void addSplits(List<NumberSequenceSplit> splits) {}

    @Override
    public void notifyNoMoreSplits() {}

    @Override
    public void close() {}
  }
}
