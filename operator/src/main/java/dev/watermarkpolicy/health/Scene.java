package dev.watermarkpolicy.health;

import dev.watermarkpolicy.sample.Sample;
import dev.watermarkpolicy.sample.Source;
import dev.watermarkpolicy.sample.Stage;
import dev.watermarkpolicy.sample.Stage.Counter;
import java.util.Map;

/**
 * A job in motion: two samples in a row, with every silence filled in.
 *
 * @param counts recent records and late records, across restarts
 * @param withoutGain for how long the watermark has not gained on the clock
 */
public record Scene(Sample before, Sample now, Map<String, Counter> counts, long withoutGain) {

  long step() {
    return now.at() - before.at();
  }

  Counter counted(Stage stage) {
    return counts.getOrDefault(stage.id(), Counter.ZERO);
  }

  Counter counted(Source source) {
    return counts.getOrDefault(key(source), Counter.ZERO);
  }

  /** An assigner's vertex is a stage too. */
  static String key(Source source) {
    return source.id().concat("s");
  }
}
