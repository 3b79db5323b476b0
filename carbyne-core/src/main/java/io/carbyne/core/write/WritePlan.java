package io.carbyne.core.write;

import io.carbyne.core.connect.task.SortSpace;
import io.carbyne.core.meta.SortScope;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.meta.TableProperties;
import io.carbyne.core.sort.ClusterSort;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.file.WriteOptions;
import io.carbyne.format.storage.Storage;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.vector.Batch;
import java.io.Serializable;
import java.util.List;
import java.util.function.Consumer;

/**
 * What the tasks of one write need to know.
 *
 * @param folder where the write's files go, inside the table
 * @param onePartition whether the rows are known to come one partition and bucket after another
 * @param marksUpdates whether the tasks note which of their rows are new versions of old ones
 */
public record WritePlan(
    Storage storage,
    String folder,
    TableDefinition definition,
    boolean onePartition,
    boolean marksUpdates)
    implements Serializable {

  /**
   * The number is limited, because each partition needs at least one file, and a row in the
   * committer's memory.
   */
  private static final int MAX_PARTITIONS = 100_000;

  public WritePlan(
      Storage storage, String folder, TableDefinition definition, boolean onePartition) {
    this(storage, folder, definition, onePartition, false);
  }

  public TaskWriter newWriter(SortSpace space) {
    return new TaskWriter(this, space);
  }

  /** The ids of the columns that each whole file will be sorted by. */
  public List<Integer> sortedBy() {
    return ordersWholeFiles(definition.sortColumns());
  }

  /** The ids of the columns that each whole file will be clustered by. */
  public List<Integer> clusteredBy() {
    return ordersWholeFiles(definition.clusterColumns());
  }

  private List<Integer> ordersWholeFiles(List<Field> columns) {
    SortScope scope = definition.sortScope();
    return scope == SortScope.LOCAL_SORT || scope == SortScope.GLOBAL_SORT
        ? columns.stream().map(Field::id).toList()
        : List.of();
  }

  /** Whether rows must be brought together by partition or bucket before they are written. */
  public boolean mixesPartitions() {
    return !onePartition
        && (!definition.partitioning().isEmpty() || definition.bucketing() != null);
  }

  WriteOptions writeOptions() {
    TableProperties properties = definition.properties();
    // A file can end only between pages, so a page must be much smaller than a file.
    return new WriteOptions(
        properties.blockletBytes(),
        WriteOptions.MAX_PAGE_ROWS,
        Math.min(WriteOptions.DEFAULTS.pageBytes(), properties.fileBytes() / 2),
        /* zstd= */ true,
        /* outlines= */ storage.hasSlowRequests());
  }

  /**
   * Opens a sort by the table's cluster columns, for rows that have the table's columns and perhaps
   * more after them.
   */
  public ClusterSort newClusterSort(
      Schema rows, SortSpace space, Consumer<Batch> output, Runnable endPage) {
    return new ClusterSort(
        rows,
        definition.clusterColumns().stream().map(definition.schema().fields()::indexOf).toList(),
        space,
        new ClusterSort.Output(output, endPage, writeOptions()));
  }

  public static void checkPartitionCount(int count) {
    if (count > MAX_PARTITIONS) {
      throw CarbyneException.pastLimit(
          "The write is past the limit of %s partitions, where each bucket counts as one. Write it in parts, or partition the table"
              + " more coarsely and use SORT_COLUMNS.",
          MAX_PARTITIONS);
    }
  }
}
