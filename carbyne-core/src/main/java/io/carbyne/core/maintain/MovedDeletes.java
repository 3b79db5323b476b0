package io.carbyne.core.maintain;

import static java.util.Objects.requireNonNull;

import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.manifest.DeletionVectors;
import io.carbyne.core.meta.DataFile;
import io.carbyne.core.meta.Segment;
import io.carbyne.core.scan.RowAddresses;
import io.carbyne.core.scan.RowSet;
import io.carbyne.core.txn.Table;
import io.carbyne.core.txn.Transaction;
import io.carbyne.format.file.DataFileReader;
import io.carbyne.format.storage.Storage;
import io.carbyne.format.type.Schema;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.BatchReader;
import io.carbyne.format.vector.LongVector;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.roaringbitmap.RoaringBitmap;

/** Finds, in a compaction's new files, the rows that others have deleted from its sources. */
final class MovedDeletes {
  /** One task's file of old addresses, and the new files that it describes in turn. */
  private record Moves(String path, int firstFile, List<Integer> rowCounts)
      implements Serializable {}

  private record Search(Storage storage, RowSet gone) implements Tasks.Work<Moves, RowSet> {
    @Override
    public RowSet apply(Moves moves) {
      RowSet found = new RowSet();
      try (DataFileReader file = DataFileReader.open(storage.open(moves.path))) {
        BatchReader batches = file.scan(Schema.of(FileRewriter.OLD_ADDRESS));
        int number = 0;
        int position = 0;
        for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
          LongVector addresses = (LongVector) batch.column(0);
          for (int row = 0; row < batch.rowCount(); row++, position++) {
            if (position == moves.rowCounts.get(number)) {
              number++;
              position = 0;
            }
            if (gone.contains(addresses.get(row))) {
              found.add(RowAddresses.of(moves.firstFile + number, position));
            }
          }
        }
      }
      return found;
    }
  }

  private final Table table;
  private final Tasks tasks;
  private final RowAddresses addresses;
  private final List<CompactionTask> rewrites;
  private final List<Moves> moves = new ArrayList<>();
  private final RowSet moved = new RowSet();
  private List<Segment> seen;

  MovedDeletes(
      Transaction transaction,
      Tasks tasks,
      List<Segment> sources,
      List<CompactionTask> rewrites,
      List<FileRewriter.Output> outputs,
      List<DataFile> newFiles) {
    this.table = transaction.table();
    this.tasks = tasks;
    this.addresses = new RowAddresses(transaction.begin());
    this.rewrites = rewrites;
    this.seen = sources;
    int first = 0;
    for (FileRewriter.Output output : outputs) {
      int end = first + output.files().totals().files();
      moves.add(
          new Moves(
              output.moves(),
              first,
              newFiles.subList(first, end).stream().map(DataFile::rowCount).toList()));
      first = end;
    }
  }

  /**
   * Returns the deleted positions by new file, given the sources' current state. Only deletes since
   * the last call are searched for.
   */
  Map<Integer, RoaringBitmap> asOf(List<Segment> sources) {
    RowSet gone = new RowSet();
    for (int i = 0; i < sources.size(); i++) {
      addGone(seen.get(i), sources.get(i), gone);
    }
    Set<Integer> files = gone.files().boxed().collect(Collectors.toSet());
    List<Moves> affected =
        IntStream.range(0, rewrites.size())
            .filter(i -> rewrites.get(i).files().anyMatch(files::contains))
            .mapToObj(moves::get)
            .toList();
    tasks.map(affected, new Search(table.storage(), gone)).forEach(moved::addAll);
    seen = sources;
    Map<Integer, RoaringBitmap> byFile = new TreeMap<>();
    moved
        .files()
        .forEach(file -> byFile.put(file, requireNonNull(moved.positionsIn(file)).clone()));
    return byFile;
  }

  private void addGone(Segment before, Segment now, RowSet gone) {
    for (int file = 0; file < before.fileCount(); file++) {
      int number = addresses.firstFileOf(before) + file;
      if (before.hasFile(file) && !now.hasFile(file)) {
        gone.addWholeFile(number);
      } else if (!Objects.equals(before.deletesOf(file), now.deletesOf(file))) {
        gone.add(number, DeletionVectors.read(table.storage(), now.deletesOf(file)));
      }
    }
  }
}
