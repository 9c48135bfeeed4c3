package dev.watermarkpolicy.scenario;

import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * Counts all records per tumbling window and appends each result to a file. One subtask does the
 * counting, so once a window is in the file, every earlier one is final.
 */
public final class ScenarioJob {
  private ScenarioJob() {}

  public static void main(String[] args) throws Exception {
    Arguments arguments = new Arguments(args);
    StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
    env.setParallelism(Integer.parseInt(arguments.text("parallelism")));
    DataStream<Tuple2<Long, Long>> counts =
        arguments.text("api").startsWith("SQL")
            ? SqlCounts.of(env, arguments)
            : StreamCounts.of(env, arguments);
    counts.map(new ResultFile(arguments.text("results")), Types.LONG).setParallelism(1);
    env.executeAsync(arguments.text("name"));
  }
}
