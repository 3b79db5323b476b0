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
import org.jspecify.annotations.Nullable;

/** Reads a split's parts one after another, with one local file open at a time. */
final class RowSplitReader implements BatchReader {

  private final RowSplit split;
  private final ScanMetrics metrics;
  private final ReadCache cache;
  private final @Nullable PartsAhead ahead;
  private int nextPart;
  private RowSplit.@Nullable Part part;
  private @Nullable DataFileReader file;
  private @Nullable BatchReader batches;
  private RowMask mask = RowMask.EVERY_ROW;
  private final int addressColumn;
  private long partRows;
  private long splitRows;

  RowSplitReader(RowSplit split, ScanMetrics metrics, ReadCache cache) {
    this.cache = cache;
    this.split = split;
    this.metrics = metrics;
    this.ahead = PartsAhead.suits(split) ? new PartsAhead(split, metrics, cache) : null;
    this.addressColumn =
        split.projection().fields().stream()
            .map(Field::id)
            .toList()
            .indexOf(RowAddresses.COLUMN.id());
  }

  @Override
  public @Nullable Batch next() {
    while (splitRows < split.limit()) {
      if (part != null && batches != null && partRows < part.limit()) {
        Batch batch = batches.next();
        if (batch != null) {
          partRows += batch.rowCount();
          splitRows += batch.rowCount();
          if (addressColumn >= 0) {
            toAddresses((LongVector) batch.column(addressColumn), part.file());
          }
          return part.mapping().toCurrent(split.projection(), batch);
        }
      }
      if (nextPart == split.parts().size()) {
        break;
      }
      start(nextPart++);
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

  private void start(int place) {
    RowSplit.Part next = split.parts().get(place);
    batches = ahead != null ? ahead.scan(place) : scan(next);
    part = next;
    partRows = 0;
  }

  private BatchReader scan(RowSplit.Part next) {
    if (part == null || !part.choice().equals(next.choice())) {
      mask = next.readMask(split.storage());
    }
    if (file == null || part == null || !part.path().equals(next.path())) {
      close();
      file = next.open(split.storage(), cache);
    }
    Schema stored = next.mapping().toStored(split.projection());
    return file.scan(stored, next.filter(), next.rows(), next.within(mask), metrics);
  }

  @Override
  public void close() {
    if (ahead != null) {
      ahead.close();
    }
    if (file != null) {
      file.close();
    }
    file = null;
    part = null;
    batches = null;
  }
}
