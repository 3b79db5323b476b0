package io.carbyne.cli.files;

import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.BatchReader;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/** Iterates over the rows of a batch reader, up to a limit. */
final class BatchRows implements Iterator<List<?>> {
  private final BatchReader batches;
  private final VectorValues values;
  private long remaining;
  private @Nullable Batch batch = new Batch(List.of(), 0);
  private int nextRow;

  BatchRows(BatchReader batches, VectorValues values, long limit) {
    this.batches = batches;
    this.values = values;
    this.remaining = limit;
  }

  @Override
  public boolean hasNext() {
    if (remaining > 0 && batch != null && nextRow == batch.rowCount()) {
      batch = batches.next();
      nextRow = 0;
    }
    return remaining > 0 && batch != null;
  }

  @Override
  public List<?> next() {
    if (!hasNext() || batch == null) {
      throw new NoSuchElementException();
    }
    remaining--;
    int row = nextRow++;
    return batch.columns().stream().map(column -> values.get(column, row)).toList();
  }
}
