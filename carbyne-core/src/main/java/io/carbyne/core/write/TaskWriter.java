package io.carbyne.core.write;

import static java.util.Objects.requireNonNull;

import io.carbyne.core.connect.task.SortSpace;
import io.carbyne.core.manifest.ManifestPart;
import io.carbyne.core.manifest.RowNotes;
import io.carbyne.core.meta.Partition;
import io.carbyne.core.meta.SortScope;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.sort.ClusterSort;
import io.carbyne.core.sort.RowOrder;
import io.carbyne.core.sort.Sorter;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.LongVector;
import io.carbyne.format.vector.Vector;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Writes one task's rows. They are sorted by partition first, so one file is open at a time however
 * many partitions there are. Closing the writer before it has finished deletes its files.
 */
public final class TaskWriter implements AutoCloseable {
  private final Schema schema;
  private final PartitionColumns partitions;
  private final RollingWriter files;
  private final @Nullable TaskSort sorter;
  private final @Nullable ClusterSort clusters;
  private final boolean clustersInBatches;
  private final @Nullable RowTracker tracker;
  private final Set<Partition> seen = new HashSet<>();
  private @Nullable Partition clustering;

  TaskWriter(WritePlan plan, SortSpace all) {
    TableDefinition definition = plan.definition();
    schema = definition.schema();
    partitions = new PartitionColumns(definition);
    files = new RollingWriter(plan);
    boolean keyed = definition.primaryKey().isPresent();
    SortSpace space = keyed ? all.halved() : all;
    tracker = keyed || plan.marksUpdates() ? new RowTracker(plan, space) : null;
    List<Field> sorted = new ArrayList<>(partitions.extendedSchema().fields());
    sorted.addAll(tracker == null ? List.of() : RowTracker.COLUMNS);
    List<Integer> keys =
        new ArrayList<>(plan.mixesPartitions() ? partitions.positions() : List.of());
    if (definition.sortScope() != SortScope.NO_SORT) {
      definition.sortColumns().forEach(column -> keys.add(schema.fields().indexOf(column)));
    }
    Sorter.Overflow overflow =
        definition.sortScope() == SortScope.BATCH_SORT && !plan.mixesPartitions()
            ? Sorter.Overflow.EMIT
            : Sorter.Overflow.SPILL;
    boolean clustered =
        !definition.clusterColumns().isEmpty() && definition.sortScope() != SortScope.NO_SORT;
    SortSpace each = clustered && !keys.isEmpty() ? space.halved() : space;
    clustersInBatches = definition.sortScope() == SortScope.BATCH_SORT;
    clusters =
        clustered
            ? plan.newClusterSort(new Schema(sorted), each, this::store, files::endPage)
            : null;
    sorter =
        keys.isEmpty()
            ? null
            : new TaskSort(
                new Schema(sorted),
                new RowOrder(keys),
                each,
                overflow,
                this::cluster,
                this::endRun);
  }

  /** Copies the rows, which have a vector for each of the table's columns. */
  public void write(Batch batch) {
    write(batch, KeyEntries.Kind.EVENT, null);
  }

  /**
   * Copies rows of one kind.
   *
   * @param orders each row's place in a stream, or null if the rows are in no order
   */
  public void write(Batch batch, KeyEntries.Kind kind, @Nullable Vector orders) {
    for (int i = 0; i < schema.fields().size(); i++) {
      NullChecks.check(schema.fields().get(i), batch.column(i));
    }
    Batch extended = partitions.extend(batch);
    // Count partitions now, so that a write with too many fails before a long sort rather than
    // after it.
    partitions.forEachRun(extended, (partition, from, to) -> seen.add(partition));
    WritePlan.checkPartitionCount(seen.size());
    if (tracker != null) {
      List<Vector> columns = new ArrayList<>(extended.columns());
      columns.add(kind.column(batch.rowCount()));
      columns.add(orders != null ? orders : KeyEntries.nulls(Type.BIGINT, batch.rowCount()));
      extended = new Batch(columns, batch.rowCount());
    }
    if (sorter == null) {
      cluster(extended);
    } else {
      sorter.add(extended);
    }
  }

  /**
   * Takes rows that come partition by partition, and clusters each partition's if the table asks
   * for that.
   */
  private void cluster(Batch extended) {
    ClusterSort sort = clusters;
    if (sort == null) {
      store(extended);
      return;
    }
    partitions.forEachRun(
        extended,
        (partition, from, to) -> {
          if (!partition.equals(clustering) || (clustersInBatches && sort.isFullWith(extended))) {
            sort.finish();
          }
          clustering = partition;
          sort.add(extended, from, to);
        });
  }

  private void endRun() {
    if (clusters != null) {
      clusters.finish();
    }
    files.endFile();
  }

  /** Ends the open page, for a caller that has clustered the rows itself. */
  public void endPage() {
    files.endPage();
  }

  private void store(Batch extended) {
    Batch rows =
        new Batch(extended.columns().subList(0, schema.fields().size()), extended.rowCount());
    LongVector addresses = new LongVector(Type.BIGINT);
    partitions.forEachRun(
        extended,
        (partition, from, to) -> {
          long first = files.write(partition, rows, from, to);
          for (int i = 0; tracker != null && i < to - from; i++) {
            addresses.append(first + i);
          }
        });
    if (tracker != null) {
      tracker.add(extended, addresses);
    }
  }

  /**
   * Deletes the keys of some rows from a table with a primary key. Of their other columns, only the
   * sequence column counts.
   */
  public void deleteKeys(Batch rows, Vector orders) {
    deleteKeys(rows, KeyEntries.Kind.EVENT, orders);
  }

  /** As above, for deletions of one kind. */
  public void deleteKeys(Batch rows, KeyEntries.Kind kind, Vector orders) {
    requireNonNull(tracker).deleteKeys(rows, kind, orders);
  }

  public ManifestPart finish() {
    if (sorter != null) {
      sorter.finish();
    }
    if (clusters != null) {
      clusters.finish();
    }
    RowNotes notes = tracker == null ? RowNotes.NONE : tracker.finish();
    return files.finish().with(notes);
  }

  @Override
  public void close() {
    try (sorter;
        clusters;
        tracker) {
      files.close();
    }
  }
}
