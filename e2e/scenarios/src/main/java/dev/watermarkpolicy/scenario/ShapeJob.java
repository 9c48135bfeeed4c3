package dev.watermarkpolicy.scenario;

import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * Small jobs in the shapes that people run. Each reads the topic {@code left}, and some also {@code
 * right}, with a bound of 1 s. A result is a pair of numbers, appended to a file.
 */
public final class ShapeJob {
  private ShapeJob() {}

  public static void main(String[] args) throws Exception {
    Arguments arguments = new Arguments(args);
    StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
    env.setParallelism(2);
    if (arguments.text("shape").startsWith("SQL")) {
      new SqlShapes(env, arguments).attach();
    } else {
      new StreamShapes(env, arguments)
          .results()
          .map(new ResultFile(arguments.text("results")), Types.LONG);
    }
    env.executeAsync(arguments.text("left"));
  }
}
