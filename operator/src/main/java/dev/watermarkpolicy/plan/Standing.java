package dev.watermarkpolicy.plan;

import dev.watermarkpolicy.api.TargetState;
import dev.watermarkpolicy.report.Finding;
import dev.watermarkpolicy.report.Reason;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One thing that is so of a target, and the state that it puts the target in. */
record Standing(TargetState state, Finding finding) {
  static final Comparator<Standing> PROBLEMS_FIRST = Comparator.comparing(Standing::state);

  Standing(TargetState state, Reason reason, String message) {
    this(state, new Finding(reason, message));
  }

  /** A list that can be added to. */
  static List<Standing> all(TargetState state, Stream<Finding> findings) {
    return findings
        .map(finding -> new Standing(state, finding))
        .collect(Collectors.toCollection(ArrayList::new));
  }
}
