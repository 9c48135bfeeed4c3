package dev.watermarkpolicy.observe;

import com.fasterxml.jackson.databind.JsonNode;
import dev.watermarkpolicy.job.JobView;
import dev.watermarkpolicy.report.Text;
import dev.watermarkpolicy.sample.DownstreamVertex;
import dev.watermarkpolicy.sample.DownstreamVertex.Use;
import dev.watermarkpolicy.sample.Sample;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Makes a job's sample from its details and the metrics of its vertices. */
final class Sampler {

  /** Figures older than this are left from an earlier fetch, as after a pause in the asking. */
  static final long STALE = Sample.REFRESH + 15_000;

  private static final Pattern SQL = Pattern.compile("\\[\\d+]");
  private static final Pattern SQL_WATERMARK = Pattern.compile("watermark=\\[");
  private static final Pattern TIME_COLUMN = Pattern.compile("time_col=\\[([^\\]]+)]");
  private static final Pattern NO_EVENT_TIME =
      Pattern.compile("ProcessingTime|GlobalWindows|isRowTime=false|proctime=\\[?true");
  private static final Pattern UNCOUNTED =
      Pattern.compile("Interval ?Join|TemporalJoin|TemporalSort");

  private Sampler() {}

  /** Nothing unless every subtask shows figures, and they are recent. */
  static Optional<Sample> of(JobView job, JsonNode details, List<VertexReader.Read> vertices) {
    if (vertices.isEmpty() || !vertices.stream().allMatch(Sampler::isComplete)) {
      return Optional.empty();
    }
    Map<String, String> descriptions = new HashMap<>();
    details
        .at("/plan/nodes")
        .forEach(
            node -> descriptions.put(node.path("id").asText(), node.path("description").asText()));
    List<SourceSampler> sources =
        vertices.stream()
            .filter(
                v ->
                    v.view().isSource()
                        || MetricNames.hasAssigner(v.subtasks().get(0).values().keySet()))
            .map(SourceSampler::new)
            .toList();
    long now = details.path("now").asLong();
    long started =
        details
            .path("vertices")
            .valueStream()
            .mapToLong(v -> v.path("start-time").asLong())
            .max()
            .orElse(0);
    Optional<Long> taken =
        sources.stream().flatMap(SourceSampler::times).min(Comparator.naturalOrder());
    if (taken.filter(time -> time < started || now - time > STALE).isPresent()) {
      return Optional.empty();
    }
    return Optional.of(
        new Sample(
            job.id(),
            job.name(),
            taken.orElse(now - Sample.REFRESH),
            taken.isPresent(),
            started,
            sources.stream().map(SourceSampler::source).toList(),
            vertices.stream()
                .filter(v -> !v.view().isSource())
                .map(v -> stage(v, descriptions))
                .toList(),
            sources.stream().flatMap(source -> source.traffic().stream()).toList()));
  }

  private static boolean isComplete(VertexReader.Read vertex) {
    String needed = vertex.view().isSource() ? "" : MetricNames.INPUT_WATERMARK;
    return vertex.view().measured()
        && vertex.subtasks().stream()
            .allMatch(metrics -> metrics.texts(needed).findAny().isPresent());
  }

  private static DownstreamVertex stage(
      VertexReader.Read vertex, Map<String, String> descriptions) {
    Map<Integer, DownstreamVertex.Counter> counters = new HashMap<>();
    long watermark = Long.MAX_VALUE;
    for (Metrics metrics : vertex.subtasks()) {
      watermark =
          Math.min(watermark, metrics.highest(MetricNames.INPUT_WATERMARK, Sample.NO_WATERMARK));
      if (metrics.texts(MetricNames.LATE).findAny().isPresent()) {
        counters.put(
            metrics.subtask(),
            new DownstreamVertex.Counter(
                metrics.sum(MetricNames.RECORDS_IN), metrics.sum(MetricNames.LATE)));
      }
    }
    JobView.Vertex view = vertex.view();
    String text = view.name() + descriptions.getOrDefault(view.id(), "");
    return new DownstreamVertex(
        view.id(),
        Text.clip(view.name().split(" -> |\\(", -1)[0], 80),
        view.inputs(),
        use(text, !counters.isEmpty(), descriptions.values()),
        watermark,
        Map.copyOf(counters));
  }

  /** Flink does not say which operators wait for watermarks, so their descriptions have to. */
  static Use use(String vertex, boolean countsLate, Collection<String> plan) {
    boolean sql = SQL.matcher(vertex).find();
    if (NO_EVENT_TIME.matcher(vertex).find() || (sql && isProcessingTimeSql(vertex, plan))) {
      return Use.NONE;
    }
    if (UNCOUNTED.matcher(vertex).find()) {
      return Use.DROPS_UNCOUNTED;
    }
    if (countsLate) {
      return vertex.contains("GlobalWindowAggregate") ? Use.COUNTS_LATE_BUNDLES : Use.COUNTS_LATE;
    }
    return sql ? Use.NONE : Use.UNKNOWN;
  }

  private static boolean isProcessingTimeSql(String vertex, Collection<String> plan) {
    Matcher column = TIME_COLUMN.matcher(vertex);
    String declared = column.find() ? "PROCTIME() AS " + column.group(1) : null;
    return plan.stream().noneMatch(node -> SQL_WATERMARK.matcher(node).find())
        || (declared != null && plan.stream().anyMatch(node -> node.contains(declared)));
  }
}
