package dev.watermarkpolicy.agent.flink;

import dev.watermarkpolicy.agent.decide.Rules;
import dev.watermarkpolicy.agent.support.Reflect;
import java.util.HashSet;
import java.util.Set;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceSplit;

/**
 * Flink 1.18 overlooks a restored split until its first record, so the watermark runs past its
 * backlog. Later releases make the split's output at once, and for the old ones this does.
 */
final class RestoredSplits {
  private final Object operator;
  private final Set<String> overlooked = new HashSet<>();

  RestoredSplits(Object operator) {
    this.operator = operator;
    if (Reflect.has(operator, "outputPendingSplits")) {
      try {
        for (Object split : ((ListState<?>) Reflect.get(operator, "readerState")).get()) {
          overlooked.add(((SourceSplit) split).splitId());
        }
      } catch (Exception e) {
        throw new IllegalStateException(e);
      }
    }
  }

  void finished(String id) {
    overlooked.remove(id);
  }

  /** Not otherwise: a silent split would then stall a job that ran on without it. */
  void createOutputsIfNeeded(Rules rules) {
    if (!overlooked.isEmpty() && rules.passesSilence()) {
      ReaderOutput<?> output = (ReaderOutput<?>) Reflect.get(operator, "currentMainOutput");
      overlooked.forEach(output::createOutputForSplit);
      overlooked.clear();
    }
  }
}
