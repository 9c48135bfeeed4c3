package dev.watermarkpolicy.agent.hook;

import static net.bytebuddy.matcher.ElementMatchers.named;

import dev.watermarkpolicy.agent.kafka.FetchLog;
import dev.watermarkpolicy.agent.kafka.Heartbeats;
import dev.watermarkpolicy.agent.kafka.Subscription;
import dev.watermarkpolicy.agent.settings.LiveSettings;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.description.type.TypeDefinition;
import net.bytebuddy.implementation.bytecode.StackManipulation;
import net.bytebuddy.implementation.bytecode.constant.TextConstant;
import net.bytebuddy.implementation.bytecode.member.MethodInvocation;
import net.bytebuddy.implementation.bytecode.member.MethodVariableAccess;
import org.jspecify.annotations.Nullable;

/** Code that is copied into the Kafka connector. */
final class KafkaAdvice {
  private KafkaAdvice() {}

  /** Each read of a parameter so marked looks the heartbeat header up in the record. */
  @Retention(RetentionPolicy.RUNTIME)
  @interface HeartbeatHeader {}

  /**
   * Links the look-up to whatever the job calls Kafka's classes, so that it needs no reflection.
   */
  static Advice emit(MethodDescription emitRecord) {
    MethodDescription headers = method(emitRecord.getParameters().get(0).getType(), "headers");
    StackManipulation lookUp =
        new StackManipulation.Compound(
            MethodVariableAccess.load(emitRecord.getParameters().get(0)),
            MethodInvocation.invoke(headers),
            new TextConstant(Heartbeats.HEADER),
            MethodInvocation.invoke(method(headers.getReturnType(), "lastHeader")));
    return Advice.withCustomMapping()
        .bind(HeartbeatHeader.class, lookUp, Object.class)
        .to(Emit.class);
  }

  private static MethodDescription method(TypeDefinition type, String name) {
    return type.asErasure().getDeclaredMethods().filter(named(name)).getOnly();
  }

  interface Emit {
    @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class)
    static boolean enter(
        @Advice.This Object emitter,
        @Advice.Argument(0) Object record,
        @Advice.Argument(1) Object output,
        @Advice.Argument(2) Object splitState,
        @HeartbeatHeader @Nullable Object header) {
      if (!LiveSettings.filtersHeartbeats() || header == null) {
        return false;
      }
      Heartbeats.consume(emitter, record, header, output, splitState);
      return true;
    }
  }

  interface CreateReader {
    @Advice.OnMethodExit
    static void exit(
        @Advice.FieldValue("subscriber") Object subscriber, @Advice.Return Object reader) {
      Subscription.readerCreated(reader, subscriber);
    }
  }

  interface Fetch {
    @Advice.OnMethodExit
    static void exit(
        @Advice.This Object splitReader,
        @Advice.FieldValue("consumer") Object consumer,
        @Advice.Return Object batch) {
      FetchLog.update(splitReader, consumer, batch);
    }
  }

  interface SplitsChange {
    @Advice.OnMethodExit
    static void exit(
        @Advice.This Object splitReader, @Advice.FieldValue("consumer") Object consumer) {
      FetchLog.update(splitReader, consumer, null);
    }
  }
}
