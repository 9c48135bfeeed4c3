package dev.watermarkpolicy.agent.reader;

import static org.assertj.core.api.Assertions.assertThat;

import dev.watermarkpolicy.agent.source.SimulatedTime;
import dev.watermarkpolicy.agent.watermark.Backlog;
import dev.watermarkpolicy.protocol.UnreadSign;
import org.junit.jupiter.api.Test;

class UnreadRuleTest {
  private final SimulatedTime time = new SimulatedTime();
  private final SourceProgress source = new SourceProgress();
  private final FakeReader reader = new FakeReader();
  private final FakeReader sibling = new FakeReader();

  @Test
  void aReaderThatHasReadNothingIsWaitedForOnlyAtFirst() {
    assertThat(reader.after(Backlog.FIRST_RECORD_MS - 1)).isEqualTo(UnreadSign.FIRST_RECORD);
    assertThat(reader.after(1)).isNull();
  }

  @Test
  void aSpareSubtaskIsNotWaitedForOnceAnotherHasRead() {
    sibling.records = 1;
    assertThat(sibling.after(1)).isNull();
    assertThat(reader.after(1)).isNull();

    reader.giveSplit();

    assertThat(reader.after(1)).isEqualTo(UnreadSign.FIRST_RECORD);
  }

  @Test
  void aSplitThatWasAskedForIsUnreadUntilItIsFinished() {
    reader.asks = true;
    reader.giveSplit();
    reader.records = 1;
    assertThat(reader.after(1)).isEqualTo(UnreadSign.SPLIT);
    assertThat(reader.after(60_000)).isEqualTo(UnreadSign.SPLIT);

    reader.hasSplits = false;

    assertThat(reader.after(1)).isNull();
  }

  @Test
  void anEndlessSplitThatWasAskedForDoesNotStallTheJobForGood() {
    reader.asks = true;
    reader.giveSplit();
    assertThat(reader.after(1)).isEqualTo(UnreadSign.SPLIT);
    assertThat(reader.after(UnreadRule.STALLED_SPLIT_MS)).isNull();
  }

  @Test
  void flinksOwnSignalsHoldForAsLongAsTheyLast() {
    reader.backlog = true;
    assertThat(reader.after(3_600_000)).isEqualTo(UnreadSign.BACKLOG);

    reader.backlog = false;
    reader.pending = 5;
    assertThat(reader.after(3_600_000)).isEqualTo(UnreadSign.PENDING_RECORDS);

    reader.pending = 0;
    assertThat(reader.after(1)).isNull();
  }

  @Test
  void aSnapshotHoldsBetweenItsChunksUntilSomeSubtaskHasTheChangeLog() {
    reader.getsChangeLog = true;
    sibling.cdc = ReaderState.CdcSplit.SNAPSHOT_CHUNK;
    assertThat(sibling.after(3_600_000)).isEqualTo(UnreadSign.SNAPSHOT);

    sibling.cdc = ReaderState.CdcSplit.NONE;
    assertThat(sibling.after(1)).isNull();
    assertThat(reader.after(3_600_000)).isEqualTo(UnreadSign.SNAPSHOT);

    sibling.cdc = ReaderState.CdcSplit.CHANGE_LOG;
    assertThat(sibling.after(1)).isNull();
    assertThat(reader.after(1)).isNull();
  }

  @Test
  void aQuietChangeLogIsNotAnUnfinishedSplit() {
    reader.asks = true;
    reader.giveSplit();
    reader.cdc = ReaderState.CdcSplit.CHANGE_LOG;
    assertThat(reader.after(1)).isEqualTo(UnreadSign.FIRST_RECORD);
    assertThat(reader.after(Backlog.FIRST_RECORD_MS)).isNull();
  }

  private final class FakeReader implements ReaderState {
    private final UnreadRule rule = new UnreadRule(this, source, time);
    long records;
    long pending;
    long assignments;
    boolean backlog;
    boolean asks;
    boolean hasSplits;
    boolean getsChangeLog;
    CdcSplit cdc = CdcSplit.NONE;

    UnreadSign after(long millis) {
      time.advance(millis);
      return rule.check();
    }

    void giveSplit() {
      assignments++;
      hasSplits = true;
    }

    @Override
    public long recordsEmitted() {
      return records;
    }

    @Override
    public long pendingRecords() {
      return pending;
    }

    @Override
    public boolean isProcessingBacklog() {
      return backlog;
    }

    @Override
    public long assignments() {
      return assignments;
    }

    @Override
    public boolean asksForSplits() {
      return asks;
    }

    @Override
    public boolean hasSplits() {
      return hasSplits;
    }

    @Override
    public CdcSplit cdcSplit() {
      return cdc;
    }

    @Override
    public boolean getsChangeLogAfterSnapshot() {
      return getsChangeLog;
    }
  }
}
