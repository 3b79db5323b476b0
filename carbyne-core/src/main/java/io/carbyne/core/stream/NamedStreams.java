package io.carbyne.core.stream;

import static java.util.Objects.requireNonNull;

import io.carbyne.core.log.TableFolder;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.meta.StreamMark;
import io.carbyne.core.txn.Table;
import io.carbyne.format.CarbyneException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Starts, stops and forgets the streams whose checkpoints a table holds. */
public record NamedStreams(Table table) {
  /** Returns the canonical form of a stream's name. Refuses an invalid name. */
  public static String canonical(String name) {
    if (!name.matches("\\w{1,200}")) {
      throw CarbyneException.invalid(
          "A stream cannot be named '%s'. Use up to 200 ASCII letters, digits and _.", name);
    }
    return name.toLowerCase(Locale.ROOT);
  }

  public static List<StreamMark> in(Snapshot snapshot) {
    return snapshot.streams().values().stream()
        .filter(stream -> !stream.checkpoint().isEmpty())
        .sorted(Comparator.comparing(StreamMark::name))
        .toList();
  }

  /** Begins a new generation. From then on, a process that ran the stream before is refused. */
  public StreamMark start(String name, String source) {
    Snapshot started =
        table.commit(
            "START STREAM",
            draft -> {
              StreamMark before = draft.base().streams().get(name);
              if (before != null && before.last() != null && !before.source().equals(source)) {
                throw CarbyneException.invalid(
                    "Stream %s has a checkpoint of %s, and cannot resume from %s. DROP STREAM first, or choose another name.",
                    name, before.source(), source);
              }
              draft.put(
                  before != null
                      ? before.renewed(draft.version(), source)
                      : new StreamMark(
                          name,
                          TableFolder.newCheckpointFolder(name),
                          draft.version(),
                          source,
                          null,
                          0));
              draft.note("stream", name);
            });
    return requireNonNull(started.streams().get(name));
  }

  /** Refuses the next batch of each stream, wherever it runs. Their checkpoints stay. */
  public void stopAll() {
    table.commit(
        "STOP STREAMS",
        draft ->
            in(draft.base())
                .forEach(stream -> draft.put(stream.renewed(draft.version(), stream.source()))));
  }

  /**
   * Deletes a stream's checkpoint, and returns whether the stream existed. The rows that it wrote
   * stay.
   */
  public boolean drop(String name) {
    List<StreamMark> dropped = new ArrayList<>();
    table.commit(
        "DROP STREAM",
        draft -> {
          dropped.clear();
          Optional.ofNullable(draft.base().streams().get(name)).ifPresent(dropped::add);
          dropped.forEach(draft::drop);
          draft.note("stream", name);
        });
    dropped.forEach(stream -> table.storage().delete(stream.checkpoint()));
    return !dropped.isEmpty();
  }
}
