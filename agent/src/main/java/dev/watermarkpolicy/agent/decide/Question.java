package dev.watermarkpolicy.agent.decide;

import java.util.List;

/**
 * "Is anything unread in these splits?", with what a no would allow. That is fixed on asking: the
 * answer says nothing of records written later, however soon it comes.
 */
final class Question {
  final List<Split> splits;
  final long askedAt;

  /** The highest watermark of any split. The records behind it were written before the question. */
  final long frontier;

  /** Where the watermark may go if every split is quiet, or MIN_VALUE. */
  final long quietWatermark;

  Question(List<Split> splits, long askedAt, long frontier, long quietWatermark) {
    this.splits = splits;
    this.askedAt = askedAt;
    this.frontier = frontier;
    this.quietWatermark = quietWatermark;
  }

  /** Still to be waited for, but worked out under rules that no longer hold. */
  Question voided() {
    return new Question(List.of(), askedAt, Long.MIN_VALUE, Long.MIN_VALUE);
  }
}
