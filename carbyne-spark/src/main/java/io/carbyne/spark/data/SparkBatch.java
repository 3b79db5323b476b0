package io.carbyne.spark.data;

import io.carbyne.format.vector.Batch;
import io.carbyne.spark.catalyst.shim.Conversions;
import java.util.Arrays;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.AtomicType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Exposes Carbyne's batches as Spark's columnar batches, one at a time and without copying. */
public final class SparkBatch {
  private final StructType schema;
  private final VectorView[] columns;
  private final ColumnarBatch batch;

  public SparkBatch(StructType schema) {
    this.schema = schema;
    columns = VectorView.of(schema);
    batch = new ColumnarBatch(columns);
  }

  /**
   * Returns a view that is valid until the batch's vectors change or this method is called again.
   */
  public ColumnarBatch view(Batch rows) {
    for (int i = 0; i < columns.length; i++) {
      columns[i].show(rows.column(i));
    }
    batch.setNumRows(rows.rowCount());
    return batch;
  }

  /** Copies the rows, so that they stay valid after the batch is reused. */
  public InternalRow[] copyRows(Batch rows) {
    ColumnarBatch view = view(rows);
    InternalRow[] copies = new InternalRow[rows.rowCount()];
    if (Arrays.stream(schema.fields()).allMatch(field -> field.dataType() instanceof AtomicType)) {
      Arrays.setAll(copies, row -> view.getRow(row).copy());
    } else {
      // A columnar row's copy() is partly shallow, so nested types need a projection, although it
      // must be compiled first.
      UnaryOperator<InternalRow> copier = Conversions.rowCopier(schema);
      Arrays.setAll(copies, row -> copier.apply(view.getRow(row)));
    }
    return copies;
  }
}
