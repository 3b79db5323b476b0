package io.carbyne.core.meta;

import io.carbyne.format.CarbyneException;
import java.util.function.Consumer;

/** Identifies a write, so that a retry is recognized and its rows are committed only once. */
public sealed interface RetryKey {
  int MAX_LENGTH = 256;

  boolean isTakenIn(Snapshot table);

  /** Passes the key to the consumer for its kind. This forces every caller to handle every kind. */
  void match(Consumer<Label> ifLabel, Consumer<AppVersion> ifAppVersion);

  /** Of all writes with the same label, only the first is committed. */
  record Label(String text) implements RetryKey {
    public Label {
      requireName("A LABEL", text);
    }

    @Override
    public boolean isTakenIn(Snapshot table) {
      return table.labels().contains(text);
    }

    @Override
    public void match(Consumer<Label> ifLabel, Consumer<AppVersion> ifAppVersion) {
      ifLabel.accept(this);
    }
  }

  /**
   * An application's write is committed only if its version is above the last one committed. One
   * number is kept for each application, however many writes it makes.
   */
  record AppVersion(String application, long version) implements RetryKey {
    private static final String PREFIX = "application ";

    public AppVersion {
      requireName("An application's id", application);
    }

    /** Whether a mark holds an application's version, and not the progress of a stream. */
    public static boolean isVersion(StreamMark mark) {
      return mark.name().startsWith(PREFIX);
    }

    /** The mark under which the table keeps this version. */
    public StreamMark mark() {
      return new StreamMark(name(), "", 0, "", new StreamMark.Epoch(application, version, 0), 0);
    }

    private String name() {
      return PREFIX + application;
    }

    @Override
    public boolean isTakenIn(Snapshot table) {
      StreamMark mark = table.streams().get(name());
      StreamMark.Epoch last = mark == null ? null : mark.last();
      return last != null && last.number() >= version;
    }

    @Override
    public void match(Consumer<Label> ifLabel, Consumer<AppVersion> ifAppVersion) {
      ifAppVersion.accept(this);
    }
  }

  private static void requireName(String what, String text) {
    if (text.isBlank() || text.length() > MAX_LENGTH) {
      throw CarbyneException.invalid("%s must have 1 to %s characters.", what, MAX_LENGTH);
    }
  }
}
