package io.carbyne.spark.inspect;

import static java.util.Objects.requireNonNull;

import io.carbyne.core.connect.MetadataScan;
import io.carbyne.core.connect.MetadataSplit;
import io.carbyne.format.vector.BatchReader;
import io.carbyne.spark.data.SparkBatch;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** Reads a metadata table in tasks, so that the driver holds none of its rows. */
record SparkMetadataScan(String description, StructType readSchema, MetadataScan scan)
    implements Scan, Batch {
  private record Part(MetadataSplit split) implements InputPartition {}

  @Override
  public Batch toBatch() {
    return this;
  }

  @Override
  public ColumnarSupportMode columnarSupportMode() {
    return ColumnarSupportMode.SUPPORTED;
  }

  @Override
  public InputPartition[] planInputPartitions() {
    return scan.splits(SparkSession.active().sparkContext().defaultParallelism()).stream()
        .map(Part::new)
        .toArray(InputPartition[]::new);
  }

  @Override
  public PartitionReaderFactory createReaderFactory() {
    return new Readers(readSchema);
  }

  private record Readers(StructType schema) implements PartitionReaderFactory {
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
      BatchReader batches = ((Part) partition).split.open();
      SparkBatch views = new SparkBatch(schema);
      return new PartitionReader<>() {
        private @Nullable ColumnarBatch rows;

        @Override
        public boolean next() {
          rows = Optional.ofNullable(batches.next()).map(views::view).orElse(null);
          return rows != null;
        }

        @Override
        public ColumnarBatch get() {
          return requireNonNull(rows);
        }

        @Override
        public void close() {
          batches.close();
        }
      };
    }
  }
}
