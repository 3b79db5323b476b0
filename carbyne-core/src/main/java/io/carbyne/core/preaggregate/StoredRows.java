package io.carbyne.core.preaggregate;

import io.carbyne.core.aggregate.AggregateSplit;
import io.carbyne.core.meta.DerivedFile;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.file.DataFileReader;
import io.carbyne.format.file.RowRange;
import io.carbyne.format.file.ScanMetrics;
import io.carbyne.format.filter.Filter;
import io.carbyne.format.storage.Storage;
import io.carbyne.format.type.Schema;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.BatchReader;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Some rows of the files of the pre-aggregate of this name. */
record StoredRows(String name, Storage storage, Schema projection, List<Part> parts)
    implements AggregateSplit.Rows {
  record Part(String path, long length, int checksum, RowRange rows, Filter filter)
      implements Serializable {
    static Part of(DerivedFile file, Filter filter) {
      return new Part(
          file.path(),
          file.length(),
          file.checksum(),
          new RowRange(0, Math.toIntExact(file.entries())),
          filter);
    }

    /** Cuts it into parts of up to so many rows. */
    Stream<Part> cut(int maxRows) {
      return LongStream.iterate(rows.from(), from -> from < rows.to(), from -> from + maxRows)
          .mapToObj(
              from ->
                  new Part(
                      path,
                      length,
                      checksum,
                      new RowRange((int) from, (int) Math.min(rows.to(), from + maxRows)),
                      filter));
    }
  }

  @Override
  public BatchReader open(ScanMetrics metrics) {
    Iterator<Part> left = parts.iterator();
    return new BatchReader() {
      private @Nullable DataFileReader file;
      private @Nullable BatchReader batches;

      @Override
      public @Nullable Batch next() {
        try {
          Batch batch = batches == null ? null : batches.next();
          while (batch == null && left.hasNext()) {
            close();
            Part part = left.next();
            file = DataFileReader.open(storage.open(part.path, part.length), part.checksum);
            batches = file.scan(projection, part.filter, part.rows, metrics);
            batch = batches.next();
          }
          return batch;
        } catch (CarbyneException e) {
          throw new CarbyneException(
              e.code(),
              "The pre-aggregate %s cannot be read. If this lasts, run REBUILD DATAMAP %s; no row is lost. %s"
                  .formatted(name, name, e.getMessage()),
              e);
        }
      }

      @Override
      public void close() {
        if (file != null) {
          file.close();
          file = null;
          batches = null;
        }
      }
    };
  }
}
