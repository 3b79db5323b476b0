package io.carbyne.spark.read;

import static java.util.Objects.requireNonNull;

import io.carbyne.core.connect.Split;
import io.carbyne.core.connect.SplitReader;
import io.carbyne.core.plan.LeafNode;
import io.carbyne.core.plan.ScanBuckets;
import io.carbyne.format.vector.Batch;
import io.carbyne.spark.catalyst.shim.Conversions;
import io.carbyne.spark.data.SparkBatch;
import io.carbyne.spark.data.SparkTasks;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;
import org.apache.spark.sql.connector.read.HasPartitionKey;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** Reads splits in Spark's tasks, as columnar batches. */
record SplitReaders(StructType schema) implements PartitionReaderFactory {

  private record Part(Split split) implements InputPartition {}

  private record BucketPart(Split split, InternalRow partitionKey) implements HasPartitionKey {}

  private record EmptyBucket(InternalRow partitionKey) implements HasPartitionKey {}

  private record NoRows() implements PartitionReader<ColumnarBatch> {
    @Override
    public boolean next() {
      return false;
    }

    @Override
    public ColumnarBatch get() {
      throw new NoSuchElementException();
    }

    @Override
    public void close() {}
  }

  /**
   * Lists every bucket, even one with no rows, because Spark imposes a join's list on the scans of
   * all the joins beneath it. The flags are those of {@link CarbyneScan#groupedByBucket}.
   */
  static InputPartition[] partitionsByBucket(LeafNode leaf, List<Boolean> bucketInKey) {
    Map<Integer, List<Split>> byBucket = SparkTasks.planner().splitsByBucket(leaf);
    int count = ScanBuckets.of(leaf).orElseThrow().bucketing().count();
    List<InputPartition> parts = new ArrayList<>();
    for (int number = 0; number < count; number++) {
      int bucket = number;
      InternalRow key =
          Conversions.row(bucketInKey.stream().map(hashed -> hashed ? bucket : 0).toList());
      List<Split> splits = byBucket.getOrDefault(bucket, List.of());
      if (splits.isEmpty()) {
        parts.add(new EmptyBucket(key));
      }
      splits.forEach(split -> parts.add(new BucketPart(split, key)));
    }
    return parts.toArray(InputPartition[]::new);
  }

  static InputPartition[] partitions(LeafNode leaf) {
    int parallelism = SparkSession.active().sparkContext().defaultParallelism();
    return SparkTasks.planner().splits(leaf, parallelism).stream()
        .map(Part::new)
        .toArray(InputPartition[]::new);
  }

  @Override
  public boolean supportColumnarReads(InputPartition partition) {
    return true;
  }

  @Override
  public PartitionReader<InternalRow> createReader(InputPartition partition) {
    throw new IllegalStateException("Carbyne's scans are always columnar");
  }

  @Override
  public PartitionReader<ColumnarBatch> createColumnarReader(InputPartition partition) {
    if (partition instanceof EmptyBucket) {
      return new NoRows();
    }
    SplitReader batches =
        (partition instanceof BucketPart part ? part.split : ((Part) partition).split).open();
    SparkBatch views = new SparkBatch(schema);
    return new PartitionReader<>() {
      private @Nullable Batch batch;

      @Override
      public boolean next() {
        batch = batches.next();
        return batch != null;
      }

      @Override
      public ColumnarBatch get() {
        return views.view(requireNonNull(batch));
      }

      @Override
      public CustomTaskMetric[] currentMetricsValues() {
        return Metrics.of(batches.metrics());
      }

      @Override
      public void close() {
        batches.close();
      }
    };
  }
}
