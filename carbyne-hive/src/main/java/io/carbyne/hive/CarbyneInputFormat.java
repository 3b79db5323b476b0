package io.carbyne.hive;

import io.carbyne.core.connect.Split;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.exec.SerializationUtilities;
import org.apache.hadoop.hive.ql.exec.Utilities;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedInputFormatInterface;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedSupport;
import org.apache.hadoop.hive.ql.io.CombineHiveInputFormat;
import org.apache.hadoop.hive.ql.plan.TableScanDesc;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapred.FileInputFormat;
import org.apache.hadoop.mapred.InputFormat;
import org.apache.hadoop.mapred.InputSplit;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.RecordReader;
import org.apache.hadoop.mapred.Reporter;

/**
 * Plans a table's splits, and reads them as vectorized batches or as rows, as Hive's plan requires.
 */
public final class CarbyneInputFormat
    implements InputFormat<NullWritable, Writable>,
        VectorizedInputFormatInterface,
        CombineHiveInputFormat.AvoidSplitCombination {
  @Override
  public InputSplit[] getSplits(JobConf job, int wanted) {
    String predicate = job.get(TableScanDesc.FILTER_EXPR_CONF_STR);
    return HiveScan.of(
            job,
            predicate == null ? null : SerializationUtilities.deserializeExpression(predicate),
            table -> Projection.ofJob(table, job))
        .splits(FileInputFormat.getInputPaths(job)[0], wanted);
  }

  @Override
  public RecordReader<NullWritable, Writable> getRecordReader(
      InputSplit given, JobConf job, Reporter reporter) {
    Split split = ((HiveSplit) given).decode(job);
    Projection columns = Projection.ofJob(split.projection(), job);
    Rows.Form form =
        Utilities.getIsVectorized(job)
            ? new VectorForm(Utilities.getVectorizedRowBatchCtx(job), columns)
            : new RowForm(HiveTypes.of(job).zone(), columns);
    return new Rows(split.select(columns.schema()).open(), form);
  }

  @Override
  public VectorizedSupport.Support[] getSupportedFeatures() {
    return new VectorizedSupport.Support[] {VectorizedSupport.Support.DECIMAL_64};
  }

  @Override
  public boolean shouldSkipCombine(Path path, Configuration settings) {
    return true;
  }
}
