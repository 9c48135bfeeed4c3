package dev.watermarkpolicy.agent.downstream;

import dev.watermarkpolicy.agent.access.NetworkAccess;
import dev.watermarkpolicy.agent.access.TaskAccess;
import dev.watermarkpolicy.agent.merge.Announcement;
import dev.watermarkpolicy.agent.merge.Feedback;
import dev.watermarkpolicy.agent.merge.IdleMarker;
import dev.watermarkpolicy.agent.merge.IdleMarkerEncoding;
import dev.watermarkpolicy.agent.support.Faults;
import dev.watermarkpolicy.agent.support.Time;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.flink.runtime.io.network.api.writer.RecordWriter;
import org.apache.flink.runtime.plugable.SerializationDelegate;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.io.RecordWriterOutput;
import org.apache.flink.streaming.runtime.streamrecord.StreamElement;

/**
 * Sends idle markers and announcements to every subtask of the next task. Each is repeated at most
 * once in a watermark interval.
 */
public final class NetworkRoute implements Route {
  private final Time time;
  private final long intervalMs;
  private final Consumer<long[]> send;
  private final FeedbackInbox inbox;

  /** By the marker's reason, the number of the last interval in which a marker was sent. */
  private final Map<IdleMarker.Reason, Long> lastInterval = new EnumMap<>(IdleMarker.Reason.class);

  private long clockSentAt = Long.MIN_VALUE;
  private long announcedInInterval = Long.MIN_VALUE;
  private boolean announcing;

  public NetworkRoute(Time time, long intervalMs, Consumer<long[]> send, FeedbackInbox inbox) {
    this.time = time;
    this.intervalMs = Math.max(1, intervalMs);
    this.send = send;
    this.inbox = inbox;
  }

  /** The output's one route, which all inputs of its task share. */
  static Route of(RecordWriterOutput<?> output, long intervalMs) {
    Object known = TaskAccess.Network.AGENT_STATE.find(output);
    if (known != null) {
      return (Route) known;
    }
    RecordWriter<SerializationDelegate<StreamElement>> writer =
        TaskAccess.Network.WRITER.get(output);
    SerializationDelegate<StreamElement> serializer = TaskAccess.Network.SERIALIZER.get(output);
    // This bypasses the output, whose gauge would show each word as the current watermark.
    Consumer<long[]> send =
        words ->
            Faults.inJob(
                () -> {
                  for (long word : words) {
                    serializer.setInstance(new Watermark(word));
                    writer.broadcastEmit(serializer);
                  }
                  writer.flushAll();
                });
    FeedbackInbox inbox = FeedbackInbox.of(NetworkAccess.partitionId(writer));
    Route route = new NetworkRoute(Time.SYSTEM, intervalMs, send, inbox);
    TaskAccess.Network.AGENT_STATE.set(output, route);
    return route;
  }

  @Override
  public void sendMarker(IdleMarker marker) {
    long interval = Math.floorDiv(marker.asOf(), intervalMs);
    if (interval > lastInterval.getOrDefault(marker.reason(), Long.MIN_VALUE)) {
      lastInterval.put(marker.reason(), interval);
      sendClock(CLOCK_EVERY_MS);
      send.accept(IdleMarkerEncoding.of(marker, time));
    }
  }

  @Override
  public void announce(Announcement announcement) {
    long interval = Math.floorDiv(time.monotonicMillis(), intervalMs);
    // The first announcement of an inactive sender can't wait, since a watermark follows it.
    boolean due =
        announcement.isWithdrawal()
            ? announcing
            : interval > announcedInInterval || (!announcing && !announcement.isActive());
    if (due) {
      announcing = !announcement.isWithdrawal();
      announcedInInterval = announcing ? interval : announcedInInterval;
      sendClock(CLOCK_EVERY_MS);
      send.accept(IdleMarkerEncoding.of(announcement));
    }
  }

  @Override
  public void sendClock(long unlessSentWithinMs) {
    long now = time.monotonicMillis();
    if (clockSentAt <= now - unlessSentWithinMs) {
      clockSentAt = now;
      inbox.asked();
      send.accept(IdleMarkerEncoding.ofClock(time));
    }
  }

  @Override
  public Feedback feedback() {
    return inbox.current();
  }
}
