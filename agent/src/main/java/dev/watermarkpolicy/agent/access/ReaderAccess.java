package dev.watermarkpolicy.agent.access;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The readers and source functions that stand in for others. */
public final class ReaderAccess {
  private ReaderAccess() {}

  /** Gives the reader at work: a {@code HybridSourceReader} changes it, and starts with none. */
  public static Supplier<@Nullable Object> current(Object reader) {
    if (Classes.endingIn(reader.getClass(), ".HybridSourceReader") == null) {
      return () -> reader;
    }
    TypedField<Object> current = TypedField.of(reader.getClass(), "currentReader", Object.class);
    return () -> current.find(reader);
  }
}
