package io.carbyne.core.txn;

import io.carbyne.core.log.Draft;
import io.carbyne.core.log.Snapshot;
import io.carbyne.core.log.StreamMark;
import io.carbyne.format.CarbyneException;
import java.util.List;

/** What tells a write that is run again from a new one, so that the table takes its rows once. */
public sealed interface RetryKey {
  int MAX_LENGTH = 256;

  boolean isTakenIn(Snapshot table);

  void take(Draft draft);

  /** Of the writes with one label, the table takes only the first. */
  record Label(String text) implements RetryKey {
    public Label {
      requireName("A LABEL", text);
    }

    @Override
    public boolean isTakenIn(Snapshot table) {
      return table.labels().contains(text);
    }

    @Override
    public void take(Draft draft) {
      draft.takeLabel(text);
      draft.note("label", text);
    }
  }

  /**
   * The table takes an application's write only if its version is above the last that it took. One
   * number is kept for each application, however many writes it makes.
   */
  record AppVersion(String application, long version) implements RetryKey {
    private static final String PREFIX = "application ";

    public AppVersion {
      requireName("An application's id", application);
    }

    /** Forgets every application's version, for a table that is replaced. */
    static void freeAll(Draft draft, List<RetryKey> except) {
      draft.base().streams().values().stream()
          .filter(mark -> mark.name().startsWith(PREFIX))
          .filter(
              mark ->
                  except.stream()
                      .noneMatch(
                          key -> key instanceof AppVersion own && own.name().equals(mark.name())))
          .forEach(draft::drop);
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
    public void take(Draft draft) {
      draft.put(
          new StreamMark(name(), "", 0, "", new StreamMark.Epoch(application, version, 0), 0));
      draft.note("application", application);
      draft.note("application version", version);
    }
  }

  private static void requireName(String what, String text) {
    if (text.isBlank() || text.length() > MAX_LENGTH) {
      throw CarbyneException.invalid("%s must have 1 to %s characters.", what, MAX_LENGTH);
    }
  }
}
