package dev.watermarkpolicy.agent.decide;

import dev.watermarkpolicy.agent.decide.OwnBound.Certainty;
import dev.watermarkpolicy.agent.settings.Key;
import dev.watermarkpolicy.agent.settings.SourceSettings;
import org.jspecify.annotations.Nullable;

/** Why a setting cannot be honoured for a source, in the words of the report. */
final class Obstacles {
  private static final String HOOK_DOES_NOT_FIT = "HookDoesNotFit";
  private static final String CUSTOM_GENERATOR = "CustomGenerator";
  private static final String BOUND_UNKNOWN = "BoundUnknown";

  private Obstacles() {}

  static @Nullable String to(Key key, SourceSettings asked, Job job) {
    if (key == Key.NEVER_WAIT) {
      return asked.is(key, "true") ? toNeverWait(job) : null;
    }
    if (!job.kind.makesWatermarks()
        || key == Key.DECLARED_OUT_OF_ORDERNESS
        || key == Key.MAX_PRODUCER_LAG
        || (key == Key.TIME && asked.is(key, "Event"))) {
      return null;
    }
    if (!job.isGovernable()) {
      return toAnything(job);
    }
    if (asked.is(Key.TIME, "Processing") && !job.kind.isSql() && !job.wrapsSql) {
      // The job's generator plays no part, so nothing about it is in the way.
      return null;
    }
    boolean custom = job.bound.certainty == Certainty.CUSTOM;
    switch (key) {
      case TIME:
        return "ProcessingTimeInSql";
      case MAX_FUTURE_SKEW:
        return job.hasTimestamps ? null : "NoTimestamps";
      case EMIT:
        return custom && asked.is(key, "PerEvent") ? CUSTOM_GENERATOR : null;
      case OUT_OF_ORDERNESS:
        if (custom) {
          return CUSTOM_GENERATOR;
        }
        return job.bound.certainty == Certainty.UNKNOWN && !asked.has(Key.DECLARED_OUT_OF_ORDERNESS)
            ? BOUND_UNKNOWN
            : null;
      default:
        return null;
    }
  }

  private static @Nullable String toNeverWait(Job job) {
    if (job.isGovernable() || job.onlyConfirms() || job.endsInAssigners) {
      return null;
    }
    return job.kind == Kind.LEGACY ? "LegacySource" : toAnything(job);
  }

  static @Nullable String toHeartbeats(Job job, boolean canPlaceWatermark) {
    if (job.heartbeats == Job.Heartbeats.HOOK_DOES_NOT_FIT) {
      return HOOK_DOES_NOT_FIT;
    }
    if (!job.kind.makesWatermarks()) {
      return "DownstreamAssigner";
    }
    if (!job.isGovernable()) {
      return toAnything(job);
    }
    if (canPlaceWatermark) {
      return null;
    }
    return job.bound.certainty == Certainty.CUSTOM ? CUSTOM_GENERATOR : BOUND_UNKNOWN;
  }

  private static String toAnything(Job job) {
    return job.hooksFit ? "WatermarksDisabled" : HOOK_DOES_NOT_FIT;
  }
}
