package io.carbyne.core.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbyne.core.meta.StreamMark.Epoch;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that one version of the table should hold. Only the commit that makes it changes it. */
final class Version {
  /** Stands for the time from the start of a purge to its end. */
  static final Version DROPPING = new Version();

  /** Stands for the time when there is no table. */
  static final Version NO_TABLE = new Version();

  /** How far a stream or an application has written. */
  record Mark(long generation, @Nullable Epoch last, long rows) {}

  @Nullable Version previous;
  long number = -1;
  String commitId = "";
  long horizon;

  String tableId = "";
  Columns columns = Columns.numberedFrom(1);
  int nextFieldId;
  Set<Row> rows = new HashSet<>();

  /** The ids of the rows that its commit wrote, some perhaps with the values that they had. */
  final Set<Long> written = new HashSet<>();

  Set<String> labels = new HashSet<>();
  Map<String, Mark> marks = new HashMap<>();
  Set<String> dataMaps = new HashSet<>();
  boolean keyed;

  /** Whether its commit only added rows, with no regard to the others. */
  boolean isBlindAppend;

  long lastRestore;

  /** Whether its commit gave segments new manifests, beside which no compaction's moves lie. */
  boolean replacedManifests;

  Map<String, Version> tags = new HashMap<>();

  /** Whether the table is kept only so that its drop can be undone. */
  boolean dropped;

  /** Whether a purge has claimed the dropped table, so that it can never come back. */
  boolean doomed;

  /** The next version, as yet with the same content. */
  Version next() {
    Version next = new Version();
    next.previous = exists() ? this : null;
    next.number = number + 1;
    next.horizon = horizon;
    next.tableId = tableId;
    next.columns = columns;
    next.nextFieldId = nextFieldId;
    next.rows.addAll(rows);
    next.labels.addAll(labels);
    next.marks.putAll(marks);
    next.dataMaps.addAll(dataMaps);
    next.keyed = keyed;
    next.lastRestore = lastRestore;
    next.tags.putAll(tags);
    next.dropped = dropped;
    next.doomed = doomed;
    return next;
  }

  boolean exists() {
    return number >= 0;
  }

  boolean isLive() {
    return exists() && !dropped;
  }

  /** Whether an older version can be read and restored at this one. */
  boolean keeps(long older) {
    return older >= horizon || tags.values().stream().anyMatch(tagged -> tagged.number == older);
  }

  /** This version and those before it, newest first. */
  Stream<Version> lineage() {
    return Stream.iterate(this, Objects::nonNull, version -> version.previous);
  }

  boolean descendsFrom(Version other) {
    return lineage().anyMatch(other::equals);
  }

  void add(Collection<Row> added, Columns written) {
    assertThat(columns.widened() || !written.widened()).as("the rows fit the columns").isTrue();
    added.forEach(row -> this.written.add(row.id()));
    if (keyed) {
      added.forEach(row -> rows.removeIf(old -> old.id() == row.id()));
    }
    added.forEach(row -> rows.add(columns.read(row, written)));
  }

  /** Changes the columns, and keeps the rows. */
  void alter(Columns changed) {
    Columns before = columns;
    List<Row> kept = List.copyOf(rows);
    columns = changed;
    rows.clear();
    add(kept, before);
    changed.schema().fields().forEach(field -> nextFieldId = Math.max(nextFieldId, field.id() + 1));
  }

  @Override
  public String toString() {
    return "version " + number;
  }
}
