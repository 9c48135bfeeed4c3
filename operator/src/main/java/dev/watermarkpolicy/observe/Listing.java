package dev.watermarkpolicy.observe;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.watermarkpolicy.job.SourceReport;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which of a vertex's metrics to ask for. Listing their names costs more than all else in a poll,
 * so one listing serves several.
 */
final class Listing {

  /** Flink answers 404 to a request line of more than 4,096 characters. */
  private static final int MAX_QUERY = 3000;

  /** Partitions and operators register their metrics some time after a start. */
  private static final int EARLY_POLLS = 3;

  private static final int POLLS_SERVED = 10;

  final List<String> queries;
  final int reports;
  final boolean measured;
  private final Object incarnation;
  private int polls;

  /**
   * A listing that follows {@code last}.
   *
   * @param incarnation anything whose change brings other metrics
   */
  Listing(Object incarnation, boolean measured, List<String> ids, @Nullable Listing last) {
    this.incarnation = incarnation;
    this.measured = measured;
    this.queries = batches(ids);
    this.reports = (int) ids.stream().filter(id -> id.endsWith(SourceReport.GAUGE)).count();
    boolean same =
        last != null && last.incarnation.equals(incarnation) && last.queries.equals(queries);
    this.polls = same && last != null ? last.polls : 0;
  }

  /** Counts a poll, and says whether this listing is still good for it. */
  boolean serves(Object now) {
    polls++;
    return measured && incarnation.equals(now) && polls >= EARLY_POLLS && polls % POLLS_SERVED != 0;
  }

  private static List<String> batches(List<String> ids) {
    List<String> batches = new ArrayList<>();
    for (String id : ids) {
      String name = URLEncoder.encode(id, UTF_8);
      int last = batches.size() - 1;
      if (last >= 0 && batches.get(last).length() + name.length() < MAX_QUERY) {
        batches.set(last, batches.get(last) + "," + name);
      } else {
        batches.add(name);
      }
    }
    return List.copyOf(batches);
  }
}
