package dev.watermarkpolicy.agent.decide;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** The splits of one subtask, taken together. */
final class Splits {
  final Split main;
  final Traffic traffic = new Traffic();
  private final Horizon horizon;

  /** The main output first, then the assigned splits. The metrics thread reads it too. */
  private final List<Split> all = new CopyOnWriteArrayList<>();

  Splits(Horizon horizon) {
    this.horizon = horizon;
    main = new Split(Split.MAIN, horizon, traffic);
    all.add(main);
  }

  Split add(String id) {
    Split split = new Split(id, horizon, traffic);
    all.add(split);
    return split;
  }

  void remove(String id) {
    for (Split split : List.copyOf(all)) {
      if (split != main && split.id.equals(id)) {
        // Counts its last records.
        split.takeHeard();
        all.remove(split);
      }
    }
    // A reader between two splits has not been waiting since its start.
    main.silence.end();
  }

  List<Split> all() {
    return all;
  }

  /** Leaves out the main output if the reader sends everything through its splits. */
  List<Split> inUse() {
    List<Split> now = List.copyOf(all);
    return now.size() == 1 || main.hasSeenRecord() ? now : now.subList(1, now.size());
  }

  boolean isSpare() {
    return all.size() == 1 && !main.hasSeenRecord();
  }

  void countSilence(Backlog backlog) {
    long waited = backlog.takeWaitedMillis();
    for (Split split : all) {
      if (split.takeHeard()) {
        split.endSilence();
      } else if (backlog.isPaused(split.id)) {
        split.silence.end();
      } else {
        split.silence.millis += waited;
      }
    }
  }

  long shortestSilence() {
    long shortest = Long.MAX_VALUE;
    for (Split split : inUse()) {
      shortest = Math.min(shortest, split.silence.millis);
    }
    return shortest;
  }

  // The three below can run for every record, so they use no iterator.

  boolean anyIdle() {
    for (int i = 0; i < all.size(); i++) {
      if (all.get(i).silence.idle) {
        return true;
      }
    }
    return false;
  }

  long frontier(Rules rules) {
    long highest = Long.MIN_VALUE;
    for (int i = 0; i < all.size(); i++) {
      highest = Math.max(highest, all.get(i).trustedWatermark(rules));
    }
    return highest;
  }

  /** The lowest watermark, with each split past its timeout raised as far as it is cleared. */
  long watermarkPastIdle(Rules rules) {
    long lowest = Long.MAX_VALUE;
    for (int i = all.size() == 1 ? 0 : 1; i < all.size(); i++) {
      Split split = all.get(i);
      long watermark = split.trustedWatermark(rules);
      if (split.silence.hasLasted(rules.idleTimeoutMs) && !split.wasHeard()) {
        watermark = Math.max(watermark, split.silence.clearedTo);
      }
      lowest = Math.min(lowest, watermark);
    }
    return lowest;
  }
}
