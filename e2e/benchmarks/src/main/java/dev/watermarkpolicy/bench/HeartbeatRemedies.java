package dev.watermarkpolicy.bench;

import static java.time.Duration.ofSeconds;

import dev.watermarkpolicy.harness.Api;
import dev.watermarkpolicy.harness.LiveTraffic;
import dev.watermarkpolicy.harness.Markdown;
import dev.watermarkpolicy.harness.ScenarioRun;
import dev.watermarkpolicy.harness.SideBySide;
import dev.watermarkpolicy.harness.Topic;
import dev.watermarkpolicy.kit.Unchecked;
import dev.watermarkpolicy.kit.Wait;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** The heartbeats' rows of the remedies' benchmark. Each form needs a topic of its own. */
public final class HeartbeatRemedies {

  /**
   * The bound of 1 s, the heartbeat interval of 1 s and the watermark interval, without the lag.
   */
  private static final long FIGURE_MILLIS = 2200;

  private record Case(
      Situation kind, String title, Duration lag, Function<SituationJobs, Span> play) {
    static Case of(Situation situation) {
      return new Case(situation, situation.title, situation.patience, situation.play);
    }
  }

  private record Cell(Case situation, SituationJobs stage, AutoCloseable heartbeats) {}

  private HeartbeatRemedies() {}

  /** The one argument, if any, names the table to measure. */
  public static void main(String[] args) {
    ExitOnFailure.onFailure();
    for (String name : args.length == 0 ? List.of("losses", "waits") : List.of(args)) {
      List<List<String>> rows =
          switch (name) {
            case "losses" -> losses();
            case "waits" -> waits();
            default -> throw new IllegalArgumentException(name + " is neither losses nor waits");
          };
      Markdown.publish("remedies.md", "heartbeat-" + name, rows);
    }
    System.exit(0);
  }

  private static List<List<String>> losses() {
    List<List<String>> losses = new ArrayList<>();
    losses.add(
        Stream.concat(
                Stream.of("Situation", "Lag"),
                Stream.of(HeartbeatForm.values()).map(form -> form.title))
            .toList());
    Case staggered =
        new Case(
            Situation.OUTAGE,
            "20 s outage of all, staggered",
            ofSeconds(25),
            HeartbeatRemedies::staggeredOutage);
    losses.addAll(
        compare(List.of(Case.of(Situation.OUTAGE), staggered, Case.of(Situation.ALL_SILENT))));
    losses.addAll(compare(List.of(Case.of(Situation.BACKFILL), Case.of(Situation.FUTURE))));
    return losses;
  }

  private static List<List<String>> compare(List<Case> cases) {
    List<Cell> cells = new ArrayList<>();
    for (Case it : cases) {
      for (HeartbeatForm form : HeartbeatForm.values()) {
        cells.add(cell(it, form, topic -> List.of(HeartbeatForm.job(topic, Api.SOURCE, false))));
      }
    }
    Iterator<List<Score>> scores = play(cells).iterator();
    List<List<String>> rows = new ArrayList<>();
    for (Case it : cases) {
      List<String> row = new ArrayList<>(List.of(it.title(), it.lag().toSeconds() + " s"));
      for (int form = 0; form < HeartbeatForm.values().length; form++) {
        Score score = scores.next().get(0);
        row.add(score.loss() + (score.worstDelayMillis() == Score.STALLS ? "; stalls" : ""));
      }
      rows.add(row);
    }
    return rows;
  }

  /** The budget's row, for each kind of job and of filter. */
  private static List<List<String>> waits() {
    List<String> names =
        List.of(
            "DataStream, `filter: Agent`",
            "DataStream, `filter: Job`",
            "SQL, `filter: Agent`",
            "SQL, `filter: Job`");
    Function<Topic, List<ScenarioRun>> jobs =
        topic ->
            Stream.of(Api.SOURCE, Api.SQL)
                .flatMap(
                    api ->
                        Stream.of(true, false).map(agent -> HeartbeatForm.job(topic, api, agent)))
                .toList();
    List<Case> cases =
        Stream.of(Situation.SILENT, Situation.LAGGING_SILENT)
            .map(it -> new Case(it, it.title, Traffic.LAG, it.play))
            .toList();
    List<List<Score>> scores =
        play(cases.stream().map(it -> cell(it, HeartbeatForm.NEWEST_EVENT, jobs)).toList());
    List<List<String>> rows = new ArrayList<>();
    rows.add(
        List.of(
            "`NewestEvent`, lag 3 s",
            "Budget's figure",
            cases.get(0).title(),
            cases.get(1).title()));
    for (int i = 0; i < names.size(); i++) {
      List<String> row =
          new ArrayList<>(
              List.of(names.get(i), Score.seconds(FIGURE_MILLIS + Traffic.LAG.toMillis())));
      for (List<Score> ofCase : scores) {
        row.add("lost " + ofCase.get(i).loss() + "; " + ofCase.get(i).delay());
      }
      rows.add(row);
    }
    return rows;
  }

  private static Cell cell(
      Case situation, HeartbeatForm form, Function<Topic, List<ScenarioRun>> jobs) {
    SituationJobs stage = new SituationJobs(situation.kind(), jobs);
    return new Cell(situation, stage, form.start(stage.topic(), situation.lag()));
  }

  private static List<List<Score>> play(List<Cell> cells) {
    Wait.sleep(ofSeconds(3));
    List<List<Score>> scores =
        SideBySide.map(cells, cell -> cell.stage().play(cell.situation().play()));
    for (Cell cell : cells) {
      Unchecked.run(cell.heartbeats()::close);
      cell.stage().close();
    }
    return scores;
  }

  /** Every producer is out; they come back a second apart, the last after 23 s. */
  private static Span staggeredOutage(SituationJobs stage) {
    LiveTraffic flow = stage.topic().flow(0, 1, 2, 3);
    Wait.sleep(ofSeconds(6));
    long first = flow.now() - 2000;
    Stream.of(0, 1, 2, 3).forEach(flow::hold);
    Wait.sleep(ofSeconds(19));
    for (int partition = 0; partition < 4; partition++) {
      Wait.sleep(ofSeconds(1));
      flow.release(partition);
    }
    Wait.sleep(ofSeconds(6));
    return new Span(first, flow.now() - 4000, 0);
  }
}
