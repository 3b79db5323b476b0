package io.carbyne.core.maintain;

import io.carbyne.core.connect.task.Scratch;
import io.carbyne.core.connect.task.SortSpace;
import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.manifest.ManifestPart;
import io.carbyne.core.sort.ClusterSort;
import io.carbyne.core.sort.RowOrder;
import io.carbyne.core.sort.RunMerger;
import io.carbyne.core.sort.Sorter;
import io.carbyne.core.txn.MovedRows;
import io.carbyne.core.write.TaskWriter;
import io.carbyne.core.write.WritePlan;
import io.carbyne.format.file.DataFileWriter;
import io.carbyne.format.file.ScanMetrics;
import io.carbyne.format.file.WriteOptions;
import io.carbyne.format.storage.Storage;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.BatchReader;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;

/**
 * One task of a compaction. Beside its data files it writes each row's old address, in the rows'
 * new order, so that deletes made meanwhile can follow them.
 *
 * @param plan one that writes rows in the order given
 * @param order by the positions of columns
 * @param clusters whether the rows are laid out by the table's cluster columns instead
 */
record FileRewriter(WritePlan plan, List<Integer> order, boolean clusters, Scratch scratch)
    implements Tasks.Work<CompactionTask, FileRewriter.Output> {

  private static final int MAX_OPEN_FILES = 64;

  /** An open file holds a page as stored, the same decoded, and its share of a round of merging. */
  private static final int PAGES_PER_OPEN_FILE = 3;

  /** The data files, and the path of the file of old addresses. */
  record Output(ManifestPart files, String moves) implements Serializable {}

  @Override
  public Output apply(CompactionTask task) {
    SortSpace space = scratch.space();
    int width = plan.definition().schema().fields().size();
    String path = plan.folder() + "/moves-" + UUID.randomUUID() + DataFileWriter.SUFFIX;
    Storage storage = plan.storage();
    try (TaskWriter files = plan.newWriter(space);
        DataFileWriter moves =
            new DataFileWriter(
                storage.create(path),
                storage.location() + "/" + path,
                Schema.of(MovedRows.OLD_ADDRESS),
                WriteOptions.DEFAULTS)) {
      Consumer<Batch> output =
          batch -> {
            files.write(new Batch(batch.columns().subList(0, width), batch.rowCount()));
            moves.write(new Batch(List.of(batch.column(width)), batch.rowCount()));
          };
      for (CompactionTask.Group group : task.groups()) {
        if (clusters) {
          try (ClusterSort sort =
              plan.newClusterSort(withAddress(), space, output, files::endPage)) {
            group
                .sources()
                .forEach(
                    source -> open(source).forEach(rows -> sort.add(rows, 0, rows.rowCount())));
            sort.finish();
          }
        } else {
          copy(group.sources(), space, output);
        }
      }
      moves.finish();
      return new Output(files.finish(), path);
    }
  }

  private void copy(List<CompactionTask.Source> sources, SortSpace space, Consumer<Batch> output) {
    boolean sorted = sources.stream().allMatch(CompactionTask.Source::sorted);
    long memory =
        PAGES_PER_OPEN_FILE * sources.stream().mapToLong(CompactionTask.Source::pageBytes).sum();
    if (sorted && (order.isEmpty() || sources.size() == 1)) {
      sources.forEach(source -> open(source).forEach(output));
    } else if (sorted && sources.size() <= MAX_OPEN_FILES && memory <= space.memoryBytes()) {
      List<BatchReader> runs = sources.stream().map(FileRewriter::open).toList();
      try {
        RunMerger.merge(runs, withAddress(), new RowOrder(order), output);
      } finally {
        runs.forEach(BatchReader::close);
      }
    } else {
      try (Sorter sorter =
          new Sorter(withAddress(), new RowOrder(order), space, Sorter.Overflow.SPILL, output)) {
        sources.forEach(source -> open(source).forEach(sorter::add));
        sorter.finish();
      }
    }
  }

  private static BatchReader open(CompactionTask.Source source) {
    return source.rows().open(new ScanMetrics());
  }

  private Schema withAddress() {
    List<Field> fields = new ArrayList<>(plan.definition().schema().fields());
    fields.add(MovedRows.OLD_ADDRESS);
    return new Schema(fields);
  }
}
