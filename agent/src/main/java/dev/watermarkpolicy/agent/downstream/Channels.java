package dev.watermarkpolicy.agent.downstream;

import dev.watermarkpolicy.agent.access.MergeAccess;
import dev.watermarkpolicy.agent.merge.Feedback;
import dev.watermarkpolicy.agent.merge.IdleMarker;
import dev.watermarkpolicy.agent.merge.IdleMarkerEncoding;
import dev.watermarkpolicy.agent.merge.IdleMarkerReader;
import dev.watermarkpolicy.agent.support.EventTimes;
import dev.watermarkpolicy.agent.support.Faults;
import dev.watermarkpolicy.agent.support.Log;
import dev.watermarkpolicy.agent.support.Time;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.io.PushingAsyncDataInput.DataOutput;
import org.apache.flink.streaming.runtime.watermarkstatus.StatusWatermarkValve;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;
import org.jspecify.annotations.Nullable;

/**
 * The agent's state for one valve, which merges the watermarks of a task's channels. After a fault
 * it only drops idle markers, so the job waits as it would without the agent.
 */
public final class Channels {
  private static final Object BROKEN = new Object();

  /** The way back to the subtasks that write to the channels. */
  public interface Upstream {
    /** Whether the channels are still replaying what an unaligned checkpoint held. */
    boolean isRecovering();

    void send(int channel, Feedback feedback);
  }

  /** Identifies this input in the feedback that it sends upstream. */
  private final long id = ThreadLocalRandom.current().nextLong();

  private final StatusWatermarkValve valve;
  private final Time time;
  private final MergePoint point;
  private final Channel[] channels;
  private @Nullable Upstream upstream;
  private @Nullable Route route;
  private boolean broken;

  private static final class Channel {
    final IdleMarkerReader reader;

    /** Null until the sender asks for feedback. An event would fail a sender without the agent. */
    @Nullable Feedback lastFeedback;

    Channel(Time time) {
      reader = new IdleMarkerReader(time);
    }
  }

  public Channels(StatusWatermarkValve valve, Time time, @Nullable Upstream upstream) {
    this.valve = valve;
    this.time = time;
    this.upstream = upstream;
    channels = new Channel[MergeAccess.Valve.channels(valve).size()];
    Arrays.setAll(channels, unused -> new Channel(time));
    point = new MergePoint(time, channels.length, () -> MergeAccess.Valve.WATERMARK.get(valve));
  }

  /** Called from the valve when it is first used. */
  public static Object create(Object valve) {
    try {
      Routes.requireFit();
      return new Channels((StatusWatermarkValve) valve, Time.SYSTEM, null);
    } catch (RuntimeException | LinkageError e) {
      warnBroken(e);
      return BROKEN;
    }
  }

  /** Called from a task's input just before it gives its valve a watermark. */
  public static void readBy(Object valve, Object input, Object watermark) {
    if (IdleMarkerEncoding.isFeedbackRequest(((Watermark) watermark).getTimestamp())) {
      Faults.contain(
          () -> {
            Channels channels = ifWorking(MergeAccess.Valve.AGENT_STATE.find(valve));
            if (channels != null) {
              channels.upstream = new NetworkUpstream(input, channels.id);
            }
          },
          Channels::warnBroken);
    }
  }

  /** Called from the valve for each watermark. Returns true if it is one of the agent's words. */
  public static boolean takes(Object state, Object watermark, int channel, Object output) {
    long value = ((Watermark) watermark).getTimestamp();
    boolean ours = IdleMarkerEncoding.isPartOfMessage(value);
    Channels channels = ifWorking(state);
    if (channels != null) {
      try {
        if (ours) {
          channels.read(value, channel, (DataOutput<?>) output);
        } else {
          channels.point.watermark(channel, value);
        }
      } catch (RuntimeException | LinkageError e) {
        Faults.rethrowIfFromJob(e);
        channels.broken = true;
        warnBroken(e);
      }
    }
    return ours;
  }

  /** Called from the valve for each change of status. */
  public static void statusReceived(Object state, Object status, int channel) {
    Channels channels = ifWorking(state);
    if (channels != null) {
      channels.point.idleByJob(channel, ((WatermarkStatus) status).isIdle());
    }
  }

  /** Called from the valve. Returns the output to emit a newly merged watermark to. */
  public static Object guard(Object state, Object output, long merged) {
    return state instanceof Channels
        ? new UnfinishedGuard(((Channels) state).valve, (DataOutput<?>) output, merged)
        : output;
  }

  private static @Nullable Channels ifWorking(@Nullable Object state) {
    return state instanceof Channels && !((Channels) state).broken ? (Channels) state : null;
  }

  private void read(long word, int index, DataOutput<?> output) {
    Route next = route == null ? Routes.ofValve(output) : route;
    route = next;
    switch (channels[index].reader.read(word)) {
      case CLOCK:
        next.sendClock(Route.CLOCK_EVERY_MS);
        break;
      case FEEDBACK_REQUEST:
        // A request from a checkpoint may be from a sender that no longer has the agent.
        if (upstream != null && !upstream.isRecovering()) {
          answer(index, point.feedback(index, next));
        }
        break;
      case ANNOUNCEMENT:
        // Until the sender has asked for feedback, this may be a replay from a checkpoint.
        if (channels[index].lastFeedback != null) {
          point.receive(index, channels[index].reader.announcement(), next);
          answer(index, point.feedback(index, next));
        }
        break;
      case MARKER:
        receiveMarker(index, output, next);
        break;
      case NONE:
        break;
    }
  }

  private void receiveMarker(int index, DataOutput<?> output, Route next) {
    IdleMarker marker = channels[index].reader.marker();
    point.receive(
        index,
        marker,
        (channel, watermark) -> valve.inputWatermark(new Watermark(watermark), channel, output),
        next);
    Feedback last = channels[index].lastFeedback;
    if (last != null && marker.reason() != IdleMarker.Reason.FOR_ASSIGNER) {
      Feedback feedback = point.feedback(index, next);
      long wanted = EventTimes.plus(feedback.wanted, marker.asOf() - time.monotonicMillis());
      if (feedback.reached > last.reached || wanted > marker.limit()) {
        answer(index, feedback);
      }
    }
  }

  private void answer(int index, Feedback feedback) {
    channels[index].lastFeedback = feedback;
    if (upstream != null) {
      // The sender's next watermark will meet the other inputs only after it has crossed the
      // channel.
      long transitMs = channels[index].reader.transitMillis();
      upstream.send(index, feedback.with(feedback.lowestFlowing.after(transitMs)));
    }
  }

  private static void warnBroken(Throwable why) {
    Log.warn("A hook does not fit this Flink, so a task waits for its silent inputs: " + why);
  }
}
