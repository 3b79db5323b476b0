package io.carbyne.core.maintain;

import static java.util.Objects.requireNonNull;

import io.carbyne.core.meta.DataFile;
import io.carbyne.core.meta.Partition;
import io.carbyne.core.meta.Segment;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.scan.FileScanTask;
import io.carbyne.core.scan.RowAddresses;
import io.carbyne.core.scan.ScanEstimates;
import io.carbyne.core.scan.TableScan;
import io.carbyne.core.txn.Partitions;
import io.carbyne.core.txn.Table;
import io.carbyne.format.file.WriteOptions;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Shares files out among tasks. Files of one partition and of nearby keys go together, so that the
 * new files overlap no more than they must.
 */
final class CompactionPlanner {
  /** Below this, one well-sorted file is worth more than a second task. */
  private static final long MIN_BYTES = 64 << 20;

  /** Opening a file costs about as much as copying this many bytes. */
  private static final long OPEN_BYTES = 1 << 20;

  private record Placed(FileScanTask read, Partition partition, @Nullable Value firstKey) {}

  private final Snapshot snapshot;
  private final List<Integer> sortedBy;
  private final TableScan scan;
  private final Schema projection;
  private final double rowBytes;

  CompactionPlanner(Table table, Snapshot snapshot, List<Segment> sources, List<Integer> sortedBy) {
    this.snapshot = snapshot;
    this.sortedBy = sortedBy;
    this.scan = table.reader().scan(snapshot, sources);
    List<Field> fields = new ArrayList<>(snapshot.definition().schema().fields());
    fields.add(RowAddresses.COLUMN);
    this.projection = new Schema(fields);
    this.rowBytes = new ScanEstimates(scan).plainBytesPerRow(projection);
  }

  List<CompactionTask> plan(int parallelism) {
    List<Placed> files = inOrder();
    double total = files.stream().mapToLong(file -> file.read.file().length()).sum();
    double tasks = Math.min(parallelism, Math.floor(total / MIN_BYTES));
    double target =
        total / Math.max(tasks, Math.ceil(total / snapshot.definition().properties().fileBytes()));
    List<CompactionTask> planned = new ArrayList<>();
    double before = 0;
    for (int from = 0, to = 0; from < files.size(); from = to) {
      double end = (Math.floor(before / target + 0.5) + 1) * target;
      // A file goes to the task whose byte range contains the file's midpoint.
      do {
        before += files.get(to++).read.file().length();
      } while (to < files.size() && before + files.get(to).read.file().length() / 2.0 < end);
      planned.add(taskOf(files.subList(from, to)));
    }
    return planned;
  }

  /**
   * Shares out groups that are already chosen. Each becomes a sorted run, so no task gets two of
   * one partition.
   */
  List<CompactionTask> plan(List<List<LiveFile>> groups, int parallelism) {
    Map<Map.Entry<String, Integer>, Placed> places = new HashMap<>();
    inOrder()
        .forEach(
            file ->
                places.put(Map.entry(file.read.segment().id(), file.read.file().number()), file));
    double target =
        Math.max(
            MIN_BYTES, groups.stream().mapToDouble(CompactionPlanner::cost).sum() / parallelism);
    List<List<Placed>> shares = new ArrayList<>();
    Set<Partition> partitions = new HashSet<>();
    double cost = 0;
    for (List<LiveFile> group : groups) {
      Partition partition = group.get(0).partition();
      if (shares.isEmpty() || cost >= target || partitions.contains(partition)) {
        shares.add(new ArrayList<>());
        partitions.clear();
        cost = 0;
      }
      partitions.add(partition);
      cost += cost(group);
      List<Placed> share = shares.get(shares.size() - 1);
      group.forEach(
          file -> share.add(requireNonNull(places.get(Map.entry(file.segment(), file.number())))));
    }
    return shares.stream().map(this::taskOf).toList();
  }

  private static double cost(List<LiveFile> group) {
    return group.stream().mapToDouble(file -> file.bytes() + OPEN_BYTES).sum();
  }

  private List<Placed> inOrder() {
    Map<Integer, Function<DataFile, Partition>> partitions = new HashMap<>();
    List<Placed> files = new ArrayList<>();
    for (FileScanTask read : scan.files()) {
      Partition partition =
          partitions
              .computeIfAbsent(
                  read.segment().schema(),
                  schema -> Partitions.partitionAndBucketOf(snapshot, schema))
              .apply(read.file());
      files.add(
          new Placed(
              read, partition, sortedBy.isEmpty() ? null : read.statistics(sortedBy.get(0)).min()));
    }
    Comparator<@Nullable Value> keys = Comparator.nullsFirst(Comparator.naturalOrder());
    files.sort(
        Comparator.comparing(Placed::partition)
            .thenComparing((a, b) -> keys.compare(a.firstKey, b.firstKey)));
    return files;
  }

  private CompactionTask taskOf(List<Placed> files) {
    Map<Partition, List<CompactionTask.Source>> groups = new LinkedHashMap<>();
    for (Placed file : files) {
      FileScanTask read = file.read;
      boolean sorted = Collections.indexOfSubList(read.segment().sortedBy(), sortedBy) == 0;
      long pageBytes =
          (long) (rowBytes * Math.min(read.file().rowCount(), WriteOptions.MAX_PAGE_ROWS));
      groups
          .computeIfAbsent(file.partition, partition -> new ArrayList<>())
          .add(new CompactionTask.Source(read.split(projection), read.number(), sorted, pageBytes));
    }
    return new CompactionTask(groups.values().stream().map(CompactionTask.Group::new).toList());
  }
}
