package dev.watermarkpolicy.kit;

import io.fabric8.mockwebserver.http.Response;
import io.fabric8.mockwebserver.http.WebSocket;
import io.fabric8.mockwebserver.http.WebSocketListener;

/**
 * Ends a watch of the mock off its event loop. The mock waits there for an event that it is still
 * sending, which needs that loop, and then answers nothing for half a minute.
 */
final class NonBlockingWatch extends WebSocketListener {
  private final WebSocketListener watch;

  NonBlockingWatch(WebSocketListener watch) {
    this.watch = watch;
  }

  @Override
  public void onOpen(WebSocket socket, Response response) {
    watch.onOpen(socket, response);
  }

  @Override
  public void onClosing(WebSocket socket, int code, String reason) {
    watch.onClosing(socket, code, reason);
  }

  @Override
  public void onClosed(WebSocket socket, int code, String reason) {
    aside(() -> watch.onClosed(socket, code, reason));
  }

  @Override
  public void onFailure(WebSocket socket, Throwable failure, Response response) {
    aside(() -> watch.onFailure(socket, failure, response));
  }

  private static void aside(Runnable ending) {
    Thread thread = new Thread(ending, "watch-ending");
    thread.setDaemon(true);
    thread.start();
  }
}
