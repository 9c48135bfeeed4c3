package dev.watermarkpolicy.agent.hook;

import dev.watermarkpolicy.agent.flink.Sources;
import net.bytebuddy.asm.Advice;

/**
 * Code that is copied into Flink's sources. No advice names a class of Flink's: inspecting it would
 * load that class in the middle of weaving.
 */
final class SourceAdvice {
  private SourceAdvice() {}

  interface Open {
    @Advice.OnMethodExit
    static void exit(@Advice.This Object operator) {
      Sources.opened(operator);
    }
  }

  interface MainOutput {
    @Advice.OnMethodExit
    static void exit(@Advice.FieldValue("eventTimeLogic") Object logic) {
      Sources.mainOutputCreated(logic);
    }
  }

  interface CreateSplit {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.FieldValue("watermarksFactory") Object strategy, @Advice.Argument(0) String split) {
      Sources.splitOutputWanted(strategy, split);
    }
  }

  interface ReleaseSplit {
    @Advice.OnMethodExit
    static void exit(
        @Advice.FieldValue("watermarksFactory") Object strategy, @Advice.Argument(0) String split) {
      Sources.splitOutputReleased(strategy, split);
    }
  }

  interface RunLegacy {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.This Object operator, @Advice.FieldValue("userFunction") Object function) {
      Sources.legacyRunning(operator, function);
    }
  }
}
