package dev.watermarkpolicy.agent.hook;

import static net.bytebuddy.implementation.bytecode.assign.Assigner.Typing.DYNAMIC;

import dev.watermarkpolicy.agent.downstream.Channels;
import dev.watermarkpolicy.agent.downstream.EndOfInput;
import dev.watermarkpolicy.agent.downstream.Inputs;
import net.bytebuddy.asm.Advice;

/** Code that is copied to where Flink merges watermarks and passes them on. */
@SuppressWarnings("UnusedVariable") // Assigning to a parameter is how advice changes a value.
final class DownstreamAdvice {
  private DownstreamAdvice() {}

  interface ChannelStatus {
    @Advice.OnMethodExit
    static void exit(
        @Advice.This Object valve,
        @Advice.Argument(0) Object status,
        @Advice.Argument(1) int channel,
        @Advice.Argument(2) Object output,
        @Advice.FieldValue("lastOutputWatermark") long merged)
        throws Exception {
      Channels.statusReceived(valve, status, channel, output, merged);
    }
  }

  interface ChannelMerge {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.This Object valve,
        @Advice.Argument(value = 0, readOnly = false, typing = DYNAMIC) Object output,
        @Advice.FieldValue("lastOutputWatermark") long merged) {
      output = Channels.guard(valve, output, merged);
    }
  }

  interface InputWatermark {
    @Advice.OnMethodEnter
    static long enter(@Advice.This Object inputs) {
      return Inputs.merged(inputs);
    }

    @Advice.OnMethodExit
    static void exit(
        @Advice.This Object inputs,
        @Advice.Enter long before,
        @Advice.Return(readOnly = false) boolean advanced) {
      advanced = advanced && Inputs.advanced(inputs, before, false);
    }
  }

  interface InputStatus {
    @Advice.OnMethodEnter
    static long enter(@Advice.This Object inputs) {
      return Inputs.merged(inputs);
    }

    @Advice.OnMethodExit
    static void exit(
        @Advice.This Object inputs,
        @Advice.Enter long before,
        @Advice.Return(readOnly = false) boolean advanced) {
      advanced = advanced && Inputs.advanced(inputs, before, true);
    }
  }

  interface Output {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.This Object output,
        @Advice.Argument(0) Object watermark,
        @Advice.FieldValue("announcedStatus") Object status) {
      EndOfInput.beforeWatermark(output, watermark, status);
    }
  }
}
