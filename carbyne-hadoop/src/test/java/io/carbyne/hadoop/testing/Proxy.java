package io.carbyne.hadoop.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Stands between clients and a server on loopback. It counts HTTP requests, and can delay them, or
 * cut a connection between a request and its reply.
 */
public final class Proxy implements AutoCloseable {
  private static final Pattern REQUEST =
      Pattern.compile("(?:GET|HEAD|PUT|POST|DELETE) \\S+ HTTP/1\\.1\r\n");
  private static final int START_BYTES = 2048;

  private final int serverPort;
  private final ServerSocket listener;
  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          work -> {
            Thread thread = new Thread(work, "proxy");
            thread.setDaemon(true);
            return thread;
          });
  private final List<String> requests = new ArrayList<>();
  private final AtomicLong bytesSent = new AtomicLong();
  private final AtomicLong bytesReceived = new AtomicLong();
  private final AtomicInteger repliesToLose = new AtomicInteger();
  private volatile Pattern doomed = REQUEST;
  private volatile Duration delay = Duration.ZERO;

  public Proxy(int serverPort) throws IOException {
    this.serverPort = serverPort;
    this.listener = new ServerSocket(0, 200, InetAddress.getLoopbackAddress());
    threads.execute(this::accept);
  }

  public int port() {
    return listener.getLocalPort();
  }

  /** What passes while the work runs. */
  public Traffic count(Runnable work) {
    takeTraffic();
    work.run();
    return takeTraffic();
  }

  private synchronized Traffic takeTraffic() {
    Traffic traffic =
        new Traffic(List.copyOf(requests), bytesSent.getAndSet(0), bytesReceived.getAndSet(0));
    requests.clear();
    return traffic;
  }

  private synchronized void note(String request) {
    requests.add(request);
  }

  /** Holds back each HTTP request from now on, as distance would. */
  public void delayRequests(Duration delay) {
    this.delay = delay;
  }

  /**
   * Drops the replies to the next requests whose start matches the pattern. The server still acts
   * on them.
   */
  public void loseReplies(String pattern, int count) {
    doomed = Pattern.compile(pattern, Pattern.DOTALL);
    repliesToLose.set(count);
  }

  public int repliesLeftToLose() {
    return repliesToLose.get();
  }

  private void accept() {
    try {
      while (true) {
        Socket client = listener.accept();
        Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort);
        AtomicBoolean cut = new AtomicBoolean();
        threads.execute(() -> pump(client, server, (start, size) -> ask(start, size, cut)));
        threads.execute(() -> pump(server, client, (start, size) -> reply(start, size, cut)));
      }
    } catch (IOException e) {
      if (!listener.isClosed()) {
        throw new UncheckedIOException(e);
      }
    }
  }

  /** A client waits for each reply, so a request is always at the start of what is read. */
  private boolean ask(String start, int size, AtomicBoolean cut) throws InterruptedException {
    bytesSent.addAndGet(size);
    if (repliesToLose.get() > 0
        && doomed.matcher(start).find()
        && repliesToLose.getAndUpdate(left -> Math.max(0, left - 1)) > 0) {
      cut.set(true);
    }
    Matcher request = REQUEST.matcher(start);
    if (request.lookingAt()) {
      note(request.group().substring(0, request.group().lastIndexOf(' ')));
      Thread.sleep(delay.toMillis());
    }
    return true;
  }

  private boolean reply(String start, int size, AtomicBoolean cut) {
    bytesReceived.addAndGet(size);
    return !cut.get() || start.startsWith("HTTP/1.1 100");
  }

  private interface Gate {
    boolean passes(String start, int size) throws InterruptedException;
  }

  private static void pump(Socket from, Socket to, Gate gate) {
    byte[] buffer = new byte[64 << 10];
    try (from;
        to) {
      to.setTcpNoDelay(true);
      InputStream in = from.getInputStream();
      for (int size = in.read(buffer); size > 0; size = in.read(buffer)) {
        if (!gate.passes(new String(buffer, 0, Math.min(size, START_BYTES), ISO_8859_1), size)) {
          return;
        }
        to.getOutputStream().write(buffer, 0, size);
      }
    } catch (IOException | InterruptedException ignored) {
      // Either end may hang up, and the other then sees its connection closed.
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
    threads.shutdownNow();
  }
}
