package dev.watermarkpolicy.scenario;

import java.time.Duration;
import java.util.regex.Pattern;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.connector.file.src.FileSource;
import org.apache.flink.connector.file.src.reader.TextLineInputFormat;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.KafkaSourceBuilder;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.core.fs.Path;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** The DataStream forms of the job. A record is just its event time. */
final class StreamCounts {
  private StreamCounts() {}

  static DataStream<Tuple2<Long, Long>> of(StreamExecutionEnvironment env, Arguments arguments) {
    DataStream<Long> times = read(env, arguments);
    if (arguments.has("slow-while")) {
      times =
          times.map(
              new SlowWhileFileExists(
                  arguments.text("slow-while"), arguments.duration("slow-while-work")),
              Types.LONG);
    }
    if (arguments.has("throws-in-own-thread")) {
      times = times.map(new ThrowsInOwnThread(arguments.text("throws-in-own-thread")), Types.LONG);
    }
    if (arguments.has("drops-heartbeats")) {
      times = times.filter(time -> time >= 0);
    }
    if (arguments.has("joined-topic")) {
      KafkaSource<Long> rates = kafka(arguments, "joined-topic");
      times =
          Join.of(
              times, env.fromSource(rates, Strategies.<Long>of(arguments, time -> time), "rates"));
    }
    if (arguments.has("self-join")) {
      times = LatestVersionJoin.withItself(times);
    }
    if (arguments.has("rules-topic")) {
      DataStream<Long> rules =
          env.fromSource(
                  kafka(arguments, "rules-topic"),
                  BroadcastRules.strategy(arguments.text("rules-watermarks")),
                  arguments.text("second-name"))
              .setParallelism(1);
      times = BroadcastRules.connect(times, rules);
    }
    if (arguments.has("finishes-at")) {
      times = FinishedInputs.connectUntil(times, arguments.text("finishes-at"));
    }
    if (arguments.has("keyed-function")) {
      times = KeyedWithoutTimers.after(times);
    }
    if (arguments.has("held-in-windows")) {
      times = Windows.hold(times, arguments.duration("window"));
    }
    if (arguments.has("second-topic")) {
      times = times.union(second(env, arguments));
    }
    String finished = arguments.text("finished", "");
    if (finished.equals("UNION")) {
      times = FinishedInputs.union(times);
    } else if (finished.equals("CONNECT")) {
      times = FinishedInputs.connect(times);
    }
    if (arguments.has("chained-work")) {
      times = slow(times, arguments, "chained-work");
    }
    if (arguments.has("downstream-work")) {
      times = slow(times.rebalance(), arguments, "downstream-work");
    }
    for (int i = Integer.parseInt(arguments.text("shuffles", "0")); i > 0; i--) {
      times = times.rebalance().map(time -> time, Types.LONG);
    }
    Duration size = arguments.duration("window");
    return arguments.has("processing-time")
        ? Windows.countByProcessingTime(times, size)
        : Windows.countByEventTime(times, size);
  }

  private static DataStream<Long> second(StreamExecutionEnvironment env, Arguments arguments) {
    OffsetsInitializer offsets =
        arguments.has("gate")
            ? new GatedOffsets(arguments.text("gate"))
            : OffsetsInitializer.earliest();
    SingleOutputStreamOperator<Long> source =
        env.fromSource(
            kafka(arguments, arguments.text("second-topic"), offsets),
            Strategies.<Long>of(arguments, time -> time),
            arguments.text("second-name"));
    return arguments.has("second-slot-sharing-group")
        ? source.slotSharingGroup(arguments.text("second-slot-sharing-group"))
        : source;
  }

  private static DataStream<Long> lookUp(DataStream<Long> times, Arguments arguments) {
    return arguments.has("slow-look-up")
        ? SlowLookUp.after(times, arguments.duration("slow-look-up"))
        : times;
  }

  private static DataStream<Long> assign(
      DataStream<Long> times, WatermarkStrategy<Long> strategy, Arguments arguments) {
    if (arguments.has("shuffled-assigner")) {
      return times
          .rebalance()
          .map(time -> time, Types.LONG)
          .assignTimestampsAndWatermarks(strategy);
    }
    SingleOutputStreamOperator<Long> assigned = times.assignTimestampsAndWatermarks(strategy);
    return arguments.has("unchained-assigner")
        ? assigned.name(arguments.text("name")).startNewChain()
        : assigned;
  }

  private static DataStream<Long> read(StreamExecutionEnvironment env, Arguments arguments) {
    String name = arguments.text("name");
    WatermarkStrategy<Long> strategy = Strategies.of(arguments, Math::abs);
    switch (arguments.text("api")) {
      case "SOURCE":
        return lookUp(env.fromSource(source(arguments), strategy, name, Types.LONG), arguments);
      case "ASSIGNER":
        DataStream<Long> plain =
            env.fromSource(kafka(arguments, "topic"), WatermarkStrategy.noWatermarks(), name);
        return arguments.has("python")
            ? PythonBundles.around(plain, strategy)
            : assign(lookUp(plain, arguments), strategy, arguments);
      case "LEGACY":
        String topic = arguments.text("topic");
        return arguments.has("legacy-assigner")
            ? assign(
                LegacyConsumer.read(env, topic, name, arguments.kafka(), null), strategy, arguments)
            : LegacyConsumer.read(env, topic, name, arguments.kafka(), strategy);
      case "FILES":
        FileSource<String> files = files(arguments.text("directory"));
        return env.fromSource(files, Strategies.of(arguments, EventTimes::ofLine), name)
            .map(EventTimes::ofLine, Types.LONG);
      default:
        throw new IllegalArgumentException("api: " + arguments.text("api"));
    }
  }

  private static Source<Long, ?, ?> source(Arguments arguments) {
    if (arguments.has("turns-from")) {
      return turns(arguments);
    }
    if (arguments.has("dynamic")) {
      return CompositeSources.dynamic(arguments);
    }
    KafkaSource<Long> kafka = kafka(arguments, "topic");
    return arguments.has("history") ? CompositeSources.hybrid(arguments, kafka) : kafka;
  }

  private static KafkaSource<Long> kafka(Arguments arguments, String topicKey) {
    return kafka(arguments, arguments.text(topicKey), OffsetsInitializer.earliest());
  }

  private static KafkaSource<Long> kafka(
      Arguments arguments, String topic, OffsetsInitializer offsets) {
    KafkaSourceBuilder<Long> builder = KafkaSource.builder();
    if (arguments.text("finished", "").equals("SPARE_SUBTASKS")) {
      builder.setBounded(new FinishedInputs.OutOfReach());
    }
    if (topic.contains("|")) {
      builder.setTopicPattern(Pattern.compile(topic));
    } else {
      builder.setTopics(topic.split(";", -1));
    }
    return builder
        .setProperties(arguments.kafka())
        .setStartingOffsets(offsets)
        .setValueOnlyDeserializer(new EventTimes())
        .build();
  }

  private static TurnTakingSource turns(Arguments arguments) {
    return new TurnTakingSource(
        Long.parseLong(arguments.text("turns-from")), Long.parseLong(arguments.text("turns-to")));
  }

  static FileSource<String> files(String directory) {
    return FileSource.forRecordStreamFormat(new TextLineInputFormat(), new Path(directory))
        .monitorContinuously(Duration.ofMillis(200))
        .build();
  }

  private static DataStream<Long> slow(DataStream<Long> times, Arguments arguments, String key) {
    return times.map(
        new SlowMap(arguments.duration(key), arguments.has("fast-once-restored")), Types.LONG);
  }
}
