package dev.watermarkpolicy.agent.kafka;

import dev.watermarkpolicy.agent.support.Log;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Puts questions to the broker on a thread of its own. The job's consumer cannot: it sits in a poll
 * for up to ten seconds, and what it has cached reads as no lag through an outage.
 */
final class BrokerProbe {
  private static final long GAP_MILLIS = 20;
  private static final long RETRY_MILLIS = 250;
  private static final long DISCONNECT_AFTER_SECONDS = 60;
  private static final long CLOSE_WAIT_MILLIS = 2000;

  private final Supplier<KafkaClient> connect;
  private final Runnable whenBack;
  private final Runnable whenDone;
  private final BlockingQueue<Consumer<KafkaClient>> questions = new LinkedBlockingQueue<>();
  private final Thread thread = new Thread(this::run, "watermark-agent-backlog");
  private volatile @Nullable KafkaClient client;
  private volatile boolean closed;
  private volatile boolean busy;
  private boolean started;
  private boolean failing;

  /** {@code whenBack} runs after the first answer since a failure, before that is published. */
  BrokerProbe(
      Supplier<KafkaClient> connect, ClassLoader userCode, Runnable whenBack, Runnable whenDone) {
    this.whenBack = whenBack;
    this.connect = connect;
    this.whenDone = whenDone;
    thread.setDaemon(true);
    // Kafka loads login modules and other plugins through it.
    thread.setContextClassLoader(userCode);
  }

  void submit(Consumer<KafkaClient> question) {
    busy = true;
    questions.add(question);
    if (!started) {
      started = true;
      thread.start();
    }
  }

  boolean isBusy() {
    return busy;
  }

  private void run() {
    try {
      while (!closed) {
        Consumer<KafkaClient> question = questions.poll(DISCONNECT_AFTER_SECONDS, TimeUnit.SECONDS);
        if (question == null) {
          disconnect();
        } else if (!closed) {
          put(question);
          busy = false;
          whenDone.run();
          Thread.sleep(failing ? RETRY_MILLIS : GAP_MILLIS);
        }
      }
    } catch (InterruptedException e) {
      closed = true;
    } finally {
      disconnect();
    }
  }

  private void put(Consumer<KafkaClient> question) {
    try {
      KafkaClient current = client == null ? connect.get() : client;
      client = current;
      question.accept(current);
      if (failing) {
        whenBack.run();
      }
      failing = false;
    } catch (RuntimeException | LinkageError e) {
      if (!failing && !closed) {
        Log.say("The broker does not confirm the backlog, so the watermark waits: " + e);
      }
      failing = true;
    }
  }

  private void disconnect() {
    KafkaClient current = client;
    client = null;
    try {
      if (current != null) {
        current.close();
      }
    } catch (RuntimeException | LinkageError e) {
      // Flink can be set to end the process on any uncaught exception.
      Log.say("Could not close the consumer that asks for the backlog: " + e);
    }
  }

  /** Waits a little, as Flink closes the job's class loader soon after. */
  void close() {
    closed = true;
    questions.add(unused -> {});
    KafkaClient current = client;
    if (current != null) {
      current.wakeup();
    }
    try {
      thread.join(CLOSE_WAIT_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
