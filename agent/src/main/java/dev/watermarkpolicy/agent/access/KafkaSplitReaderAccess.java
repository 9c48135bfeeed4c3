package dev.watermarkpolicy.agent.access;

/** {@code KafkaPartitionSplitReader}, as one job bundles it. */
public final class KafkaSplitReaderAccess {
  private static final ClassValue<KafkaSplitReaderAccess> OF_CLASS =
      new ClassValue<>() {
        @Override
        protected KafkaSplitReaderAccess computeValue(Class<?> type) {
          return new KafkaSplitReaderAccess(type);
        }
      };

  public final KafkaClientAccess client;

  /** In the batch that a fetch returns. */
  public final TypedField<Object> consumerRecords;

  private KafkaSplitReaderAccess(Class<?> type) {
    client = new KafkaClientAccess(TypedField.of(type, "consumer", Object.class).declaredType());
    String name = KafkaNames.SPLIT_READER;
    consumerRecords =
        TypedField.of(
            Classes.sibling(type, name, name + "$KafkaPartitionSplitRecords"),
            "consumerRecords",
            Object.class);
  }

  public static KafkaSplitReaderAccess of(Class<?> splitReader) {
    return OF_CLASS.get(splitReader);
  }
}
