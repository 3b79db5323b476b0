package io.carbyne.format.file;

import io.carbyne.format.filter.Filter;
import io.carbyne.format.proto.ColumnIndexProto;
import io.carbyne.format.storage.FileLayout;
import io.carbyne.format.storage.InputFile;
import io.carbyne.format.type.Schema;
import io.carbyne.format.vector.BatchReader;

/** An open data file. Damage is an error that names the file, and never a wrong row. */
public final class DataFileReader implements AutoCloseable {
  /** A {@code BIGINT} field of this id, in a projection, reads as each row's place in the file. */
  public static final int POSITION_ID = -1;

  private final CheckedFile file;
  private final Footer footer;

  private DataFileReader(InputFile input, ReadCache cache) {
    file = new CheckedFile(input, input.name(), input.length(), cache);
    footer = Footer.of(file);
  }

  /** Opens a file. The reader owns the input, and closes it even if opening fails. */
  public static DataFileReader open(InputFile input) {
    return open(input, ReadCache.NONE);
  }

  private static DataFileReader open(InputFile input, ReadCache cache) {
    try {
      return new DataFileReader(input, cache);
    } catch (RuntimeException e) {
      input.close();
      throw e;
    }
  }

  /** Opens a file that must be the one whose summary had this footer checksum. */
  public static DataFileReader open(InputFile input, int footerChecksum) {
    return open(input, footerChecksum, ReadCache.NONE);
  }

  /** Also caches the pages that are read, for look-ups that are likely to need them again. */
  public static DataFileReader open(InputFile input, int footerChecksum, ReadCache cache) {
    DataFileReader reader = open(input, cache);
    if (reader.footer.checksum() != footerChecksum) {
      reader.close();
      throw reader.file.damaged("it is not the file that the table wrote under this name", null);
    }
    return reader;
  }

  public Schema schema() {
    return file.decode(() -> footer.schema(file));
  }

  /** The size of a field's values with no encoding. It reads statistics, and no page. */
  public long plainBytes(int fieldId) {
    ColumnIndexProto index = file.decode(() -> footer.readIndex(file, fieldId));
    return index == null
        ? 0
        : index.getChunksList().stream()
            .mapToLong(chunk -> chunk.getStatistics().getPlainBytes())
            .sum();
  }

  /** Describes how the file is encoded. This reads the entire file. */
  public FileLayout layout() {
    return file.decode(() -> new LayoutReader(file, footer).read());
  }

  /**
   * Reads the rows for which the filter is true, in order. Fields are matched by id, and a field
   * that the file lacks reads as null. The filter's fields need not be projected. Closing the scan
   * leaves the file open.
   */
  public BatchReader scan(Schema projection, Filter filter, RowRange rows, ScanMetrics metrics) {
    return scan(projection, filter, rows, RowMask.EVERY_ROW, metrics);
  }

  public BatchReader scan(
      Schema projection, Filter filter, RowRange rows, RowMask mask, ScanMetrics metrics) {
    return file.decode(() -> new FileScan(file, footer, projection, filter, rows, mask, metrics));
  }

  /** Like {@link #scan}, for rows that will all be read. It begins to fetch them at once. */
  public BatchReader scanEagerly(
      Schema projection, Filter filter, RowRange rows, RowMask mask, ScanMetrics metrics) {
    return file.decode(
        () -> new FileScan(file, footer, projection, filter, rows, mask, metrics).prefetching());
  }

  /** Counts the rows that statistics cannot rule out for a filter. It reads no page. */
  public int candidateRows(Filter filter, RowRange rows) {
    return file.decode(
        () ->
            new FileScan(
                    file, footer, Schema.of(), filter, rows, RowMask.EVERY_ROW, new ScanMetrics())
                .candidateRows());
  }

  public BatchReader scan(Schema projection) {
    return scan(projection, Filter.alwaysTrue(), RowRange.ALL, new ScanMetrics());
  }

  @Override
  public void close() {
    file.input().close();
  }
}
