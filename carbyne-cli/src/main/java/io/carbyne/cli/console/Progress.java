package io.carbyne.cli.console;

import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** A status line that appears once work has taken a second, and is erased when the work ends. */
public final class Progress {
  private static final long DELAY_MILLIS = 1000;
  private static final long PERIOD_MILLIS = 250;

  private final Console console;
  private final Supplier<String> status;
  private final Timer timer = new Timer("carbyne-progress", true);
  private final long startNanos = System.nanoTime();
  private boolean closed;

  private Progress(Console console, Supplier<String> status) {
    this.console = console;
    this.status = status;
  }

  private static Progress start(Console console, Supplier<String> status) {
    Progress progress = new Progress(console, status);
    TimerTask drawing =
        new TimerTask() {
          @Override
          public void run() {
            progress.draw();
          }
        };
    progress.timer.schedule(drawing, DELAY_MILLIS, PERIOD_MILLIS);
    return progress;
  }

  public static <T> T during(Console console, Supplier<String> status, Supplier<T> work) {
    Progress progress = start(console, status);
    try {
      return work.get();
    } finally {
      progress.close();
    }
  }

  private synchronized void draw() {
    if (!closed) {
      long seconds = TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - startNanos);
      console.showStatus("%s (%s s)".formatted(status.get(), seconds));
    }
  }

  private synchronized void close() {
    closed = true;
    timer.cancel();
    console.clearStatus();
  }
}
