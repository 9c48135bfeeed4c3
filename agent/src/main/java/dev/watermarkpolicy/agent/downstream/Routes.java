package dev.watermarkpolicy.agent.downstream;

import dev.watermarkpolicy.agent.access.Classes;
import dev.watermarkpolicy.agent.access.MergeAccess;
import dev.watermarkpolicy.agent.access.NetworkAccess;
import dev.watermarkpolicy.agent.access.OperatorAccess;
import dev.watermarkpolicy.agent.access.TaskAccess;
import dev.watermarkpolicy.agent.merge.Announcement;
import dev.watermarkpolicy.agent.merge.Feedback;
import dev.watermarkpolicy.agent.merge.IdleMarker;
import dev.watermarkpolicy.agent.support.Woven;
import dev.watermarkpolicy.agent.support.WovenClass;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.flink.streaming.api.operators.Input;
import org.apache.flink.streaming.api.operators.MultipleInputStreamOperator;
import org.apache.flink.streaming.api.operators.TwoInputStreamOperator;
import org.apache.flink.streaming.runtime.io.RecordWriterOutput;
import org.apache.flink.streaming.runtime.operators.TimestampsAndWatermarksOperator;
import org.jspecify.annotations.Nullable;

/** Follows a task's chain of operators, to find the {@link Route} from a point in it. */
public final class Routes {
  private Routes() {}

  /** Throws unless everything that carries and applies idle markers fits this Flink. */
  public static void requireFit() {
    Woven.require(
        WovenClass.VALVE,
        WovenClass.COMBINED_INPUTS,
        WovenClass.OPERATOR,
        WovenClass.OPERATOR_V2,
        WovenClass.CHAINED_OUTPUT,
        WovenClass.NETWORK_OUTPUT,
        WovenClass.NETWORK_INPUT,
        WovenClass.TASK_EVENTS);
    Classes.resolve(TaskAccess.class, OperatorAccess.class, MergeAccess.class, NetworkAccess.class);
  }

  /** The route from an operator's output. */
  public static Route after(Object operator) {
    List<Route> branches = new ArrayList<>();
    for (Object output : outputsOf(operator)) {
      if (output instanceof RecordWriterOutput) {
        branches.add(
            NetworkRoute.of(
                (RecordWriterOutput<?>) output, OperatorAccess.watermarkInterval(operator)));
      } else if (TaskAccess.Chaining.INPUT.isIn(output)) {
        branches.add(into(TaskAccess.Chaining.INPUT.get(output)));
      } else {
        branches.add(Route.BLOCKED);
      }
    }
    branches.removeIf(route -> route == Route.NOWHERE);
    return branches.isEmpty() ? Route.NOWHERE : new Branches(branches);
  }

  /** The route from a valve, given the output that the valve emits to. */
  static Route ofValve(Object output) {
    if (output instanceof Route) {
      return (Route) output;
    }
    if (TaskAccess.OneInput.OPERATOR.isIn(output)) {
      Input<?> head = TaskAccess.OneInput.OPERATOR.get(output);
      Route route = into(head);
      // Even at a dead end the valve needs the operator's timers.
      return route == Route.NOWHERE && OperatorAccess.reaches(head)
          ? new OperatorRoute(head, route)
          : route;
    }
    if (TaskAccess.ManyInputs.INPUT.isIn(output)) {
      return into(TaskAccess.ManyInputs.INPUT.get(output));
    }
    if (!TaskAccess.TwoInputs.OPERATOR.isIn(output)) {
      return Route.BLOCKED;
    }
    TwoInputStreamOperator<?, ?, ?> operator = TaskAccess.TwoInputs.OPERATOR.get(output);
    return intoInput(
        operator,
        TaskAccess.TwoInputs.INDEX.get(output),
        (input, watermark) -> {
          if (input == 0) {
            operator.processWatermark1(watermark);
          } else {
            operator.processWatermark2(watermark);
          }
        });
  }

