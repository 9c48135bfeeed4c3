package dev.watermarkpolicy.harness;

import dev.watermarkpolicy.kit.Project;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.regex.Pattern;

/** The windows that the example jobs print to their TaskManager's log. */
public final class PrintedWindows {
  private static final Pattern STREAM = Pattern.compile("(?m)^(\\d+) orders until (\\S+Z)$");
  private static final Pattern SQL = Pattern.compile("(?m)^\\+I\\[(\\d+), (\\S+)]$");

  private PrintedWindows() {}

  public static List<Window> byStreamJob(FlinkCluster flink) {
    return byStreamJob(log(flink));
  }

  public static List<Window> byStreamJob(String log) {
    return STREAM
        .matcher(log)
        .results()
        .map(it -> window(it.group(1), Instant.parse(it.group(2))))
        .toList();
  }

  public static List<Window> bySqlJob(FlinkCluster flink) {
    return bySqlJob(log(flink));
  }

  public static List<Window> bySqlJob(String log) {
    return SQL.matcher(log)
        .results()
        .map(it -> window(it.group(1), LocalDateTime.parse(it.group(2)).toInstant(ZoneOffset.UTC)))
        .toList();
  }

  private static Window window(String count, Instant end) {
    return new Window(end.toEpochMilli(), Long.parseLong(count), 0);
  }

  private static String log(FlinkCluster flink) {
    return Project.read(flink.taskManagerLog());
  }
}
