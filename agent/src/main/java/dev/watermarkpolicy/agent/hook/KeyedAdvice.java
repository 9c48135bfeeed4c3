package dev.watermarkpolicy.agent.hook;

import static dev.watermarkpolicy.agent.access.MergeAccess.ADDED_FIELD;
import static net.bytebuddy.implementation.bytecode.assign.Assigner.Typing.DYNAMIC;

import dev.watermarkpolicy.agent.keyed.KeyedOperators;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/** Code that is copied to where keyed operators take records and set timers. */
@SuppressWarnings("UnusedVariable") // Assigning to a parameter is how advice changes a value.
final class KeyedAdvice {
  private KeyedAdvice() {}

  interface Connect {
    @Advice.OnMethodExit
    static void exit(
        @Advice.Argument(0) Object operator,
        @Advice.Origin("#m") String method,
        @Advice.Return(readOnly = false, typing = DYNAMIC) Object processor) {
      processor = KeyedOperators.connect(operator, method.endsWith("2") ? 1 : 0, processor);
    }
  }

  interface EventTimeTimer {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.FieldValue(value = ADDED_FIELD, readOnly = false) @Nullable Object hadTimer) {
      if (hadTimer == null) {
        hadTimer = true;
      }
    }
  }

  interface SideOutput {
    @Advice.OnMethodEnter
    static void enter(@Advice.This Object window) {
      KeyedOperators.windowKeptLateRecord(window);
    }
  }
}
