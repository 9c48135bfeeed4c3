package dev.watermarkpolicy.kubernetes.benchmarks;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import javax.net.ssl.SSLContext;

/**
 * Clients that each keep one TLS connection and send the next request as soon as the last is
 * answered. They speak HTTP by hand, because a full client costs more than the server does and
 * would hide the difference between two servers.
 *
 * @param expected text that every answer must have
 */
record AdmissionLoad(
    InetSocketAddress server, SSLContext tls, List<byte[]> requests, String expected) {
  /** The latencies of one run, in nanoseconds and in order of size. */
  static final class Latencies {
    private final long[] sorted;

    private Latencies(LongStream nanos) {
      sorted = nanos.sorted().toArray();
    }

    static Latencies of(List<Latencies> runs) {
      return new Latencies(runs.stream().flatMapToLong(run -> Arrays.stream(run.sorted)));
    }

    double millis(double quantile) {
      return sorted[(int) (quantile * (sorted.length - 1))] / 1e6;
    }

    int count() {
      return sorted.length;
    }
  }

  /** The body must be ASCII. */
  static byte[] post(String path, String body) {
    return ("POST " + path + " HTTP/1.1\r\nHost: admission\r\nContent-Type: application/json\r\n")
        .concat("Content-Length: " + body.length() + "\r\n\r\n" + body)
        .getBytes(ISO_8859_1);
  }

  Latencies run(int clients, Duration length) throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(clients);
    try {
      // Connect first, so that no handshake is timed or runs beside what is.
      List<Callable<Latencies>> connected =
          IntStream.range(0, clients).mapToObj(client -> connect(client, length)).toList();
      List<Latencies> each = new ArrayList<>();
      for (Future<Latencies> client : threads.invokeAll(connected)) {
        each.add(client.get());
      }
      return Latencies.of(each);
    } finally {
      threads.shutdownNow();
    }
  }

  private Callable<Latencies> connect(int client, Duration length) {
    try {
      Socket socket = tls.getSocketFactory().createSocket(server.getAddress(), server.getPort());
      socket.setTcpNoDelay(true);
      socket.setSoTimeout(30_000);
      BufferedReader in =
          new BufferedReader(new InputStreamReader(socket.getInputStream(), ISO_8859_1));
      call(socket, in, client);
      return () -> {
        try (socket) {
          LongStream.Builder nanos = LongStream.builder();
          long now = System.nanoTime();
          long end = now + length.toNanos();
          for (int turn = client; now < end; turn++) {
            long start = now;
            call(socket, in, turn);
            now = System.nanoTime();
            nanos.add(now - start);
          }
          return new Latencies(nanos.build());
        }
      };
    } catch (IOException e) {
      throw new IllegalStateException("Could not call " + server, e);
    }
  }

  private void call(Socket socket, BufferedReader in, int turn) throws IOException {
    socket.getOutputStream().write(requests.get(turn % requests.size()));
    int length = 0;
    for (String line = in.readLine(); !line.isEmpty(); line = in.readLine()) {
      if (line.startsWith("Content-length: ")) {
        length = Integer.parseInt(line.substring("Content-length: ".length()));
      }
    }
    char[] body = new char[length];
    for (int read = 0; read < length; ) {
      read += in.read(body, read, length - read);
    }
    if (!new String(body).contains(expected)) {
      throw new IOException("Unexpected answer: " + new String(body));
    }
  }
}
