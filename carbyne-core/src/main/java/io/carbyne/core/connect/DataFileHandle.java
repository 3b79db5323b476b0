package io.carbyne.core.connect;

import io.carbyne.core.expr.Expr;
import io.carbyne.core.expr.FilterDerivation;
import io.carbyne.core.meta.DataFile;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.file.DataFileReader;
import io.carbyne.format.file.DataFileWriter;
import io.carbyne.format.file.RowRange;
import io.carbyne.format.file.ScanMetrics;
import io.carbyne.format.file.WriteOptions;
import io.carbyne.format.filter.Filter;
import io.carbyne.format.storage.FileLayout;
import io.carbyne.format.storage.InputFile;
import io.carbyne.format.storage.PendingFile;
import io.carbyne.format.storage.Storage;
import io.carbyne.format.type.Schema;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.BatchReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One data file, read or written by itself. It has the names and types that it was written with.
 */
public record DataFileHandle(Storage folder, String name) {
  /**
   * Breaks down the size of one of a table's files. Refuses a file that is not the one the table
   * lists.
   */
  public static FileLayout layoutOf(TableHandle table, DataFile file) {
    try (DataFileReader reader =
        DataFileReader.open(table.storage().open(file.path()), file.footerChecksum())) {
      return reader.layout();
    }
  }

  public FileLayout layout() {
    try (DataFileReader file = open()) {
      return file.layout();
    }
  }

  public Schema schema() {
    try (DataFileReader file = open()) {
      return file.schema();
    }
  }

  public long length() {
    try (InputFile file = folder.open(name)) {
      return file.length();
    }
  }

  /** Every row. See {@link #read(Schema, Schema, List)}. */
  public BatchReader read(Schema expected, Schema projection) {
    return read(expected, projection, List.of());
  }

  /**
   * The rows that meet some conditions over field ids, which a scan must be able to decide.
   *
   * @param expected the {@link #schema} that the projection and the conditions were made for
   */
  public BatchReader read(Schema expected, Schema projection, List<Expr> conditions) {
    Filter filter = new FilterDerivation(expected).requireAll(conditions);
    DataFileReader file = open();
    try {
      if (!file.schema().equals(expected)) {
        throw CarbyneException.invalid(
            "%s was replaced by a file of other columns. Scan it anew.", this);
      }
      return new ClosingReader(
          file, file.scan(projection, filter, RowRange.ALL, new ScanMetrics()));
    } catch (RuntimeException e) {
      file.close();
      throw e;
    }
  }

  private DataFileReader open() {
    return DataFileReader.open(folder.open(name));
  }

  /** Starts writing the file, which appears under its name only when it is committed. */
  public Writer create(Schema schema) {
    // The commit makes the authoritative check. This early one avoids writing a file in vain.
    if (folder.exists(name)) {
      throw taken();
    }
    return new Writer(this, schema);
  }

  private CarbyneException taken() {
    return new CarbyneException(
        ErrorCode.ALREADY_EXISTS, this + " exists. Choose another name, or delete it.");
  }

  @Override
  public String toString() {
    return folder.location() + "/" + name;
  }

  /** Writes the file. Of several writers of one name, the first to commit wins. */
  public static final class Writer {
    private final DataFileHandle place;
    private final PendingFile pending;
    private final DataFileWriter file;

    private Writer(DataFileHandle place, Schema schema) {
      this.place = place;
      this.pending = place.folder.beginIfAbsent(place.name);
      this.file = new DataFileWriter(pending, place.toString(), schema, WriteOptions.DEFAULTS);
    }

    public void write(Batch rows) {
      file.write(rows);
    }

    /** Returns the number of rows. */
    public long commit() {
      long rows = file.finish().rowCount();
      try {
        if (!pending.publish()) {
          throw place.taken();
        }
      } catch (IOException e) {
        throw new UncheckedIOException("Could not write %s: %s".formatted(place, e), e);
      }
      return rows;
    }

    public void abort() {
      try {
        pending.discard();
      } catch (IOException e) {
        throw new UncheckedIOException("Could not discard %s: %s".formatted(place, e), e);
      }
    }
  }

  private record ClosingReader(DataFileReader file, BatchReader batches) implements BatchReader {
    @Override
    public @Nullable Batch next() {
      return batches.next();
    }

    @Override
    public void close() {
      try (file) {
        batches.close();
      }
    }
  }
}
