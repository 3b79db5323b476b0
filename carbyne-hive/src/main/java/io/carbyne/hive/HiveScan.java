package io.carbyne.hive;

import io.carbyne.core.connect.TableHandle;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.scan.RowSplit;
import io.carbyne.core.scan.ScanEstimates;
import io.carbyne.core.scan.TableScan;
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

/** One of a query's scans, at the version that its job was told of. */
record HiveScan(TableScan scan, Projection columns) {
  static HiveScan of(
      Configuration job, @Nullable ExprNodeDesc predicate, Function<Schema, Projection> columns) {
    TableHandle table = Pin.tableOfJob(job);
    Snapshot snapshot = Pin.ofJob(job, table);
    Schema schema = snapshot.definition().schema();
    TableScan all = table.reader().scan(snapshot);
    return new HiveScan(
        predicate == null ? all : all.where(new Predicates(schema).loosely(predicate)),
        columns.apply(schema));
  }

  /** What statistics and indexes leave to be read, with no encoding. */
  InputEstimator.Estimation size() {
    long rows = scan.pruning().rows();
    // A count reads no column, and still has work for each row.
    double bytesPerRow = 1 + new ScanEstimates(scan).plainBytesPerRow(columns.schema());
    return new InputEstimator.Estimation(
        (int) Math.min(rows, Integer.MAX_VALUE), (long) (rows * bytesPerRow));
  }

  /** They name every column, since only a task's own settings say for sure which it reads. */
  InputSplit[] splits(Path folder, int wanted) {
    List<RowSplit> splits = scan.splits(columns.schema(), Math.max(1, wanted));
    long length = 1 + size().getTotalLength() / Math.max(1, splits.size());
    return IntStream.range(0, splits.size())
        .mapToObj(i -> new HiveSplit(folder, i, length, splits.get(i).select(columns.table())))
        .toArray(InputSplit[]::new);
  }
}
