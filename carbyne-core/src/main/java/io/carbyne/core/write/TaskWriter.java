package io.carbyne.core.write;

import io.carbyne.core.connect.task.SortSpace;
import io.carbyne.core.manifest.ManifestPart;
import io.carbyne.core.meta.Partition;
import io.carbyne.core.meta.SortScope;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.sort.RowOrder;
import io.carbyne.core.sort.Sorter;
import io.carbyne.format.type.Schema;
import io.carbyne.format.vector.Batch;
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
  private final @Nullable Sorter sorter;
  private final Set<Partition> seen = new HashSet<>();

  TaskWriter(WritePlan plan, SortSpace space) {
    TableDefinition definition = plan.definition();
    schema = definition.schema();
    partitions = new PartitionColumns(definition);
    files = new RollingWriter(plan);
    List<Integer> keys =
        new ArrayList<>(plan.mixesPartitions() ? partitions.positions() : List.of());
    if (definition.sortScope() != SortScope.NO_SORT) {
      definition.sortColumns().forEach(column -> keys.add(schema.fields().indexOf(column)));
    }
    Sorter.Overflow overflow =
        definition.sortScope() == SortScope.BATCH_SORT && !plan.mixesPartitions()
            ? Sorter.Overflow.EMIT
            : Sorter.Overflow.SPILL;
    sorter =
        keys.isEmpty()
            ? null
            : new Sorter(
                partitions.extendedSchema(), new RowOrder(keys), space, overflow, this::store);
  }

  /** Copies the rows, which have a vector for each of the table's columns. */
  public void write(Batch batch) {
    for (int i = 0; i < schema.fields().size(); i++) {
      NullChecks.check(schema.fields().get(i), batch.column(i));
    }
    Batch extended = partitions.extend(batch);
    // Count partitions now, so that a write with too many fails before a long sort rather than
    // after it.
    partitions.forEachRun(extended, (partition, from, to) -> seen.add(partition));
    WritePlan.checkPartitionCount(seen.size());
    if (sorter == null) {
      store(extended);
    } else {
      sorter.add(extended);
    }
  }

  private void store(Batch extended) {
    Batch rows =
        new Batch(extended.columns().subList(0, schema.fields().size()), extended.rowCount());
    partitions.forEachRun(
        extended, (partition, from, to) -> files.write(partition, rows, from, to));
  }

  public ManifestPart finish() {
    if (sorter != null) {
      sorter.finish();
    }
    return files.finish();
  }

  @Override
  public void close() {
    try (sorter) {
      files.close();
    }
  }
}
