package dev.watermarkpolicy.agent.hook;

import static net.bytebuddy.matcher.ElementMatchers.nameEndsWith;
import static net.bytebuddy.matcher.ElementMatchers.nameStartsWith;
import static net.bytebuddy.matcher.ElementMatchers.named;
import static net.bytebuddy.matcher.ElementMatchers.takesArgument;
import static net.bytebuddy.matcher.ElementMatchers.takesArguments;

import dev.watermarkpolicy.agent.access.KafkaNames;
import dev.watermarkpolicy.agent.access.MergeAccess;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/** Every class that the agent changes, and how. */
enum Hooks {
  SOURCE("org.apache.flink.streaming.api.operators.SourceOperator"),
  SPLITS(
      "org.apache.flink.streaming.api.operators.source."
          + "ProgressiveTimestampsAndWatermarks$SplitLocalOutputs"),
  LEGACY_SOURCE("org.apache.flink.streaming.api.operators.StreamSource"),
  ASSIGNER("org.apache.flink.streaming.runtime.operators.TimestampsAndWatermarksOperator"),
  SQL_ASSIGNER("org.apache.flink.table.runtime.operators.wmassigners.WatermarkAssignerOperator"),
  SQL_CODE("org.apache.flink.table.runtime.generated.GeneratedClass"),
  CHANNELS("org.apache.flink.streaming.runtime.watermarkstatus.StatusWatermarkValve"),
  INPUTS("org.apache.flink.api.common.eventtime.IndexedCombinedWatermarkStatus"),
  TWO_INPUTS("org.apache.flink.streaming.api.operators.AbstractStreamOperator"),
  MANY_INPUTS("org.apache.flink.streaming.api.operators.AbstractStreamOperatorV2"),
  CHAINED_OUTPUT("org.apache.flink.streaming.runtime.tasks.ChainingOutput"),
  NETWORK_OUTPUT("org.apache.flink.streaming.runtime.io.RecordWriterOutput"),
  RECORD_INPUTS("org.apache.flink.streaming.runtime.io.RecordProcessorUtils"),
  TIMERS("org.apache.flink.streaming.api.operators.InternalTimerServiceImpl"),
  WINDOW("org.apache.flink.streaming.runtime.operators.windowing.WindowOperator"),
  KAFKA_SOURCE(KafkaNames.SOURCE),
  KAFKA_FETCH(KafkaNames.SPLIT_READER),
  KAFKA_EMIT(KafkaNames.EMITTER);

  private static final Hooks[] ALL = values();

  /** The whole name or, for a class that jobs bundle and may shade, its end. */
  private final String internalName;

  Hooks(String name) {
    internalName = name.replace('.', '/');
  }

  /** This runs for every class that the JVM loads. */
  static @Nullable Hooks of(String internalName) {
    for (Hooks hook : ALL) {
      if (hook.isInJobJar()
          ? internalName.endsWith(hook.internalName)
          : internalName.equals(hook.internalName)) {
        return hook;
      }
    }
    return null;
  }

  boolean isInJobJar() {
    return internalName.charAt(0) == '/';
  }

  boolean addsField() {
    return this == CHANNELS || this == INPUTS || this == TIMERS;
  }

  Hook weave(Hook type) {
    switch (this) {
      case SOURCE:
        return type.on("open", SourceAdvice.Open.class)
            .on("initializeMainOutput", SourceAdvice.MainOutput.class);
      case SPLITS:
        return type.on("createOutputForSplit", SourceAdvice.CreateSplit.class)
            .on("releaseOutputForSplit", SourceAdvice.ReleaseSplit.class);
      case LEGACY_SOURCE:
        return type.on(
            named("run").and(takesArguments(3)), Advice.to(SourceAdvice.RunLegacy.class));
      case ASSIGNER:
        return type.on("open", AssignerAdvice.Open.class);
      case SQL_ASSIGNER:
        return type.on("open", AssignerAdvice.OpenSql.class)
            .on("processElement", AssignerAdvice.SqlRecord.class)
            .on("onProcessingTime", AssignerAdvice.SqlTimer.class);
      case SQL_CODE:
        return type.on("newInstance", AssignerAdvice.SqlCode.class);
      case CHANNELS:
        return type.withField(MergeAccess.ADDED_FIELD)
            .on("inputWatermark", DownstreamAdvice.ChannelWatermark.class)
            .on("inputWatermarkStatus", DownstreamAdvice.ChannelStatus.class)
            .on(nameStartsWith("findAndOutput"), Advice.to(DownstreamAdvice.ChannelMerge.class));
      case INPUTS:
        return type.withField(MergeAccess.ADDED_FIELD)
            .on(nameStartsWith("update"), Advice.to(DownstreamAdvice.InputMerge.class))
            .on("updateWatermark", DownstreamAdvice.InputWatermark.class)
            .on("updateStatus", DownstreamAdvice.InputStatus.class);
      case TWO_INPUTS:
        return type.on(
            named("processWatermark").and(takesArguments(2)),
            Advice.to(DownstreamAdvice.OperatorWatermark.class));
      case MANY_INPUTS:
        return type.on("reportWatermark", DownstreamAdvice.OperatorWatermark.class);
      case CHAINED_OUTPUT:
      case NETWORK_OUTPUT:
        return type.on(
            named("emitWatermark").and(takesArgument(0, nameEndsWith(".Watermark"))),
            Advice.to(DownstreamAdvice.Output.class));
      case RECORD_INPUTS:
        return type.on(nameStartsWith("getRecordProcessor"), Advice.to(KeyedAdvice.Connect.class));
      case TIMERS:
        return type.withField(MergeAccess.ADDED_FIELD)
            .on("registerEventTimeTimer", KeyedAdvice.EventTimeTimer.class);
      case WINDOW:
        return type.on("sideOutput", KeyedAdvice.SideOutput.class);
      case KAFKA_SOURCE:
        return type.on("createReader", KafkaAdvice.CreateReader.class);
      case KAFKA_FETCH:
        return type.on("fetch", KafkaAdvice.Fetch.class)
            .on("handleSplitsChanges", KafkaAdvice.SplitsChange.class);
      case KAFKA_EMIT:
        return type.on(
            named("emitRecord"), KafkaAdvice.emit(type.methods(named("emitRecord")).getOnly()));
    }
    throw new AssertionError(this);
  }
}
