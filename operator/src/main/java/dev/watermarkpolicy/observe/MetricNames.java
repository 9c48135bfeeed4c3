package dev.watermarkpolicy.observe;

import dev.watermarkpolicy.job.SourceReport;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The metrics that we read. An operator's are behind its name and a dot; a task's stand alone. */
final class MetricNames {

  static final String TRAFFIC = ".watermarkPolicy.traffic";
  static final String INPUT_WATERMARK = "currentInputWatermark";
  static final String RECORDS_IN = "numRecordsIn";
  static final String RESTED = "accumulateIdleTimeMs";
  static final String OUTPUT_WATERMARK = ".currentOutputWatermark";
  static final String RECORDS_OUT = ".numRecordsOut";
  static final String STARVED = ".sourceIdleTime";
  static final String RECORD_AGE = ".currentEmitEventTimeLag";
  static final String WATERMARK_LAG = ".watermarkLag";
  static final String PENDING = ".pendingRecords";

  /** A window join has one for its left input and one for its right. */
  static final String LATE = "umLateRecordsDropped";

  static final Pattern KAFKA_OFFSET =
      Pattern.compile("\\.topic\\.([^.]+)\\.partition\\.(\\d+)\\.currentOffsets?$");

  /** From Flink 2.1. */
  static final Pattern SPLIT_WATERMARK =
      Pattern.compile("\\.split\\.([^.]+)\\.watermark\\.currentWatermark$");

  private static final String SOURCE_OPERATOR = "Source_";
  private static final Pattern ASSIGNER =
      Pattern.compile("Timestamps/Watermarks|WatermarkAssigner");
  private static final int MOST_PARTITIONS = 2048;

  private MetricNames() {}

  /** Whether watermarks begin in a vertex that has these metrics. */
  static boolean hasAssigner(Collection<String> names) {
    return names.stream()
        .anyMatch(name -> name.endsWith(TRAFFIC) || ASSIGNER.matcher(name).lookingAt());
  }

  /** What to ask of every subtask, given the names that one of them has. */
  static List<String> ofEachSubtask(List<String> names, boolean hasInputs) {
    boolean source = !hasInputs || hasAssigner(names);
    boolean countsLate = names.stream().anyMatch(name -> name.endsWith(LATE));
    Set<String> wanted = new TreeSet<>();
    for (String name : names) {
      if (name.endsWith(SourceReport.GAUGE)
          || name.endsWith(LATE)
          || (hasInputs && name.equals(INPUT_WATERMARK))
          || (hasInputs && (source || countsLate) && name.equals(RECORDS_IN))
          || (source && isOfSource(name))) {
        wanted.add(name);
      }
      if (name.endsWith(STARVED)) {
        // These two appear only with a subtask's first record or watermark.
        String operator = name.substring(0, name.length() - STARVED.length());
        wanted.addAll(List.of(operator + PENDING, operator + WATERMARK_LAG));
      }
    }
    return List.copyOf(wanted);
  }

  /** The metrics of single partitions among a vertex's; none if they are too many to ask for. */
  static List<String> ofPartitions(List<String> ids) {
    List<String> wanted =
        ids.stream()
            .filter(
                id ->
                    id.contains(".current")
                        && (KAFKA_OFFSET.matcher(id).find() || SPLIT_WATERMARK.matcher(id).find()))
            .sorted()
            .toList();
    return wanted.size() > 2 * MOST_PARTITIONS ? List.of() : wanted;
  }

  private static boolean isOfSource(String name) {
    return name.equals(RESTED)
        || Stream.of(TRAFFIC, OUTPUT_WATERMARK, STARVED, RECORD_AGE).anyMatch(name::endsWith)
        || (name.startsWith(SOURCE_OPERATOR) && name.endsWith(RECORDS_OUT));
  }
}
