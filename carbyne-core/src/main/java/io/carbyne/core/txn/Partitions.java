package io.carbyne.core.txn;

import io.carbyne.core.log.Draft;
import io.carbyne.core.meta.Bucketing;
import io.carbyne.core.meta.DataFile;
import io.carbyne.core.meta.Partition;
import io.carbyne.core.meta.PartitionExpiry;
import io.carbyne.core.meta.PartitionField;
import io.carbyne.core.meta.SchemaMapping;
import io.carbyne.core.meta.Segment;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.filter.Filter;
import io.carbyne.format.filter.Match;
import io.carbyne.format.filter.Statistics;
import io.carbyne.format.type.Layout;
import io.carbyne.format.type.Value;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Predicate;

/** Lists and removes a table's partitions. */
public record Partitions(Table table) {
  /** The partitions that hold rows, in order. */
  public List<Partition> list(Snapshot snapshot) {
    Set<Partition> partitions = new TreeSet<>();
    for (Segment segment : snapshot.liveSegments()) {
      Function<DataFile, Partition> partitionOf = partitionOf(snapshot, segment.schema());
      table.liveFiles(segment).forEach(file -> partitions.add(partitionOf.apply(file)));
    }
    return List.copyOf(partitions);
  }

  /** Drops the chosen partitions, and returns whether there were any. */
  public boolean drop(Function<TableDefinition, Predicate<Partition>> chooser) {
    AtomicBoolean dropped = new AtomicBoolean();
    table.commit(
        "DROP PARTITION",
        draft -> dropped.set(remove(draft, chooser.apply(draft.base().definition())) > 0));
    return dropped.get();
  }

  /**
   * Drops the partitions that have outlived the table's {@code EXPIRE_AFTER} by a time, and returns
   * the number of their rows.
   */
  public long expire(Instant now) {
    AtomicLong rows = new AtomicLong();
    table.commit(
        "EXPIRE PARTITIONS",
        draft ->
            rows.set(
                PartitionExpiry.of(draft.base().definition())
                    .map(expiry -> remove(draft, expiry.expiredAt(now)))
                    .orElse(0L)));
    return rows.get();
  }

  /** Removes the chosen partitions in a draft, and returns the number of rows removed. */
  long remove(Draft draft, Predicate<Partition> chosen) {
    long rows = 0;
    for (Segment segment : draft.base().liveSegments()) {
      Function<DataFile, Partition> partitionOf = partitionOf(draft.base(), segment.schema());
      Segment left =
          segment.without(
              table.liveFiles(segment).stream()
                  .filter(file -> chosen.test(partitionOf.apply(file)))
                  .toList(),
              Map.of());
      draft.put(left);
      rows += segment.rowCount() - (left.isLive() ? left.rowCount() : 0);
    }
    draft.note("rows removed", rows);
    return rows;
  }

  public static Function<DataFile, Partition> partitionOf(Snapshot snapshot, int schema) {
    return partitionOf(snapshot.definition(), snapshot.mapping(schema));
  }

  /**
   * As {@link #partitionOf}, and followed by the file's bucket if it has one. Only files that agree
   * in this can be merged.
   */
  public static Function<DataFile, Partition> partitionAndBucketOf(Snapshot snapshot, int schema) {
    Function<DataFile, Partition> partitionOf = partitionOf(snapshot, schema);
    if (snapshot.definition().bucketing() == null) {
      return partitionOf;
    }
    return file -> {
      List<Optional<Value>> values = new ArrayList<>(partitionOf.apply(file).values());
      values.add(Optional.of(Value.of(Bucketing.bucketOf(file))));
      return new Partition(values);
    };
  }

  /** Gives a file's partition in the table's types, which may have widened since it was written. */
  static Function<DataFile, Partition> partitionOf(TableDefinition current, SchemaMapping mapping) {
    return file -> {
      List<Optional<Value>> values = new ArrayList<>();
      try {
        for (PartitionField level : current.partitioning()) {
          values.add(
              file.partition().values().get(values.size()).map(v -> toCurrent(level, v, mapping)));
        }
      } catch (IndexOutOfBoundsException | ClassCastException e) {
        throw new CarbyneException(
            ErrorCode.CORRUPT,
            "The manifest beside %s does not match the table's partitioning. Restore it and the log from a copy."
                .formatted(file.path()),
            e);
      }
      return new Partition(values);
    };
  }

  private static Value toCurrent(PartitionField level, Value stored, SchemaMapping mapping) {
    Value value = level.isIdentity() ? mapping.toCurrent(level.column().id(), stored) : stored;
    Layout layout = level.type().layout();
    return layout.isBytes()
        ? (Value.Bytes) value
        : layout == Layout.INTEGRAL ? (Value.Integral) value : (Value.Real) value;
  }

  /** The partitions whose rows pass a filter, unless it reads a column that is not a level. */
  public static Optional<Predicate<Partition>> passing(TableDefinition definition, Filter filter) {
    List<Integer> levels =
        definition.partitioning().stream().map(l -> l.isIdentity() ? l.column().id() : -1).toList();
    if (!levels.containsAll(filter.columnIds())) {
      return Optional.empty();
    }
    return Optional.of(
        partition ->
            filter
                    .mapLeaves(
                        leaf ->
                            Filter.Constant.of(
                                leaf.holdsFor(partition.value(levels.indexOf(leaf.columnId())))))
                    .match(id -> Statistics.EMPTY)
                == Match.ALL);
  }
}
