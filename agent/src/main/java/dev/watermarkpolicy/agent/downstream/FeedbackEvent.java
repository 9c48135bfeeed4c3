package dev.watermarkpolicy.agent.downstream;

import dev.watermarkpolicy.agent.merge.Feedback;
import dev.watermarkpolicy.agent.merge.LowestFlowing;
import java.io.IOException;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.apache.flink.runtime.event.TaskEvent;

/**
 * Carries {@link Feedback} upstream as one of Flink's task events. Flink sends the class name with
 * the event, so this name and the format must stay the same between releases.
 */
public final class FeedbackEvent extends TaskEvent {
  /** Tells the subtasks behind one output apart. */
  long sender;

  Feedback feedback;

  /** Flink calls this, and then {@link #read}. */
  public FeedbackEvent() {
    this(0, Feedback.NONE);
  }

  FeedbackEvent(long sender, Feedback feedback) {
    this.sender = sender;
    this.feedback = feedback;
  }

  @Override
  public void write(DataOutputView out) throws IOException {
    out.writeLong(sender);
    out.writeLong(feedback.wanted);
    out.writeLong(feedback.reached);
    out.writeLong(feedback.lowestFlowing.watermark);
    out.writeBoolean(feedback.lowestFlowing.used);
    out.writeBoolean(feedback.unanswered);
    out.writeBoolean(feedback.blocked);
  }

  @Override
  public void read(DataInputView in) throws IOException {
    sender = in.readLong();
    long wanted = in.readLong();
    long reached = in.readLong();
    long watermark = in.readLong();
    LowestFlowing lowest = in.readBoolean() ? LowestFlowing.at(watermark) : LowestFlowing.UNUSED;
    feedback = new Feedback(wanted, reached, lowest, in.readBoolean(), in.readBoolean());
  }
}
