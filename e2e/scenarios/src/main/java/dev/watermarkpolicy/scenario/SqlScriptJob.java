package dev.watermarkpolicy.scenario;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.types.Row;

/**
 * Runs the statements in the file {@code script} in batch mode. The rows of its Nth query go to
 * {@code results}, as {@code N|field|field}.
 */
public final class SqlScriptJob {
  private SqlScriptJob() {}

  public static void main(String[] args) throws Exception {
    Arguments arguments = new Arguments(args);
    StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
    env.setRuntimeMode(RuntimeExecutionMode.BATCH).setParallelism(1);
    StreamTableEnvironment tables = StreamTableEnvironment.create(env);
    tables.getConfig().set("table.local-time-zone", "UTC");
    String results = arguments.text("results");
    int queries = 0;
    for (String statement :
        Files.readString(Path.of(arguments.text("script")))
            .replaceAll("--.*", "")
            .strip()
            .split(";", -1)) {
      if (statement.strip().startsWith("SELECT")) {
        int query = ++queries;
        tables
            .toDataStream(tables.sqlQuery(statement))
            .map(row -> append(results, query, row), Types.INT);
      } else if (!statement.isBlank()) {
        tables.executeSql(statement);
      }
    }
    env.executeAsync("script");
  }

  private static int append(String file, int query, Row row) throws IOException {
    StringBuilder line = new StringBuilder().append(query);
    for (int field = 0; field < row.getArity(); field++) {
      line.append('|').append(row.getField(field));
    }
    Files.writeString(Path.of(file), line.append('\n'), StandardOpenOption.APPEND);
    return query;
  }
}
