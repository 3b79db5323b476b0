package io.carbyne.arrow;

import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.BatchReader;
import io.carbyne.sdk.Query;
import java.io.IOException;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * Exposes a scan as an Arrow stream. Each batch has new buffers, so a consumer may keep it after
 * loading the next.
 */
final class ScanStream extends ArrowReader {
  private final Schema schema;
  private final BatchReader batches;
  private long bytes;

  ScanStream(Query scan, BufferAllocator allocator) {
    super(allocator);
    this.schema = new Schema(ArrowTypes.toFields(scan.columns()));
    this.batches = scan.batches();
  }

  @Override
  public boolean loadNextBatch() throws IOException {
    prepareLoadNextBatch();
    Batch batch = batches.next();
    if (batch == null) {
      return false;
    }
    try (BatchExport export = new BatchExport(allocator)) {
      loadRecordBatch(export.of(batch));
      bytes += export.bytes();
    }
    return true;
  }

  /** The size of the batches so far. */
  @Override
  public long bytesRead() {
    return bytes;
  }

  @Override
  protected void closeReadSource() {
    batches.close();
  }

  @Override
  protected Schema readSchema() {
    return schema;
  }
}
