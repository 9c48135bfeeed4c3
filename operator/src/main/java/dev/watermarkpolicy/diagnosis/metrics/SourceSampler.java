package dev.watermarkpolicy.diagnosis.metrics;

import static dev.watermarkpolicy.diagnosis.model.Sample.NO_WATERMARK;
import static dev.watermarkpolicy.diagnosis.model.Sample.UNKNOWN;

import dev.watermarkpolicy.diagnosis.inference.SqlPlan;
import dev.watermarkpolicy.diagnosis.model.DownstreamVertex;
import dev.watermarkpolicy.diagnosis.model.Histogram;
import dev.watermarkpolicy.diagnosis.model.JobPlan;
import dev.watermarkpolicy.diagnosis.model.Partition;
import dev.watermarkpolicy.diagnosis.model.Sample;
import dev.watermarkpolicy.diagnosis.model.SourceVertex;
import dev.watermarkpolicy.diagnosis.model.Subtask;
import dev.watermarkpolicy.diagnosis.model.Traffic;
import dev.watermarkpolicy.diagnosis.model.WatermarkOrigin;
import dev.watermarkpolicy.flink.JobView;
import dev.watermarkpolicy.flink.ReportJson;
import dev.watermarkpolicy.flink.SourceReport;
import dev.watermarkpolicy.protocol.ReportField;
import dev.watermarkpolicy.protocol.SourceName;
import dev.watermarkpolicy.protocol.UnreadSign;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Builds the model of a source or an assigner, from the agent's gauges if it has them and otherwise
 * from Flink's own metrics.
 */
final class SourceSampler {

  private final JobView.Vertex vertex;
  private final List<SubtaskMetrics> subtasks;
  private final List<List<ReportJson>> gauges;
  private final List<ReportJson> traffic;

  /** Whether it is a legacy SourceFunction, which lacks Flink's standard source metrics. */
  private final boolean legacy;

  SourceSampler(VertexReader.Reading read) {
    vertex = read.view();
    subtasks = read.subtasks();
    legacy = vertex.isSource() && !subtasks.get(0).has(FlinkMetric.SOURCE_IDLE_TIME);
    gauges = subtasks.stream().map(metrics -> metrics.traffic().toList()).toList();
    traffic = gauges.stream().map(SourceSampler::firstKnown).toList();
  }

  private static ReportJson firstKnown(List<ReportJson> gauges) {
    return gauges.stream()
        .filter(ReportJson::hasKnownFormat)
        .findFirst()
        .orElse(ReportJson.MISSING);
  }

  /**
   * When each subtask's metrics were read, where that can be derived. Flink's reply has no
   * timestamp.
   */
  Stream<Long> times() {
    return IntStream.range(0, subtasks.size())
        .boxed()
        .flatMap(i -> Stream.ofNullable(time(subtasks.get(i), traffic.get(i))));
  }

  SourceVertex source(JobPlan plan) {
    List<Subtask> all = new ArrayList<>();
    List<List<Partition>> partitions = PartitionSampler.of(subtasks, traffic);
    boolean partitioned = partitions.stream().anyMatch(list -> !list.isEmpty());
    for (int i = 0; i < subtasks.size(); i++) {
      all.add(subtask(subtasks.get(i), traffic.get(i), partitions.get(i), partitioned));
    }
    SourceReport report =
        vertex.reports().stream()
            .filter(SourceReport::makesWatermarks)
            .max(
                Comparator.comparing(SourceReport::isAssigner).thenComparing(SourceReport.BY_BOUND))
            .orElse(null);
    String name =
        report != null ? report.source() : SourceName.of(vertex.name().split(" -> ", -1)[0]);
    return new SourceVertex(
        vertex.id(),
        name.isEmpty() ? "(unnamed)" : name,
        List.copyOf(all),
        report,
        report == null ? null : report.timing(),
        origin(report, all),
        alerts(),
        copies(),
        SqlPlan.watermarkInterval(plan, vertex.id()),
        subtasks.get(0).alignmentLimit(),
        AppliedReport.settings(subtasks.get(0).report()));
  }

