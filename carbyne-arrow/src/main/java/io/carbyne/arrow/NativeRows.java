package io.carbyne.arrow;

import io.carbyne.api.Column;
import io.carbyne.api.RowWriter;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.sdk.BufferedRows;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PrimitiveIterator;
import java.util.stream.IntStream;
import org.apache.arrow.c.ArrowArray;
import org.apache.arrow.c.ArrowSchema;
import org.apache.arrow.c.CDataDictionaryProvider;
import org.apache.arrow.c.Data;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/**
 * Imports the batches of one stream from C.
 *
 * <p>Arrow's importer ignores an array's offset, and so would read a slice from the start of its
 * buffers. The C side therefore extends each array back to that start, and passes the offsets
 * separately.
 */
final class NativeRows implements AutoCloseable {
  private static final int ROWS_AT_ONCE = 4096;

  private final BufferAllocator allocator;
  private final CDataDictionaryProvider dictionaries = new CDataDictionaryProvider();
  private final Field struct;

  NativeRows(BufferAllocator allocator, long schema) {
    this.allocator = allocator;
    this.struct = Data.importField(allocator, ArrowSchema.wrap(schema), dictionaries);
  }

  List<Column> columns() {
    if (!(struct.getType() instanceof ArrowType.Struct)) {
      throw CarbyneException.invalid(
          "The stream holds %s, and not rows. Give a table or record batches.", struct.getType());
    }
    requireDistinct(struct);
    return ArrowTypes.toColumns(struct.getChildren(), dictionaries);
  }

  /** Refuses duplicate names, of which Arrow would silently keep only the last. */
  private static void requireDistinct(Field parent) {
    if (parent.getChildren().stream().map(Field::getName).distinct().count()
        < parent.getChildren().size()) {
      throw CarbyneException.invalid(
          "Two of the columns %s have one name. Rename one.", parent.getChildren());
    }
    parent.getChildren().forEach(NativeRows::requireDistinct);
  }

  /**
   * Checks the columns even if the stream has no rows, so that an overwrite from the wrong source
   * cannot empty a table.
   */
  void requireFit(RowWriter writer) {
    columns();
    try (FieldVector none = struct.createVector(allocator)) {
      new BatchImport(dictionaries, Map.of())
          .add(none.getChildrenFromFields(), 0, 0, (BufferedRows) writer);
    }
  }

  /**
   * Copies a batch to the writer. The offsets are in depth-first order: an array's own, then its
   * children's, then its dictionary's.
   */
  void copy(long array, long[] offsets, RowWriter writer) {
    try (FieldVector rows = struct.createVector(allocator)) {
      Data.importIntoVector(allocator, ArrowArray.wrap(array), rows, dictionaries);
      Map<FieldVector, Integer> byVector = new HashMap<>();
      assign(rows, Arrays.stream(offsets).iterator(), byVector);
      BatchImport batch = new BatchImport(dictionaries, byVector);
      // Here any failure aborts the entire write, so a large batch can be added in pieces.
      for (int from = Math.toIntExact(offsets[0]), to; from < rows.getValueCount(); from = to) {
        to = from + Math.min(ROWS_AT_ONCE, rows.getValueCount() - from);
        if (IntStream.range(from, to).anyMatch(rows::isNull)) {
          throw new CarbyneException(
              ErrorCode.BAD_RECORD,
              "A whole row is null. Drop it, or give it a null in each column.");
        }
        batch.add(rows.getChildrenFromFields(), from, to, (BufferedRows) writer);
      }
    }
  }

  private void assign(
      FieldVector vector, PrimitiveIterator.OfLong offsets, Map<FieldVector, Integer> into) {
    into.put(vector, Math.toIntExact(offsets.nextLong()));
    vector.getChildrenFromFields().forEach(child -> assign(child, offsets, into));
    if (vector.getField().getDictionary() != null) {
      assign(ArrowTypes.valuesOf(vector.getField(), dictionaries), offsets, into);
    }
  }

  @Override
  public void close() {
    dictionaries.close();
  }
}
