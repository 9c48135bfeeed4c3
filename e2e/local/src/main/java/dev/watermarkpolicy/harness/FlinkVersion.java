package dev.watermarkpolicy.harness;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** The Flink releases under test, each with the Kafka connector that goes with it. */
public enum FlinkVersion {
  V1_18("1.18.1", "3.2.0-1.18"),
  V1_19("1.19.3", "3.3.0-1.19"),
  V1_20("1.20.3", "3.4.0-1.20"),
  V2_0("2.0.0", "4.0.1-2.0"),
  V2_1("2.1.1", "5.0.0-2.1"),
  V2_2("2.2.1", "5.0.0-2.2"),
  V2_3("2.3.0", "5.0.0-2.2");

  private final String release;
  private final String connector;

  FlinkVersion(String release, String connector) {
    this.release = release;
    this.connector = connector;
  }

  /** The versions named by {@code -Dflink.versions}, such as {@code 1.18,2.3}. */
  public static List<FlinkVersion> underTest() {
    return Arrays.stream(System.getProperty("flink.versions", "1.20,2.2").split(",", -1))
        .map(minor -> valueOf("V" + minor.strip().replace('.', '_')))
        .toList();
  }

  public boolean atLeast(FlinkVersion other) {
    return compareTo(other) >= 0;
  }

  public List<Path> lib() {
    return Runtimes.jars("flink", release);
  }

  /** From 2.2, SQL jobs get the fat connector, in which Kafka's client is shaded. */
  public List<Path> connectorJars(boolean sql) {
    return Runtimes.jars(sql && atLeast(V2_2) ? "sql-connector" : "connector", connector);
  }

  @Override
  public String toString() {
    return release;
  }
}
