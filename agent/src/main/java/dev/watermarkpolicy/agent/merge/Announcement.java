package dev.watermarkpolicy.agent.merge;

/**
 * Tells the next merge where the sender's inputs stand, while its watermarks don't show that. They
 * are too low while it holds them back for the {@link LowestFlowing} input. And when it skips a
 * silent input they can rise with no record behind them, which must not be taken for a flow.
 *
 * <p>Until the announcement is withdrawn, the sender's watermarks do not count as activity.
 */
public final class Announcement {
  /** A sender counts as active for this long after its last record. */
  private static final long ACTIVE_MS = 250;

  /** The sender's watermark if it held nothing back, or MIN_VALUE in a withdrawal. */
  final long unheld;

  /** How long ago any of the sender's inputs was last active. */
  final long inactiveMs;

  Announcement(long unheld, long inactiveMs) {
    this.unheld = unheld;
    this.inactiveMs = inactiveMs;
  }

  static boolean isActive(long inactiveMs) {
    return inactiveMs < ACTIVE_MS;
  }

  public boolean isActive() {
    return isActive(inactiveMs);
  }

  public boolean isWithdrawal() {
    return unheld == Long.MIN_VALUE;
  }
}
