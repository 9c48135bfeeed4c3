package dev.watermarkpolicy.agent.late;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.apache.flink.runtime.event.TaskEvent;

/**
 * Which records of a {@link SentBatch} an assigner found late. It goes upstream as one of Flink's
 * task events, which name their class. So this name and form are fixed between releases.
 */
public final class LateAnswer extends TaskEvent {
  long batch;

  /** False from a task that will never find a record late. */
  boolean hasAssigner;

  final List<Late> late = new ArrayList<>();

  static final class Late {
    /** In its batch, from 0. */
    final int place;

    final long eventTime;
    final long watermark;

    Late(int place, long eventTime, long watermark) {
      this.place = place;
      this.eventTime = eventTime;
      this.watermark = watermark;
    }
  }

  /** Flink calls this, and then {@link #read}. */
  public LateAnswer() {}

  @Override
  public void write(DataOutputView out) throws IOException {
    out.writeLong(batch);
    out.writeBoolean(hasAssigner);
    out.writeInt(late.size());
    for (Late record : late) {
      out.writeInt(record.place);
      out.writeLong(record.eventTime);
      out.writeLong(record.watermark);
    }
  }

  @Override
  public void read(DataInputView in) throws IOException {
    batch = in.readLong();
    hasAssigner = in.readBoolean();
    for (int left = in.readInt(); left > 0; left--) {
      late.add(new Late(in.readInt(), in.readLong(), in.readLong()));
    }
  }
}
