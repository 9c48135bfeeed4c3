package dev.watermarkpolicy.agent.hook;

import dev.watermarkpolicy.agent.flink.Assigners;
import dev.watermarkpolicy.agent.flink.SqlAssigner;
import dev.watermarkpolicy.agent.sql.GeneratedCode;
import net.bytebuddy.asm.Advice;

/** Code that is copied into Flink's watermark assigners, and into SQL's code loading. */
final class AssignerAdvice {
  private AssignerAdvice() {}

  interface Open {
    @Advice.OnMethodExit
    static void exit(@Advice.This Object operator) {
      Assigners.opened(operator);
    }
  }

  interface OpenSql {
    @Advice.OnMethodExit
    static void exit(@Advice.This Object operator) {
      SqlAssigner.opened(operator);
    }
  }

  interface SqlRecord {
    @Advice.OnMethodExit
    static void exit(@Advice.FieldValue("watermarkGenerator") Object generator) {
      SqlAssigner.recordForwarded(generator);
    }
  }

  interface SqlTimer {
    @Advice.OnMethodEnter
    static void enter(@Advice.FieldValue("watermarkGenerator") Object generator) {
      SqlAssigner.timerFiring(generator);
    }
  }

  interface SqlCode {
    @Advice.OnMethodExit
    static void exit(@Advice.This Object generatedClass, @Advice.Return Object instance) {
      GeneratedCode.instantiated(generatedClass, instance);
    }
  }
}
