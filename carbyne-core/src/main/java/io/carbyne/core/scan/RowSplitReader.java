package io.carbyne.core.scan;

import io.carbyne.format.file.DataFileReader;
import io.carbyne.format.file.ReadCache;
import io.carbyne.format.file.RowMask;
import io.carbyne.format.file.ScanMetrics;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.BatchReader;
import io.carbyne.format.vector.LongVector;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** Reads a split's parts one after another, with one file open at a time. */
final class RowSplitReader implements BatchReader {
  private record OpenPart(RowSplit.Part part, DataFileReader file) {}

  private final RowSplit split;
  private final ScanMetrics metrics;
  private final ReadCache cache;
  private final Iterator<RowSplit.Part> parts;
  private @Nullable OpenPart open;
  private @Nullable BatchReader batches;
  private RowMask mask = RowMask.EVERY_ROW;
  private final int addressColumn;
  private long partRows;
  private long splitRows;

  RowSplitReader(RowSplit split, ScanMetrics metrics, ReadCache cache) {
    this.cache = cache;
    this.split = split;
    this.metrics = metrics;
    this.parts = split.parts().iterator();
    this.addressColumn =
        split.projection().fields().stream()
            .map(Field::id)
            .toList()
            .indexOf(RowAddresses.COLUMN.id());
  }

  @Override
  public @Nullable Batch next() {
    while (splitRows < split.limit()) {
      if (open != null && batches != null && partRows < open.part.limit()) {
        Batch batch = batches.next();
        if (batch != null) {
          partRows += batch.rowCount();
          splitRows += batch.rowCount();
          if (addressColumn >= 0) {
            toAddresses((LongVector) batch.column(addressColumn), open.part.file());
          }
          return open.part.mapping().toCurrent(split.projection(), batch);
        }
      }
      if (!parts.hasNext()) {
        break;
      }
      start(parts.next());
    }
    close();
    return null;
  }

  private static void toAddresses(LongVector positions, int file) {
    long[] values = positions.values();
    for (int row = 0; row < positions.size(); row++) {
      values[row] = RowAddresses.of(file, (int) values[row]);
    }
  }

  private void start(RowSplit.Part part) {
    boolean sameFile = open != null && open.part.path().equals(part.path());
    if (open == null || !open.part.choice().equals(part.choice())) {
      mask = part.readMask(split.storage());
    }
    if (!sameFile) {
      close();
    }
    open = new OpenPart(part, open != null ? open.file : part.open(split.storage(), cache));
    Schema stored = part.mapping().toStored(split.projection());
    batches = open.file.scan(stored, part.filter(), part.rows(), part.within(mask), metrics);
    partRows = 0;
  }

  @Override
  public void close() {
    if (open != null) {
      open.file.close();
      open = null;
      batches = null;
    }
  }
}
