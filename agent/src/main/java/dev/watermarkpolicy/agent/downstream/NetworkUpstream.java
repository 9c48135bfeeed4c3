package dev.watermarkpolicy.agent.downstream;

import dev.watermarkpolicy.agent.access.NetworkAccess;
import dev.watermarkpolicy.agent.merge.Feedback;
import dev.watermarkpolicy.agent.support.Faults;
import dev.watermarkpolicy.agent.support.Log;

/** Sends feedback back over the channels of one of a task's network inputs. */
final class NetworkUpstream implements Channels.Upstream {
  private final Object input;
  private final long sender;

  NetworkUpstream(Object input, long sender) {
    this.sender = sender;
    this.input = input;
  }

  @Override
  public boolean isRecovering() {
    return NetworkAccess.isRecovering(input);
  }

  /** This fails only if the channel has failed, which Flink itself reports at its next read. */
  @Override
  public void send(int channel, Feedback feedback) {
    Faults.contain(
        () -> NetworkAccess.sendUpstream(input, channel, new FeedbackEvent(sender, feedback)),
        e -> Log.warn("Cannot send feedback to the task upstream: " + e));
  }
}
