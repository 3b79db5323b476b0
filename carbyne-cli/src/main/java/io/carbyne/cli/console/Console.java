package io.carbyne.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.lang.reflect.Field;

/** A command's standard streams, in UTF-8. Results go to stdout, and everything else to stderr. */
public final class Console {
  private static final String ERASE_LINE = "\r\033[K";

  private final InputStream in;
  private final Writer out;
  private final PrintStream err;
  private final boolean showsProgress;
  private final boolean interactive;
  private boolean statusShown;

  /** A console with no terminal. */
  public Console(InputStream in, OutputStream out, OutputStream err) {
    this(in, out, err, false, false);
  }

  private Console(
      InputStream in,
      OutputStream out,
      OutputStream err,
      boolean showsProgress,
      boolean interactive) {
    this.in = in;
    this.out = new BufferedWriter(new OutputStreamWriter(out, UTF_8), 1 << 16);
    this.err = new PrintStream(err, true, UTF_8);
    this.showsProgress = showsProgress;
    this.interactive = interactive;
  }

  /**
   * Returns the console of this process. The launcher says whether stderr is a terminal, since Java
   * cannot find out.
   */
  @SuppressWarnings("SystemConsoleNull") // Null without a terminal on JDK 17, 21 and 25.
  public static Console ofProcess() {
    return new Console(
        System.in,
        // System.out would hide a closed pipe or a full disk.
        new FileOutputStream(FileDescriptor.out),
        new FileOutputStream(standardError()),
        Boolean.getBoolean("carbyne.progress"),
        System.console() != null);
  }

  /** The launcher filters descriptor 2, and passes the real stderr under another number. */
  private static FileDescriptor standardError() {
    Integer number = Integer.getInteger("carbyne.stderr");
    if (number == null) {
      return FileDescriptor.err;
    }
    try {
      FileDescriptor descriptor = new FileDescriptor();
      Field field = FileDescriptor.class.getDeclaredField("fd");
      field.setAccessible(true);
      field.setInt(descriptor, number);
      return descriptor;
    } catch (ReflectiveOperationException e) {
      // Descriptor 2 still works: the launcher's filter passes our messages on, only a little
      // later.
      return FileDescriptor.err;
    }
  }

  public InputStream in() {
    return in;
  }

  /** Returns stdout. It is buffered, so the caller must flush it. */
  public Writer out() {
    return out;
  }

  /** Whether a person is typing at stdin and reading stdout. */
  public boolean isInteractive() {
    return interactive;
  }

  /** Writes a line to stdout, and flushes it. */
  public synchronized void print(String line) {
    clearStatus();
    try {
      out.append(Printable.of(line)).append('\n').flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Writes a line to stderr. */
  public synchronized void tell(String message) {
    clearStatus();
    err.println(Printable.of(message));
  }

  /** Replaces the temporary status line, if stderr is a terminal. */
  public synchronized void showStatus(String status) {
    if (showsProgress) {
      err.print(ERASE_LINE + status);
      err.flush();
      statusShown = true;
    }
  }

  public synchronized void clearStatus() {
    if (statusShown) {
      err.print(ERASE_LINE);
      err.flush();
      statusShown = false;
    }
  }
}
