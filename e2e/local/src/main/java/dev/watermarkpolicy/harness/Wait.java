package dev.watermarkpolicy.harness;

import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Waits for conditions, with a deadline that suits a loaded machine. */
public final class Wait {
  public static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("patience.seconds", 180));

  private static final Duration POLL = Duration.ofMillis(250);

  private Wait() {}

  public static void until(String what, BooleanSupplier condition) {
    until(() -> what, PATIENCE, condition);
  }

  /** The description is asked for at the deadline, so it can say how far things got. */
  public static void until(Supplier<String> what, Duration limit, BooleanSupplier condition) {
    long deadline = System.nanoTime() + limit.toNanos();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - deadline > 0) {
        throw new IllegalStateException("Waited " + limit.toSeconds() + "s for " + what.get());
      }
      sleep(POLL);
    }
  }

  /** For time that is part of a scenario, such as a lull. */
  public static void sleep(Duration length) {
    Unchecked.run(() -> Thread.sleep(length.toMillis()));
  }
}
