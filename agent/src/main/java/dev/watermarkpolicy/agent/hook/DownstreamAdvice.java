package dev.watermarkpolicy.agent.hook;

import static dev.watermarkpolicy.agent.access.MergeAccess.ADDED_FIELD;
import static net.bytebuddy.implementation.bytecode.assign.Assigner.Typing.DYNAMIC;

import dev.watermarkpolicy.agent.downstream.Channels;
import dev.watermarkpolicy.agent.downstream.EndOfInput;
import dev.watermarkpolicy.agent.downstream.Inputs;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/** Code that is copied to where Flink merges watermarks and passes them on. */
@SuppressWarnings("UnusedVariable") // Assigning to a parameter is how advice changes a value.
final class DownstreamAdvice {
  private DownstreamAdvice() {}

  interface ChannelWatermark {
    @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class)
    static boolean enter(
        @Advice.This Object valve,
        @Advice.FieldValue(value = ADDED_FIELD, readOnly = false) @Nullable Object state,
        @Advice.Argument(0) Object watermark,
        @Advice.Argument(1) int channel,
        @Advice.Argument(2) Object output) {
      if (state == null) {
        state = Channels.create(valve);
      }
      return Channels.takes(state, watermark, channel, output);
    }
  }

  interface ChannelStatus {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.This Object valve,
        @Advice.FieldValue(value = ADDED_FIELD, readOnly = false) @Nullable Object state,
        @Advice.Argument(0) Object status,
        @Advice.Argument(1) int channel) {
      if (state == null) {
        state = Channels.create(valve);
      }
      Channels.statusReceived(state, status, channel);
    }
  }

  interface ChannelMerge {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.FieldValue(ADDED_FIELD) Object state,
        @Advice.Argument(value = 0, readOnly = false, typing = DYNAMIC) Object output,
        @Advice.FieldValue("lastOutputWatermark") long merged) {
      output = Channels.guard(state, output, merged);
    }
  }

  interface InputWatermark {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.This Object inputs,
        @Advice.FieldValue(value = ADDED_FIELD, readOnly = false) @Nullable Object state,
        @Advice.Argument(0) int index,
        @Advice.Argument(1) long watermark) {
      if (state == null) {
        state = Inputs.create(inputs);
      }
      Inputs.watermarkReceived(state, index, watermark);
    }
  }

  interface InputStatus {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.This Object inputs,
        @Advice.FieldValue(value = ADDED_FIELD, readOnly = false) @Nullable Object state,
        @Advice.Argument(0) int index,
        @Advice.Argument(1) boolean idle) {
      if (state == null) {
        state = Inputs.create(inputs);
      }
      Inputs.statusReceived(state, index, idle);
    }
  }

  interface InputMerge {
    @Advice.OnMethodEnter
    static long enter(@Advice.This Object inputs) {
      return Inputs.merged(inputs);
    }

    @Advice.OnMethodExit
    static void exit(
        @Advice.This Object inputs,
        @Advice.FieldValue(ADDED_FIELD) Object state,
        @Advice.Enter long before,
        @Advice.Return(readOnly = false) boolean advanced) {
      advanced = advanced && Inputs.advanced(state, inputs, before);
    }
  }

  interface OperatorWatermark {
    @Advice.OnMethodExit
    static void exit(
        @Advice.FieldValue("combinedWatermark") Object inputs,
        @Advice.FieldValue("output") Object output) {
      Inputs.afterWatermark(inputs, output);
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
