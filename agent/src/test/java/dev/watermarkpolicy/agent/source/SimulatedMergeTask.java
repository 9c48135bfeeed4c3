package dev.watermarkpolicy.agent.source;

import dev.watermarkpolicy.agent.Downstream;
import dev.watermarkpolicy.agent.access.MergeAccess;
import dev.watermarkpolicy.agent.downstream.Inputs;
import dev.watermarkpolicy.agent.downstream.Route;
import dev.watermarkpolicy.agent.merge.Announcement;
import dev.watermarkpolicy.agent.merge.Feedback;
import dev.watermarkpolicy.agent.merge.IdleMarker;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.eventtime.IndexedCombinedWatermarkStatus;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamElement;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.watermarkstatus.StatusWatermarkValve;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;

/** A task with one input or two, each a union of channels. It passes its records on. */
final class SimulatedMergeTask {
  final SimulatedOutput output;
  long watermark = Long.MIN_VALUE;

  /** The oracle: the records that arrived at or behind the watermark. */
  final List<Long> late = new ArrayList<>();

  private final SimulatedMachine machine;
  private final IndexedCombinedWatermarkStatus both;
  private final List<Input> inputs = new ArrayList<>();

  SimulatedMergeTask(
      SimulatedMachine machine, List<List<SimulatedOutput>> upstream, SimulatedOutput output) {
    this.machine = machine;
    this.output = output;
    both = upstream.size() == 2 ? SimulatedMerges.twoInputs(machine) : null;
    upstream.forEach(outputs -> inputs.add(new Input(inputs.size(), outputs)));
  }

  void step() throws Exception {
    if (machine.runs()) {
      for (Input input : inputs) {
        input.read();
      }
    }
  }

  private void advance(long merged) {
    watermark = merged;
    output.emitWatermark(new Watermark(merged));
  }

  private final class Input extends Downstream<Long> implements Route {
    private final int index;
    private final List<SimulatedOutput.Channel> channels;
    private final StatusWatermarkValve valve;
    private final Route route;

    Input(int index, List<SimulatedOutput> outputs) {
      this.index = index;
      channels = outputs.stream().map(SimulatedOutput::connect).toList();
      long id = channels.isEmpty() ? 0 : outputs.get(0).channels.size();
      valve =
          SimulatedMerges.valve(
              channels.size(),
              machine,
              (i, feedback) -> outputs.get(i).inbox.receive(id, feedback));
      route =
          both == null
              ? output.route
              : Inputs.route(
                  both, index, (i, mark) -> inputs.get(i).emitWatermark(mark), output.route);
    }

    void read() throws Exception {
      for (int i = 0; i < channels.size(); i++) {
        SimulatedOutput.Channel channel = channels.get(i);
        while (machine.world.monotonicMillis() >= channel.blockedUntil
            && !channel.elements.isEmpty()) {
          take(channel.elements.remove(), i);
        }
      }
    }

    private void take(StreamElement element, int channel) throws Exception {
      if (element.isWatermark()) {
        valve.inputWatermark(element.asWatermark(), channel, this);
      } else if (element.isWatermarkStatus()) {
        valve.inputWatermarkStatus(element.asWatermarkStatus(), channel, this);
        if (element.asWatermarkStatus().isActive()) {
          // The best that can be done with the idle status: a channel that wakes is waited for.
          valve.inputWatermark(
              new Watermark(MergeAccess.Valve.WATERMARK.get(valve)), channel, this);
        }
      } else {
        StreamRecord<Long> record = element.asRecord();
        if (record.getValue() <= watermark) {
          late.add(record.getValue());
        }
        output.emitRecord(record);
      }
    }

    @Override
    public void emitWatermark(Watermark mark) {
      if (both == null) {
        advance(mark.getTimestamp());
      } else if (both.updateWatermark(index, mark.getTimestamp())) {
        advance(both.getCombinedWatermark());
      }
    }

    @Override
    public void emitWatermarkStatus(WatermarkStatus status) {
      if (both != null && both.updateStatus(index, status.isIdle())) {
        advance(both.getCombinedWatermark());
      }
      boolean idle = both == null ? status.isIdle() : both.isIdle();
      output.emitWatermarkStatus(idle ? WatermarkStatus.IDLE : WatermarkStatus.ACTIVE);
    }

    @Override
    public void sendMarker(IdleMarker marker) {
      route.sendMarker(marker);
    }

    @Override
    public void announce(Announcement announcement) {
      route.announce(announcement);
    }

    @Override
    public Feedback feedback() {
      return route.feedback();
    }

    @Override
    public void sendClock(long unlessSentWithinMs) {
      route.sendClock(unlessSentWithinMs);
    }
  }
}