  private static Route into(Input<?> input) {
    if (OperatorAccess.OneOfInputs.OWNER.isIn(input)) {
      Object owner = OperatorAccess.OneOfInputs.OWNER.get(input);
      List<?> inputs = ((MultipleInputStreamOperator<?>) owner).getInputs();
      return intoInput(
          owner,
          OperatorAccess.OneOfInputs.NUMBER.get(input) - 1,
          (index, watermark) -> ((Input<?>) inputs.get(index)).processWatermark(watermark));
    }
    if (isAssigner(input)) {
      return UpstreamDelivery.at(input);
    }
    Route next = OperatorAccess.reaches(input) ? after(input) : Route.BLOCKED;
    return next == Route.NOWHERE && !OperatorRoute.mayUseEventTime(input, next)
        ? next
        : new OperatorRoute(input, next);
  }

  private static Route intoInput(Object operator, int index, Inputs.WatermarkInput input) {
    if (!OperatorAccess.reaches(operator)) {
      return Route.BLOCKED;
    }
    return Inputs.route(
        OperatorAccess.inputs(operator),
        index,
        input,
        new OperatorRoute(operator, after(operator)));
  }

  /** An assigner drops the watermarks that reach it, and makes its own. */
  private static boolean isAssigner(Object operator) {
    return operator instanceof TimestampsAndWatermarksOperator
        || operator.getClass().getName().equals(WovenClass.SQL_ASSIGNER.className);
  }

  /** Whether every way out of the operator's chain leads through an assigner. */
  public static boolean endsInAssigners(Object operator) {
    return outputsOf(operator).stream().noneMatch(RecordWriterOutput.class::isInstance)
        && successors(operator).stream()
            .allMatch(next -> isAssigner(next) || endsInAssigners(next));
  }

  /** The outputs that an operator's records reach in the same call, with no assigner on the way. */
  public static List<RecordWriterOutput<?>> networkOutputs(Object operator) {
    List<RecordWriterOutput<?>> found = new ArrayList<>();
    for (Object output : outputsOf(operator)) {
      if (output instanceof RecordWriterOutput) {
        found.add((RecordWriterOutput<?>) output);
      }
    }
    for (Object next : successors(operator)) {
      if (!isAssigner(next) && new HeldRecords(List.of(next)).neverHoldsAny()) {
        found.addAll(networkOutputs(next));
      }
    }
    return found;
  }

  /** The operators from the head of a chain up to the given one, exclusive; null if unreachable. */
  public static @Nullable List<Object> path(Object head, Object operator) {
    if (head == operator) {
      return new ArrayList<>();
    }
    for (Object next : successors(head)) {
      List<Object> rest = path(next, operator);
      if (rest != null) {
        rest.add(0, head);
        return rest;
      }
    }
    return null;
  }

  private static List<Object> successors(Object operator) {
    return outputsOf(operator).stream()
        .filter(TaskAccess.Chaining.INPUT::isIn)
        .map(TaskAccess.Chaining.INPUT::get)
        .collect(Collectors.toList());
  }

  private static List<Object> outputsOf(Object operator) {
    List<Object> outputs = new ArrayList<>();
    if (OperatorAccess.reaches(operator)) {
      unwrap(OperatorAccess.output(operator), outputs);
    }
    return outputs;
  }

  private static void unwrap(Object output, List<Object> found) {
    if (TaskAccess.Counting.INNER.isIn(output)) {
      unwrap(TaskAccess.Counting.INNER.get(output), found);
    } else if (OperatorAccess.delaysWatermarks(output)) {
      unwrap(OperatorAccess.behindDelay(output), found);
    } else if (TaskAccess.Branching.OUTPUTS.isIn(output)) {
      for (Object branch : TaskAccess.Branching.OUTPUTS.get(output)) {
        unwrap(branch, found);
      }
    } else {
      found.add(output);
    }
  }

  private static final class Branches implements Route {
    private final List<Route> routes;

    Branches(List<Route> routes) {
      this.routes = routes;
    }

    @Override
    public void sendMarker(IdleMarker marker) {
      routes.forEach(route -> route.sendMarker(marker));
    }

    @Override
    public void announce(Announcement announcement) {
      routes.forEach(route -> route.announce(announcement));
    }

    @Override
    public void sendClock(long unlessSentWithinMs) {
      routes.forEach(route -> route.sendClock(unlessSentWithinMs));
    }

    @Override
    public Feedback feedback() {
      return routes.stream().map(Route::feedback).reduce(Feedback.NONE, Feedback::and);
    }
  }
}