  private SourceVertex.Alerts alerts() {
    Map<String, String> faults = new HashMap<>();
    vertex.reports().forEach(report -> report.lateTopicFaults().forEach(faults::putIfAbsent));
    Duration skew =
        vertex.reports().stream()
            .flatMap(report -> Stream.ofNullable(report.skewNeeded()))
            .max(Comparator.naturalOrder())
            .orElse(null);
    Map<Integer, UnreadSign> unread = new HashMap<>();
    for (int i = 0; i < subtasks.size(); i++) {
      int subtask = subtasks.get(i).subtask();
      gauges
          .get(i)
          .forEach(
              json ->
                  UnreadSign.named(json.text(ReportField.UNREAD))
                      .ifPresent(sign -> unread.put(subtask, sign)));
    }
    return new SourceVertex.Alerts(
        fromAll(SourceReport::lagUnknown),
        fromAll(SourceReport::stopped),
        fromAll(SourceReport::deletedTopics),
        skew,
        faults,
        unread,
        gauges.stream()
            .flatMap(List::stream)
            .anyMatch(json -> json.has(ReportField.MIXES_PARTITIONS)));
  }

  /**
   * Sums all of the vertex's gauges, because a source may copy late records for an assigner in the
   * next vertex.
   */
  private Traffic.@Nullable Copies copies() {
    List<ReportJson> counts =
        gauges.stream().flatMap(List::stream).filter(json -> json.has(ReportField.KEPT)).toList();
    return counts.isEmpty()
        ? null
        : new Traffic.Copies(sum(counts, ReportField.KEPT), sum(counts, ReportField.NOT_KEPT));
  }

  private WatermarkOrigin origin(@Nullable SourceReport report, List<Subtask> all) {
    if (report != null) {
      // In SQL, the agent learns the bound from the first record.
      boolean known =
          report.outOfOrderness() != null
              || report.processingTime()
              || all.stream().allMatch(s -> s.records() == 0);
      return known
          ? WatermarkOrigin.STRATEGY
          : report.written().kind().isSql()
              ? WatermarkOrigin.UNREADABLE_SQL
              : WatermarkOrigin.CUSTOM_GENERATOR;
    }
    if (legacy && !OperatorNames.hasNamedAssigner(subtasks.get(0).values().keySet())) {
      return WatermarkOrigin.LEGACY_SOURCE;
    }
    if (vertex.reports().isEmpty()) {
      return WatermarkOrigin.UNKNOWN;
    }
    return all.stream().anyMatch(s -> s.watermark() != NO_WATERMARK)
        ? WatermarkOrigin.CONNECTOR
        : WatermarkOrigin.NONE;
  }

  private List<String> fromAll(Function<SourceReport, List<String>> names) {
    return vertex.reports().stream().map(names).flatMap(List::stream).distinct().sorted().toList();
  }

  Optional<Traffic> traffic() {
    if (traffic.stream().anyMatch(ReportJson.MISSING::equals)) {
      return Optional.empty();
    }
    SortedMap<Long, Long> gaps = buckets(traffic, ReportField.GAPS);
    Histogram disorder =
        new Histogram(buckets(traffic, ReportField.DISORDER), sum(traffic, ReportField.RECORDS));
    List<Histogram> worst =
        ofEach(ReportField.WORST_DISORDER)
            .map(counts -> new Histogram(counts, ReportField.PARTS))
            .toList();
    return Optional.of(
        new Traffic(
            vertex.id(),
            disorder,
            worst.isEmpty() ? disorder : Histogram.worstOf(worst),
            new Histogram(gaps, gaps.values().stream().mapToLong(Long::longValue).sum()),
            traffic.stream()
                .flatMap(json -> json.objects(ReportField.PAUSES))
                .map(SourceSampler::pause)
                .toList(),
            traffic.stream()
                .mapToLong(json -> json.get(ReportField.BATCH).asLong())
                .max()
                .orElse(0),
            ofEach(ReportField.BEHIND_LOWEST).toList(),
            recent()));
  }

