package io.carbyne.core.maintain;

import io.carbyne.core.meta.DataFile;
import io.carbyne.core.meta.DeletionVector;
import io.carbyne.core.meta.Partition;
import io.carbyne.core.meta.Segment;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.scan.FileScanTask;
import io.carbyne.core.scan.TableReader;
import io.carbyne.core.txn.Partitions;
import io.carbyne.format.filter.Statistics;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * What planning a compaction needs to know of one data file.
 *
 * @param number its place in its segment's manifest
 * @param partition followed by its bucket, if the table has buckets
 * @param rows deleted ones too
 * @param inOrder whether it is as a compaction would write it: in the table's present order, and
 *     indexed
 * @param keys bounds of the first sort column, which are empty if the table has none
 */
record LiveFile(
    String segment,
    int number,
    Partition partition,
    long bytes,
    long rows,
    long deletedRows,
    boolean inOrder,
    Statistics keys) {
  /** Reads the facts of some segments' files from their manifests. */
  static List<LiveFile> of(TableReader table, Snapshot snapshot, List<Segment> segments) {
    List<Integer> order = Compaction.orderOf(snapshot.definition());
    Set<Integer> clustering = Compaction.clusteringOf(snapshot.definition());
    Map<Integer, Function<DataFile, Partition>> partitions = new HashMap<>();
    List<LiveFile> files = new ArrayList<>();
    for (FileScanTask read : table.scan(snapshot, segments).files()) {
      Segment segment = read.segment();
      DataFile file = read.file();
      DeletionVector deletes = segment.deletesOf(file.number());
      files.add(
          new LiveFile(
              segment.id(),
              file.number(),
              partitions
                  .computeIfAbsent(
                      segment.schema(), schema -> Partitions.partitionAndBucketOf(snapshot, schema))
                  .apply(file),
              file.length(),
              file.rowCount(),
              deletes == null ? 0 : deletes.rows(),
              !segment.isStreamed()
                  && Collections.indexOfSubList(segment.sortedBy(), order) == 0
                  && (clustering.isEmpty() || clustering.equals(Set.copyOf(segment.clusteredBy()))),
              order.isEmpty() ? Statistics.EMPTY : read.statistics(order.get(0))));
    }
    return files;
  }

  long liveRows() {
    return rows - deletedRows;
  }

  /** About what the file would take without its deleted rows. */
  long liveBytes() {
    return (long) Math.ceil((double) bytes * liveRows() / rows);
  }

  static long liveBytes(List<LiveFile> files) {
    return files.stream().mapToLong(LiveFile::liveBytes).sum();
  }
}
