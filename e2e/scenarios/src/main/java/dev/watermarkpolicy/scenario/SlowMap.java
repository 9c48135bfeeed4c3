package dev.watermarkpolicy.scenario;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;

/**
 * Waits for each record, as a call to a database would, so that many slow jobs fit on few cores.
 */
final class SlowMap implements MapFunction<Long, Long>, CheckpointedFunction {
  private static final long serialVersionUID = 1;

  private final boolean fastOnceRestored;
  private long nanos;

  SlowMap(Duration perRecord, boolean fastOnceRestored) {
    this.fastOnceRestored = fastOnceRestored;
    nanos = perRecord.toNanos();
  }

  @Override
  public Long map(Long time) {
    long done = System.nanoTime() + nanos;
    for (long left = nanos; left > 0; left = done - System.nanoTime()) {
      LockSupport.parkNanos(left);
    }
    return time;
  }

  @Override
  public void initializeState(FunctionInitializationContext context) {
    if (fastOnceRestored && context.isRestored()) {
      nanos = 0;
    }
  }

  @Override
  public void snapshotState(FunctionSnapshotContext context) {}
}
