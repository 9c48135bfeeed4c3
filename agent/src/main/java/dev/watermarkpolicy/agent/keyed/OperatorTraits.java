package dev.watermarkpolicy.agent.keyed;

import dev.watermarkpolicy.agent.access.KeyedAccess;
import dev.watermarkpolicy.agent.access.SinkAccess;
import dev.watermarkpolicy.agent.access.WindowAccess;
import dev.watermarkpolicy.protocol.JsonWriter;
import dev.watermarkpolicy.protocol.ReportField;

/** What kind of operator this is, as far as event time is concerned. None of it changes. */
final class OperatorTraits {
  private final boolean waits;
  private final boolean sink;
  private final boolean needsCommit;
  private final boolean takesBundles;
  private final boolean joinsTable;
  private final long windowMs;
  private final long slideMs;
  private final long allowedLatenessMs;
  private final long delayMs;

  OperatorTraits(Object operator) {
    WindowAccess windows = new WindowAccess(operator);
    waits = KeyedAccess.waitsForEventTime(operator);
    sink = SinkAccess.usesWatermarks(operator);
    needsCommit = SinkAccess.needsCommit(operator);
    takesBundles = windows.takesBundles();
    joinsTable = KeyedAccess.joinsTable(operator);
    windowMs = windows.sizeMs();
    slideMs = windows.slideMs();
    allowedLatenessMs = KeyedAccess.allowedLateness(operator);
    delayMs = KeyedAccess.watermarkDelay(operator);
  }

  JsonWriter addTo(JsonWriter json) {
    return json.raw(ReportField.WAITS, waits)
        .flag(ReportField.SINK, sink)
        .flag(ReportField.NEEDS_COMMIT, needsCommit)
        .flag(ReportField.BUNDLES, takesBundles)
        .flag(ReportField.JOINS_TABLE, joinsTable)
        .millis(ReportField.WINDOW, windowMs)
        .millis(ReportField.SLIDE, slideMs)
        .millis(ReportField.ALLOWED_LATENESS, allowedLatenessMs > 0 ? allowedLatenessMs : -1)
        .millis(ReportField.DELAY, delayMs > 0 ? delayMs : -1);
  }
}
