package dev.watermarkpolicy.agent.decide;

/** A subtask's output, past Flink's own merging of splits. Each call may repeat the last. */
public interface Outlet {
  /** Raises the watermark, and ends idleness to do so. A lower watermark is ignored. */
  void emit(long watermark);

  void markIdle();

  void markActive();

  /** Sends on what was emitted, which otherwise waits for a network buffer to fill or time out. */
  void flush();
}
