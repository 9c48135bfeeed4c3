package dev.watermarkpolicy.agent.source;

import dev.watermarkpolicy.agent.Downstream;
import dev.watermarkpolicy.agent.downstream.FeedbackInbox;
import dev.watermarkpolicy.agent.downstream.NetworkRoute;
import dev.watermarkpolicy.agent.downstream.Route;
import dev.watermarkpolicy.agent.merge.IdleMarkerEncoding;
import dev.watermarkpolicy.agent.support.Time;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamElement;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;

/** A task's channels to all subtasks of the next. Each keeps its order, and can be held up. */
final class SimulatedOutput extends Downstream<Long> {
  final List<Channel> channels = new ArrayList<>();
  final Route route;
  final FeedbackInbox inbox;

  /** How many idle markers it has sent to each channel. */
  int markers;

  int announcementsAndClocks;

  private final Random random;
  private boolean idle;

  static final class Channel {
    final Deque<StreamElement> elements = new ArrayDeque<>();
    long blockedUntil;
  }

  /** With {@code byIdleStatus}, a silent subtask sends Flink's idle status, with no limit. */
  SimulatedOutput(Time time, Random random, boolean byIdleStatus) {
    this.random = random;
    inbox = new FeedbackInbox(time);
    route =
        new NetworkRoute(
            time,
            SimulatedJob.INTERVAL,
            words -> {
              boolean isMarker = words.length > IdleMarkerEncoding.ofClock(time).length;
              markers += isMarker ? 1 : 0;
              announcementsAndClocks += isMarker ? 0 : 1;
              if (!byIdleStatus) {
                Arrays.stream(words).mapToObj(Watermark::new).forEach(this::broadcast);
              } else if (isMarker) {
                emitWatermarkStatus(WatermarkStatus.IDLE);
              }
            },
            inbox);
  }

  Channel connect() {
    channels.add(new Channel());
    return channels.get(channels.size() - 1);
  }

  @Override
  public void emitRecord(StreamRecord<Long> record) {
    emitWatermarkStatus(WatermarkStatus.ACTIVE);
    if (!channels.isEmpty()) {
      channels.get(random.nextInt(channels.size())).elements.add(record.copy(record.getValue()));
    }
  }

  @Override
  public void emitWatermark(Watermark watermark) {
    emitWatermarkStatus(WatermarkStatus.ACTIVE);
    broadcast(watermark);
  }

  @Override
  public void emitWatermarkStatus(WatermarkStatus status) {
    if (idle != status.isIdle()) {
      idle = status.isIdle();
      broadcast(status);
    }
  }

  private void broadcast(StreamElement element) {
    channels.forEach(channel -> channel.elements.add(element));
  }
}
