package dev.watermarkpolicy.scenario;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.java.tuple.Tuple2;

/**
 * Appends a window's end, its count and the time of firing. Flink's sink API differs by version.
 */
final class ResultFile implements MapFunction<Tuple2<Long, Long>, Long> {
  private static final long serialVersionUID = 1;

  private final String file;

  ResultFile(String file) {
    this.file = file;
  }

  @Override
  public Long map(Tuple2<Long, Long> window) throws IOException {
    String line = window.f0 + " " + window.f1 + " " + System.currentTimeMillis() + "\n";
    Files.writeString(Path.of(file), line, CREATE, APPEND);
    return window.f0;
  }
}
