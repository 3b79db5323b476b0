package io.carbyne.hive;

import io.carbyne.core.connect.Planner;
import io.carbyne.core.connect.Split;
import io.carbyne.core.connect.TableHandle;
import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.plan.ScanNode;
import io.carbyne.format.type.Schema;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.metadata.InputEstimator;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.mapred.InputSplit;
import org.jspecify.annotations.Nullable;

/** One of a query's scans, at the version that the job's configuration names. */
record HiveScan(ScanNode scan) {
  static HiveScan of(
      Configuration job, @Nullable ExprNodeDesc predicate, Function<Schema, Projection> columns) {
    TableHandle table = PinnedSnapshot.tableOfJob(job);
    // Hive compares strings by their bytes, whatever their collation.
    ScanNode all = table.scan(PinnedSnapshot.ofJob(job, table)).withoutCollations();
    ScanNode scan = all.select(columns.apply(all.schema()).schema());
    return new HiveScan(
        predicate == null ? scan : scan.where(List.of(new Predicates(scan).loosely(predicate))));
  }

  /** Estimates the rows and unencoded bytes that remain after pruning by statistics and indexes. */
  InputEstimator.Estimation size() {
    long rows = scan.statistics().candidateRows();
    // One byte is added, since a count reads no column but still does work for each row.
    double bytesPerRow = 1 + scan.statistics().plainBytesPerRow();
    return new InputEstimator.Estimation(
        (int) Math.min(rows, Integer.MAX_VALUE), (long) (rows * bytesPerRow));
  }

  /**
   * Plans splits that name every column, since only a task's configuration says reliably which
   * columns it reads.
   */
  InputSplit[] splits(Path folder, int wanted) {
    List<Split> splits = new Planner(Tasks.IN_THREAD).splits(scan, Math.max(1, wanted));
    long length = 1 + size().getTotalLength() / Math.max(1, splits.size());
    return IntStream.range(0, splits.size())
        .mapToObj(i -> new HiveSplit(folder, i, length, splits.get(i).select(scan.schema())))
        .toArray(InputSplit[]::new);
  }
}
