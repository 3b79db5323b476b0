package io.carbyne.spark.stream;

import static java.util.Objects.requireNonNull;

import io.carbyne.core.connect.MicroBatchOperation;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.spark.data.SparkTypes;
import io.carbyne.spark.write.SegmentWrite;
import java.util.Set;
import org.apache.spark.sql.connector.catalog.Column;
import org.apache.spark.sql.connector.catalog.SupportsWrite;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.write.BatchWrite;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.Write;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.jspecify.annotations.Nullable;

/**
 * One attempt at a micro-batch, presented as a table to append to, so that Spark matches and checks
 * the columns.
 */
public final class BatchTarget implements SupportsWrite {
  private final MicroBatchOperation batch;
  private @Nullable Snapshot committed;

  public BatchTarget(MicroBatchOperation batch) {
    this.batch = batch;
  }

  public Snapshot committed() {
    return requireNonNull(committed);
  }

  @Override
  public String name() {
    return batch.handle().storage().location();
  }

  @Override
  public Column[] columns() {
    return SparkTypes.columns(batch.handle().definition().schema());
  }

  @Override
  public Set<TableCapability> capabilities() {
    return Set.of(TableCapability.BATCH_WRITE);
  }

  @Override
  public WriteBuilder newWriteBuilder(LogicalWriteInfo info) {
    Write write =
        new Write() {
          @Override
          public BatchWrite toBatch() {
            // There is nothing to abort here, since the sink's transaction aborts itself.
            return new SegmentWrite(
                batch.handle(), messages -> committed = batch.commit(messages), () -> {});
          }
        };
    return new WriteBuilder() {
      @Override
      public Write build() {
        return write;
      }
    };
  }
}
