package io.carbyne.arrow;

import io.carbyne.api.Column;
import io.carbyne.api.RowWriter;
import io.carbyne.api.Scan;
import io.carbyne.sdk.BufferedRows;
import io.carbyne.sdk.Failures;
import io.carbyne.sdk.Query;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;

/** Reads the SDK's scans as Arrow streams, and feeds Arrow's batches to its writers. */
public final class CarbyneArrow {
  private CarbyneArrow() {}

  /** A scan's rows, read as the batches are loaded. The caller closes the stream. */
  public static ArrowReader read(Scan scan, BufferAllocator allocator) {
    return new ScanStream((Query) scan, allocator);
  }

  /**
   * Adds every batch that is left in a stream, matching columns by name in any letter case. The
   * caller commits the writer, and closes both.
   */
  public static void write(ArrowReader stream, RowWriter writer) throws IOException {
    // The columns are checked even if there are no rows, so that an overwrite from the wrong source
    // cannot empty a table.
    new BatchImport(stream, Map.of())
        .add(stream.getVectorSchemaRoot().getFieldVectors(), 0, 0, (BufferedRows) writer);
    while (stream.loadNextBatch()) {
      write(stream.getVectorSchemaRoot(), stream, writer);
    }
  }

  /** Adds one batch that has no dictionaries, in the same way. */
  public static void write(VectorSchemaRoot batch, RowWriter writer) {
    write(batch, new DictionaryProvider.MapDictionaryProvider(), writer);
  }

  private static void write(
      VectorSchemaRoot batch, DictionaryProvider dictionaries, RowWriter writer) {
    new BatchImport(dictionaries, Map.of())
        .add(batch.getFieldVectors(), 0, batch.getRowCount(), (BufferedRows) writer);
  }

  /** The columns of a new table or file that can hold a stream's rows. */
  public static List<Column> columns(ArrowReader stream) throws IOException {
    Schema schema = stream.getVectorSchemaRoot().getSchema();
    return Failures.translating(() -> ArrowTypes.toColumns(schema.getFields(), stream));
  }
}
