package dev.watermarkpolicy.kit;

import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.awaitility.core.ConditionTimeoutException;

/** Waits for conditions, with a deadline that suits a loaded machine and an emulated server. */
public final class Wait {
  public static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("patience.seconds", 180));

  private Wait() {}

  public static ConditionFactory eventually(String what) {
    return Awaitility.await(what)
        .atMost(PATIENCE)
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(250))
        .pollInSameThread()
        // Tests run side by side, and another's thread must not fail this one.
        .dontCatchUncaughtExceptions();
  }

  public static void until(String what, BooleanSupplier condition) {
    until(() -> what, PATIENCE, condition);
  }

  /** The description is asked for at the deadline, so it can say how far things got. */
  public static void until(Supplier<String> what, Duration limit, BooleanSupplier condition) {
    try {
      eventually("a condition").atMost(limit).until(condition::getAsBoolean);
    } catch (ConditionTimeoutException e) {
      throw new IllegalStateException("Waited " + limit.toSeconds() + "s for " + what.get(), e);
    }
  }

  /** For time that is part of a scenario, such as a lull. */
  public static void sleep(Duration length) {
    Unchecked.run(() -> Thread.sleep(length.toMillis()));
  }
}