  private DownstreamVertex.@Nullable Counter recent() {
    List<ReportJson> counts =
        traffic.stream().map(json -> new ReportJson(json.get(ReportField.RECENT))).toList();
    return traffic.stream().allMatch(json -> json.has(ReportField.RECENT))
        ? new DownstreamVertex.Counter(
            sum(counts, ReportField.RECORDS), sum(counts, ReportField.LATE))
        : null;
  }

  /** Each subtask's bucket counts, or none unless every subtask has them. */
  private Stream<SortedMap<Long, Long>> ofEach(ReportField histogram) {
    return traffic.stream().allMatch(json -> json.has(histogram))
        ? traffic.stream().map(json -> buckets(List.of(json), histogram))
        : Stream.empty();
  }

  private static Traffic.Pause pause(ReportJson json) {
    return new Traffic.Pause(
        json.get(ReportField.SILENT).asLong(),
        json.get(ReportField.RECORDS).asLong(),
        json.get(ReportField.DELAY).asLong());
  }

  private static long sum(List<ReportJson> traffic, ReportField count) {
    return traffic.stream().mapToLong(json -> json.get(count).asLong()).sum();
  }

  private static @Nullable Long time(SubtaskMetrics metrics, ReportJson agent) {
    if (agent.has(ReportField.AT)) {
      return agent.get(ReportField.AT).asLong();
    }
    // Flink measures watermarkLag up to the moment at which the reader ran dry.
    for (Map.Entry<String, String> metric : metrics.values().entrySet()) {
      if (FlinkMetric.WATERMARK_LAG.matches(metric.getKey())) {
        long watermark = metrics.outputWatermarkBeside(metric.getKey());
        long lag = SubtaskMetrics.number(metric.getValue(), NO_WATERMARK);
        boolean known =
            watermark > NO_WATERMARK / 2 && watermark < Long.MAX_VALUE && lag != NO_WATERMARK;
        return known ? watermark + lag + metrics.sum(FlinkMetric.SOURCE_IDLE_TIME) : null;
      }
    }
    return null;
  }

  private Subtask subtask(
      SubtaskMetrics metrics, ReportJson agent, List<Partition> partitions, boolean partitioned) {
    long records =
        metrics.highest(vertex.isSource() ? FlinkMetric.RECORDS_OUT : FlinkMetric.RECORDS_IN, 0);
    long sourceIdleTime = metrics.highest(FlinkMetric.SOURCE_IDLE_TIME, UNKNOWN);
    // The agent counts heartbeats as activity, which Flink does not.
    long silent =
        agent
            .objects(ReportField.SPLITS)
            .mapToLong(split -> split.get(ReportField.SILENT).asLong())
            .min()
            .orElse(sourceIdleTime);
    // A subtask that holds its watermark back for another input is not what the job waits for.
    long unheld = agent.get(ReportField.UNHELD).asLong(NO_WATERMARK);
    return new Subtask(
        metrics.subtask(),
        Math.max(unheld, Sample.watermarkOrNone(metrics.generatedWatermark())),
        Math.max(unheld, metrics.lowestOutputWatermark().orElse(NO_WATERMARK)),
        records,
        agent.get(ReportField.LATE).asLong(UNKNOWN),
        silent,
        sourceIdleTime,
        metrics.highest(FlinkMetric.EMIT_EVENT_TIME_LAG, UNKNOWN),
        legacy ? metrics.consumerLag() : metrics.sum(FlinkMetric.PENDING_RECORDS),
        // A legacy source waits in a thread of its own, which Flink does not time.
        legacy ? UNKNOWN : metrics.highest(FlinkMetric.IDLE_TIME, UNKNOWN),
        agent.get(ReportField.IDLE).asBoolean(),
        partitioned && partitions.isEmpty() && records == 0,
        partitions);
  }

  private static SortedMap<Long, Long> buckets(List<ReportJson> traffic, ReportField histogram) {
    SortedMap<Long, Long> counts = new TreeMap<>();
    for (ReportJson json : traffic) {
      json.get(histogram)
          .forEachEntry(
              (edge, count) ->
                  counts.merge(SubtaskMetrics.number(edge, 0), count.asLong(), Long::sum));
    }
    return counts;
  }
}
