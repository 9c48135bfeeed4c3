package dev.watermarkpolicy.scenario;

import java.lang.reflect.Proxy;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/** A connector whose reader emits watermarks itself, an hour behind the clock. */
final class OwnWatermarksSource<S extends SourceSplit, E> implements Source<Long, S, E> {
  private static final long serialVersionUID = 1;

  private final Source<Long, S, E> inner;

  OwnWatermarksSource(Source<Long, S, E> inner) {
    this.inner = inner;
  }

  @Override
  @SuppressWarnings("unchecked")
  public SourceReader<Long, S> createReader(SourceReaderContext context) throws Exception {
    SourceReader<Long, S> reader = inner.createReader(context);
    return (SourceReader<Long, S>)
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {SourceReader.class},
            (proxy, method, arguments) -> {
              if (method.getName().equals("pollNext")) {
                ((ReaderOutput<?>) arguments[0])
                    .emitWatermark(new Watermark(System.currentTimeMillis() - 3_600_000));
              }
              return method.invoke(reader, arguments);
            });
  }

  @Override
  public Boundedness getBoundedness() {
    return inner.getBoundedness();
  }

  @Override
  public SplitEnumerator<S, E> createEnumerator(SplitEnumeratorContext<S> context)
      throws Exception {
    return inner.createEnumerator(context);
  }

  @Override
  public SplitEnumerator<S, E> restoreEnumerator(SplitEnumeratorContext<S> context, E state)
      throws Exception {
    return inner.restoreEnumerator(context, state);
  }

  @Override
  public SimpleVersionedSerializer<S> getSplitSerializer() {
    return inner.getSplitSerializer();
  }

  @Override
  public SimpleVersionedSerializer<E> getEnumeratorCheckpointSerializer() {
    return inner.getEnumeratorCheckpointSerializer();
  }
}
