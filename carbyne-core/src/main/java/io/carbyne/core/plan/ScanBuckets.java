package io.carbyne.core.plan;

import io.carbyne.core.expr.Expr;
import io.carbyne.core.meta.Bucketing;
import io.carbyne.core.scan.TableScan;
import io.carbyne.format.type.Field;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** What a leaf reads of a table with buckets, bucket by bucket. */
public final class ScanBuckets {
  private final LeafNode leaf;
  private final Bucketing bucketing;
  private final List<Expr.Column> keys;

  private ScanBuckets(LeafNode leaf, Bucketing bucketing, List<Expr.Column> keys) {
    this.leaf = leaf;
    this.bucketing = bucketing;
    this.keys = keys;
  }

  /**
   * Empty unless the leaf can be read bucket by bucket, and gives all the columns that decide a
   * row's bucket.
   */
  public static Optional<ScanBuckets> of(LeafNode leaf) {
    ScanNode scan = leaf.scan();
    Bucketing bucketing = scan.target().snapshot().definition().bucketing();
    if (bucketing == null || !scan.isOfSnapshot() || scan.isLimited()) {
      return Optional.empty();
    }
    List<Integer> ids = fieldIdsOf(leaf);
    return ids.containsAll(bucketing.columnIds())
        ? Optional.of(
            new ScanBuckets(
                leaf,
                bucketing,
                bucketing.columnIds().stream()
                    .map(id -> leaf.output().get(ids.indexOf(id)))
                    .toList()))
        : Optional.empty();
  }

  /** For the leaf's first columns, the id of the field whose values each has, or -1. */
  private static List<Integer> fieldIdsOf(LeafNode leaf) {
    if (leaf instanceof ScanNode scan) {
      return scan.projection().fields().stream().map(Field::id).toList();
    } else if (leaf instanceof PartialScanNode partials && !partials.usesPreAggregate()) {
      return partials.partials().aggregation().keys().stream()
          .map(key -> key instanceof Expr.Column column ? column.slot() : -1)
          .toList();
    }
    return List.of();
  }

  public Bucketing bucketing() {
    return bucketing;
  }

  /** The leaf's columns that decide a row's bucket, in the order in which they are hashed. */
  public List<Expr.Column> keys() {
    return keys;
  }

  /** For the planner: the table's rows that are left to read, for each bucket that has any. */
  public Map<Integer, TableScan> rows() {
    TableScan all = leaf.scan().rows();
    return all.files().stream()
        .collect(
            Collectors.groupingBy(
                file -> Bucketing.bucketOf(file.file()),
                TreeMap::new,
                Collectors.collectingAndThen(Collectors.toList(), all::inFiles)));
  }
}
