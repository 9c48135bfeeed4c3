package dev.watermarkpolicy.agent.downstream;

import dev.watermarkpolicy.agent.merge.Announcement;
import dev.watermarkpolicy.agent.merge.Feedback;
import dev.watermarkpolicy.agent.merge.IdleMarker;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;

/** The end of a route at an assigner. It notes the time up to which all records have arrived. */
public final class UpstreamDelivery implements Route {
  private static final Map<Object, UpstreamDelivery> OF_ASSIGNER =
      Collections.synchronizedMap(new WeakHashMap<>());

  private long asOf = Long.MAX_VALUE;

  private UpstreamDelivery() {}

  public static UpstreamDelivery at(Object assigner) {
    return OF_ASSIGNER.computeIfAbsent(assigner, unused -> new UpstreamDelivery());
  }

  /** MAX_VALUE until the first marker, since a source that the agent cannot reach sends none. */
  public long asOf() {
    return asOf;
  }

  @Override
  public void sendMarker(IdleMarker marker) {
    if (marker.reason() != IdleMarker.Reason.SILENT) {
      asOf = marker.asOf();
    }
  }

  @Override
  public void announce(Announcement announcement) {}

  @Override
  public void sendClock(long unlessSentWithinMs) {}

  @Override
  public Feedback feedback() {
    return Feedback.NONE;
  }
}
