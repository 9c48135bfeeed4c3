package dev.watermarkpolicy.agent.source;

import static dev.watermarkpolicy.agent.source.SimulatedJob.STEP;

import java.util.List;
import java.util.Random;

/**
 * One partition's producer in a backfill. It writes in order, at its own speed, until it reaches
 * the present. After a pause it goes on where it stopped, or far ahead of that.
 */
final class Backfill {
  static final long LONGEST_PAUSE_MS = 12_000;

  private final Random random;
  private final long speed;
  private long next;
  private long pausedUntil;

  Backfill(Random random, long present) {
    this.random = random;
    speed = 1L << random.nextInt(6);
    next = present - (random.nextInt(3) == 0 ? 0 : random.nextLong(1_200_000));
  }

  /** The event times that it writes in this step. */
  List<Long> step(long now, long present) {
    if (now < pausedUntil) {
      return List.of();
    }
    if (random.nextInt(400) == 0) {
      pausedUntil = now + random.nextLong(LONGEST_PAUSE_MS);
      next += random.nextInt(4) == 0 ? random.nextLong(600_000) : 0;
      return List.of();
    }
    next = Math.min(next + speed * STEP, present);
    return List.of(next);
  }
}
