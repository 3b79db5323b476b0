package io.carbyne.core.maintain;

import io.carbyne.core.log.TableFolder;
import io.carbyne.core.manifest.ManifestEraser;
import io.carbyne.core.meta.Lease;
import io.carbyne.core.meta.Segment;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.meta.StreamMark;
import io.carbyne.core.txn.Table;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the places in a table's folder where a deleted value can outlast a forced clean-up. */
public final class Remnants {
  private static final String STREAMS = "_streams";

  /** The folder of Spark's state stores in a checkpoint. Its other files hold only positions. */
  private static final String STATE = "state";

  private final Table table;
  private final Snapshot snapshot;

  private Remnants(Table table) {
    this.table = table;
    this.snapshot = table.snapshot();
  }

  /** A line for each place, with what removes it. No value is searched for. */
  public static List<String> in(Table table) {
    Remnants remnants = new Remnants(table);
    return Stream.of(
            remnants.deletedRows(),
            remnants.tags(),
            remnants.tombstones(),
            remnants.streams(),
            remnants.stagedFiles(),
            remnants.damagedLog())
        .flatMap(lines -> lines)
        .toList();
  }

  private Stream<String> deletedRows() {
    long count = snapshot.liveSegments().stream().filter(this::hasTraces).count();
    return count == 0
        ? Stream.empty()
        : Stream.of(
            "segments with deleted rows or their statistics (%s): ALTER TABLE ... COMPACT 'PURGE'"
                .formatted(count));
  }

  private boolean hasTraces(Segment segment) {
    return !segment.state().deletes().isEmpty()
        || ManifestEraser.hasTraces(segment, snapshot.schemas().get(segment.schema()));
  }

  private Stream<String> tags() {
    return snapshot.tags().values().stream()
        .map(
            tag ->
                "tag %s, of version %s: ALTER TABLE ... DROP TAG"
                    .formatted(tag.name(), tag.version()))
        .sorted();
  }

  private Stream<String> tombstones() {
    return snapshot.tombstones().isEmpty()
        ? Stream.empty()
        : Stream.of("tombstones of deleted keys: CLEAN FILES with force");
  }

  /** Log entries hold the least and greatest values of segments, and no clean-up deletes these. */
  private Stream<String> damagedLog() {
    return table.storage().list(TableFolder.DAMAGED).isEmpty()
        ? Stream.empty()
        : Stream.of(
            "log files that a repair set aside in %s: delete that folder"
                .formatted(TableFolder.DAMAGED));
  }

  private Stream<String> streams() {
    return snapshot.streams().values().stream().flatMap(this::stateOf).sorted();
  }

  private Stream<String> stateOf(StreamMark mark) {
    if (!mark.checkpoint().isEmpty()) {
      return table.storage().list(mark.checkpoint()).contains(STATE)
          ? Stream.of("state of stream %s: DROP STREAM".formatted(mark.name()))
          : Stream.empty();
    }
    StreamMark.Epoch last = mark.last();
    return last != null && mark.name().equals(Lease.keyOf(last.queryId()))
        ? Stream.of(
            "state of %s, outside the table: delete its checkpoints and savepoints"
                .formatted(mark.name()))
        : Stream.empty();
  }

  private Stream<String> stagedFiles() {
    // Release 0.1.0 copies what it commits, so none of its staged files belongs to the table.
    Stream<String> older =
        table.storage().list(STREAMS).stream()
            .filter(name -> name.startsWith("staged_"))
            .map(name -> STREAMS + "/" + name)
            .filter(folder -> !table.storage().list(folder).isEmpty());
    return Stream.concat(older, withUncommittedWrites())
        .map("files that Flink has staged in %s: let the job commit them, or clear them"::formatted)
        .sorted();
  }

  private Stream<String> withUncommittedWrites() {
    List<String> folders = new TableFolder(table.storage()).stagingFolders();
    if (folders.isEmpty()) {
      return Stream.empty();
    }
    Set<String> committed =
        snapshot.liveSegments().stream()
            .flatMap(segment -> table.liveFiles(segment).stream())
            .map(file -> file.path().substring(0, file.path().lastIndexOf('/')))
            .collect(Collectors.toSet());
    return folders.stream()
        .filter(
            folder -> !committed.containsAll(writesIn(new StagingFolder(table.storage(), folder))));
  }

  private static List<String> writesIn(StagingFolder folder) {
    Stream<String> claimed =
        folder.groupsBelow(Long.MAX_VALUE).stream()
            .flatMap(group -> folder.claimedIn(group, Long.MAX_VALUE).stream());
    return Stream.concat(folder.unclaimedFrom(0).stream(), claimed).map(folder::pathOf).toList();
  }
}
