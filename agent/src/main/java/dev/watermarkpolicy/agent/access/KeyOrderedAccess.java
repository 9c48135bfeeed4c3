package dev.watermarkpolicy.agent.access;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code TableAsyncExecutionController}, in SQL's key-ordered look-ups and delta joins. */
public final class KeyOrderedAccess {
  private final TypedField<Object> controller;
  private final List<TypedMethod<Integer>> counts = new ArrayList<>();

  private KeyOrderedAccess(TypedField<Object> controller) {
    this.controller = controller;
    for (String name : List.of("getBlockingSize", "getInFlightSize", "getFinishSize")) {
      counts.add(TypedMethod.of(controller.declaredType(), name, Integer.class));
    }
  }

  /** Null for an operator that has none. */
  public static @Nullable KeyOrderedAccess of(Object operator) {
    if (!operator.getClass().getName().startsWith("org.apache.flink.table.runtime.")) {
      return null;
    }
    TypedField<Object> field =
        TypedField.ifPresent(operator.getClass(), "asyncExecutionController", Object.class);
    return field != null
            && field.declaredType().getName().endsWith(".TableAsyncExecutionController")
        ? new KeyOrderedAccess(field)
        : null;
  }

  public boolean holdsRecords(Object operator) {
    return counts.stream().anyMatch(count -> count.call(controller.get(operator)) > 0);
  }
}
