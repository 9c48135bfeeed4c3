package dev.watermarkpolicy.bench;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.watermarkpolicy.harness.LiveTraffic;
import dev.watermarkpolicy.harness.Topic;
import dev.watermarkpolicy.kit.Wait;
import java.time.Duration;

/** What is written to the topic in each situation, and when. */
final class Traffic {
  static final Duration LAG = ofSeconds(3);

  private static final Duration WARM_UP = ofSeconds(6);

  private Traffic() {}

  static Span allFlow(SituationJobs stage, Duration lag) {
    LiveTraffic flow = stage.topic().flow(0, 1, 2);
    stage.topic().flow(lag.negated(), 3);
    Wait.sleep(WARM_UP);
    return spanOf(flow, ofSeconds(15), ofSeconds(7));
  }

  static Span oneGoesSilent(SituationJobs stage, Duration lag) {
    LiveTraffic flow = stage.topic().flow(0, 1, 2);
    LiveTraffic fourth = stage.topic().flow(lag.negated(), 3);
    Wait.sleep(WARM_UP);
    long silentSince = stopAtWorstMoment(stage.topic(), fourth, 3);
    Wait.sleep(ofSeconds(15));
    return new Span(silentSince - 1000, flow.now() - 8000, 0);
  }

  static Span allGoSilent(SituationJobs stage, Duration lag) {
    LiveTraffic flow = stage.topic().flow(0, 1, 2);
    LiveTraffic fourth = stage.topic().flow(lag.negated(), 3);
    Wait.sleep(WARM_UP);
    long silentSince = stopAtWorstMoment(stage.topic(), fourth, 3);
    flow.close();
    Wait.sleep(ofSeconds(15));
    return new Span(silentSince - 1000, silentSince + lag.toMillis(), 0);
  }

  /** A minute of old records, which {@link #afterReplay} follows with live ones. */
  static void backlog(Topic topic) {
    topic.fill(System.currentTimeMillis() - 60_000, ofMillis(10), 6000, 0, 1, 2, 3);
  }

  static Span afterReplay(SituationJobs stage) {
    stage.awaitCaughtUp();
    LiveTraffic flow = stage.topic().flow(0, 1, 2, 3);
    return spanOf(flow, ofSeconds(5), ofSeconds(4));
  }

  static Span outage(Topic topic) {
    LiveTraffic flow = topic.flow(0, 1, 2, 3);
    Wait.sleep(WARM_UP);
    long first = flow.now() - 2000;
    flow.hold(3);
    Wait.sleep(ofSeconds(20));
    flow.release(3);
    Wait.sleep(ofSeconds(6));
    return new Span(first, flow.now() - 4000, 0);
  }

  /** Old events at their original pace, with one pause. */
  static Span backfill(SituationJobs stage) {
    Duration offset = Duration.ofHours(-1);
    long first;
    try (LiveTraffic flow = stage.topic().flow(offset, 0, 1, 2, 3)) {
      Wait.sleep(WARM_UP);
      first = flow.now() - 2000;
    }
    return resumeAfterLull(stage, first, offset);
  }

  static Span futureRecord(SituationJobs stage) {
    long first;
    try (LiveTraffic flow = stage.topic().flow(0, 1, 2, 3)) {
      Wait.sleep(WARM_UP);
      first = flow.now() - 2000;
    }
    Wait.sleep(ofSeconds(1));
    stage.topic().send(0, System.currentTimeMillis() + Duration.ofDays(365).toMillis());
    return resumeAfterLull(stage, first, Duration.ZERO);
  }

  private static Span resumeAfterLull(SituationJobs stage, long first, Duration offset) {
    Wait.sleep(ofSeconds(8));
    LiveTraffic flow = stage.topic().flow(offset, 0, 1, 2, 3);
    Wait.sleep(ofSeconds(14));
    return new Span(first, flow.now() - 4000, offset.toMillis());
  }

  private static Span spanOf(LiveTraffic flow, Duration length, Duration tail) {
    long first = flow.now();
    Wait.sleep(length.plus(tail));
    return new Span(first, first + length.toMillis(), 0);
  }

  /** Just short of a whole second, so the watermark stops just short of a window's end. */
  private static long stopAtWorstMoment(Topic topic, LiveTraffic flow, int partition) {
    long last = (flow.now() / 1000 + 1) * 1000 + 980;
    Wait.sleep(ofMillis(last - 50 - flow.now()));
    flow.close();
    Wait.sleep(ofMillis(Math.max(0, last - flow.now())));
    topic.send(partition, last);
    return last;
  }
}
