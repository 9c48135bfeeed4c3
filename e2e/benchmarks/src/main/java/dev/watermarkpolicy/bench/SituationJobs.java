package dev.watermarkpolicy.bench;

import dev.watermarkpolicy.harness.Api;
import dev.watermarkpolicy.harness.FlinkVersion;
import dev.watermarkpolicy.harness.Scenario;
import dev.watermarkpolicy.harness.ScenarioRun;
import dev.watermarkpolicy.harness.SharedServers;
import dev.watermarkpolicy.harness.Topic;
import dev.watermarkpolicy.harness.Window;
import dev.watermarkpolicy.kit.Wait;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** One situation's topic, and a job for each form of each remedy, all reading the same records. */
final class SituationJobs implements AutoCloseable {
  private record Entrant(Remedy remedy, boolean ours, ScenarioRun run) {}

  private final Situation situation;
  private final Topic topic = SharedServers.kafka().topic("remedies", 4);
  private final List<Entrant> entrants = new ArrayList<>();

  SituationJobs(Situation situation, FlinkVersion version) {
    this.situation = situation;
    if (situation == Situation.REPLAY) {
      Traffic.backlog(topic);
    }
    for (Remedy remedy : Remedy.values()) {
      Scenario byHand = remedy.byHand(job(), situation.patience);
      entrants.add(new Entrant(remedy, false, SharedServers.withoutAgent(version).run(byHand)));
      if (remedy != Remedy.NONE) {
        Scenario byPolicy = remedy.byPolicy(job(), situation.patience, situation.declaredLag());
        entrants.add(new Entrant(remedy, true, SharedServers.withAgent(version).run(byPolicy)));
      }
    }
  }

  /** With jobs whose remedy lies in the topic itself. */
  SituationJobs(Situation situation, Function<Topic, List<ScenarioRun>> jobs) {
    this.situation = situation;
    jobs.apply(topic).forEach(run -> entrants.add(new Entrant(Remedy.NONE, false, run)));
  }

  Topic topic() {
    return topic;
  }

  void awaitCaughtUp() {
    entrants.forEach(entrant -> entrant.run().awaitCaughtUp());
  }

  List<Score> play() {
    return play(situation.play);
  }

  List<Score> play(Function<SituationJobs, Span> traffic) {
    Span span = traffic.apply(this);
    topic.close();
    // Push out what a stalled job still holds, to tell waiting records from lost ones.
    long pushedAt = System.currentTimeMillis();
    topic.fill(pushedAt + span.offsetMillis() + 60_000, Duration.ZERO, 1, 0, 1, 2, 3);
    Wait.sleep(Duration.ofSeconds(4));
    return entrants.stream().map(entrant -> score(entrant, span, pushedAt)).toList();
  }

  @Override
  public void close() {
    entrants.forEach(entrant -> entrant.run().close());
  }

  private Scenario job() {
    Scenario job = Scenario.of(Api.SOURCE, topic);
    return situation == Situation.REPLAY ? job.chainedWork(Duration.ofMillis(1)) : job;
  }

  private Score score(Entrant entrant, Span span, long pushedAt) {
    ScenarioRun run = entrant.run();
    boolean byArrival = entrant.remedy() == Remedy.PROCESSING;
    long offset = byArrival ? 0 : span.offsetMillis();
    long shift = offset - span.offsetMillis();
    List<Window> judged =
        run.windows().stream()
            .filter(window -> window.end() > span.first() + shift)
            .filter(window -> window.end() <= Window.endOf(span.last() + shift))
            .toList();
    long total = byArrival ? topic.sent().size() : run.counts(span.last()).total();
    long lost =
        byArrival
            ? total - run.windows().stream().mapToLong(Window::count).sum()
            : run.counts(span.last()).lost();
    long delay =
        judged.stream().anyMatch(window -> window.firedAt() >= pushedAt)
            ? Score.STALLS
            : judged.stream()
                .mapToLong(window -> Math.max(0, window.delayMillis() + offset))
                .max()
                .orElse(Score.NO_WINDOWS);
    return new Score(situation, entrant.remedy(), entrant.ours(), total, lost, delay);
  }
}
