package dev.watermarkpolicy.agent.flink;

import dev.watermarkpolicy.agent.decide.Outlet;
import dev.watermarkpolicy.agent.downstream.HeldRecords;
import dev.watermarkpolicy.agent.merge.Confirmation;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/**
 * The outlet of an assigner that stands behind asynchronous look-ups, which let records overtake
 * one another. A watermark waits here for the records that were still in a look-up when it was
 * made, as it would have if the source had made it.
 */
final class AfterLookUps implements Outlet {
  private final Outlet outlet;
  private final List<Supplier<Set<Object>>> stages;
  private long wanted = Long.MIN_VALUE;
  private long pending = Long.MIN_VALUE;
  private int stage;
  private Set<Object> awaited = new HashSet<>();

  AfterLookUps(Outlet outlet, HeldRecords held) {
    this.outlet = outlet;
    stages = held.waitingForLookUps();
  }

  @Override
  public void emit(long watermark) {
    wanted = Math.max(wanted, watermark);
  }

  @Override
  public void tick() {
    awaited.retainAll(stages.get(Math.max(0, stage - 1)).get());
    if (releasePending()) {
      pending = wanted;
      stage = 0;
      releasePending();
    }
    outlet.tick();
  }

  /** A record that leaves one look-up may enter the next, so they are waited for in turn. */
  private boolean releasePending() {
    while (awaited.isEmpty() && stage < stages.size()) {
      awaited = stages.get(stage++).get();
    }
    if (awaited.isEmpty()) {
      outlet.emit(pending);
    }
    return awaited.isEmpty();
  }

  @Override
  public void markActive() {
    outlet.markActive();
  }

  @Override
  public void setSilent(boolean silent) {
    outlet.setSilent(silent);
  }

  @Override
  public void confirm(Confirmation confirmation) {
    outlet.confirm(confirmation);
  }

  @Override
  public void flush() {
    outlet.flush();
  }
}
