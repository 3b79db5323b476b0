package io.carbyne.core.index;

import static java.util.Objects.requireNonNull;

import io.carbyne.api.Row;
import io.carbyne.api.index.IndexSource;
import io.carbyne.api.index.Key;
import io.carbyne.api.index.ScratchFile;
import io.carbyne.core.connect.task.SortSpace;
import io.carbyne.core.meta.DataFile;
import io.carbyne.core.meta.SchemaMapping;
import io.carbyne.core.sort.RowOrder;
import io.carbyne.core.sort.Sorter;
import io.carbyne.core.sort.SpillFile;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.file.DataFileReader;
import io.carbyne.format.file.RowRange;
import io.carbyne.format.file.ScanMetrics;
import io.carbyne.format.file.WriteOptions;
import io.carbyne.format.filter.Filter;
import io.carbyne.format.storage.LocalStorage;
import io.carbyne.format.storage.Storage;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.BatchReader;
import io.carbyne.format.vector.ListVector;
import io.carbyne.format.vector.LongVector;
import io.carbyne.format.vector.Vector;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The rows of some data files, as a provider reads them to build an index. */
final class FileRows implements IndexSource, AutoCloseable {
  private static final Field NUMBER = Field.of(Integer.MAX_VALUE, "row", Type.INT);

  /** One data file. */
  record Part(
      String path, long length, int footerChecksum, List<RowRange> blocklets, SchemaMapping mapping)
      implements Serializable {
    static Part of(DataFile file, SchemaMapping mapping) {
      return new Part(
          file.path(),
          file.length(),
          file.footerChecksum(),
          file.blocklets().stream().map(DataFile.Blocklet::rows).toList(),
          mapping);
    }
  }

  private interface BatchConsumer {
    void accept(Batch batch, int firstRow, int rowInBlocklet) throws IOException;
  }

  /** Carries a provider's failure through the core's readers. */
  private static final class Carried extends UncheckedIOException {
    private static final long serialVersionUID = 1;

    Carried(IOException cause) {
      super(cause);
    }
  }

  private final Storage storage;
  private final List<Field> columns;
  private final Schema live;
  private final List<Part> parts;
  private final SortSpace space;
  private final Path scratch;
  private final List<SpillFile> scratchFiles = new ArrayList<>();

  /** Columns that are not among the live ones have been dropped, and are null. */
  FileRows(Storage storage, List<Field> columns, Schema live, List<Part> parts, SortSpace space) {
    this.storage = storage;
    this.columns = columns;
    this.live = live;
    this.parts = parts;
    this.space = space;
    this.scratch = space.spillFolder().resolve("carbyne-index-" + UUID.randomUUID());
  }

  @Override
  public int rowCount() {
    return parts.stream().flatMap(part -> part.blocklets.stream()).mapToInt(RowRange::size).sum();
  }

  private void read(Schema projection, BatchConsumer consumer) throws IOException {
    int row = 0;
    for (Part part : parts) {
      try (DataFileReader file =
          DataFileReader.open(storage.open(part.path, part.length), part.footerChecksum)) {
        for (RowRange blocklet : part.blocklets) {
          int start = row;
          BatchReader batches =
              file.scan(
                  part.mapping.toStored(projection),
                  Filter.alwaysTrue(),
                  blocklet,
                  new ScanMetrics());
          for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
            consumer.accept(part.mapping.toCurrent(projection, batch), row, row - start);
            row += batch.rowCount();
          }
        }
      }
    }
  }

  @Override
  public void forEachRow(RowConsumer consumer) throws IOException {
    int[] positions = columns.stream().mapToInt(live.fields()::indexOf).toArray();
    read(
        live,
        (batch, firstRow, rowInBlocklet) -> {
          for (int i = 0; i < batch.rowCount(); i++) {
            consumer.accept(
                new BatchRow(
                    batch,
                    positions,
                    i,
                    firstRow + i,
                    (rowInBlocklet + i) % WriteOptions.MAX_PAGE_ROWS == 0));
          }
        });
  }

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record BatchRow(Batch batch, int[] positions, int index, int number, boolean startsPage)
      implements Row {
    @Override
    public @Nullable Key get(int column) {
      Vector values = unlessNull(column);
      return values == null ? null : Keys.of(values, index);
    }

    @Override
    public @Nullable List<@Nullable Key> entries(int column, int child) {
      if (!(unlessNull(column) instanceof ListVector lists)) {
        return null;
      }
      Vector values = lists.child(child);
      List<@Nullable Key> keys = new ArrayList<>(lists.length(index));
      for (int entry = lists.start(index); entry < lists.end(index); entry++) {
        keys.add(values.isNull(entry) ? null : Keys.of(values, entry));
      }
      return keys;
    }

    private @Nullable Vector unlessNull(int column) {
      Vector values = positions[column] < 0 ? null : batch.column(positions[column]);
      return values == null || values.isNull(index) ? null : values;
    }
  }

  @Override
  public void forEachSorted(int column, KeyConsumer consumer) throws IOException {
    Field field = columns.get(column);
    if (!live.fields().contains(field)) {
      return;
    }
    LongVector numbers = new LongVector(NUMBER.type());
    RowOrder order = new RowOrder(List.of(0, 1));
    try (Sorter sorter =
        new Sorter(
            Schema.of(field, NUMBER),
            order,
            space,
            Sorter.Overflow.SPILL,
            sorted -> pass(sorted, consumer))) {
      read(
          Schema.of(field),
          (batch, firstRow, rowInBlocklet) -> {
            numbers.clear();
            for (int i = 0; i < batch.rowCount(); i++) {
              numbers.append((long) firstRow + i);
            }
            sorter.add(new Batch(List.of(batch.column(0), numbers), batch.rowCount()));
          });
      sorter.finish();
    } catch (Carried e) {
      throw requireNonNull(e.getCause());
    }
  }

  private static void pass(Batch sorted, KeyConsumer consumer) {
    Vector values = sorted.column(0);
    LongVector numbers = (LongVector) sorted.column(1);
    try {
      for (int i = 0; i < sorted.rowCount(); i++) {
        if (!values.isNull(i)) {
          consumer.accept(Keys.of(values, i), (int) numbers.get(i));
        }
      }
    } catch (IOException e) {
      throw new Carried(e);
    }
  }

  @Override
  public long memoryBytes() {
    return space.memoryBytes();
  }

  @Override
  public ScratchFile newScratchFile() throws IOException {
    SpillFile file = new SpillFile(scratch.resolve("files"), space.encrypted());
    scratchFiles.add(file);
    return file;
  }

  @Override
  public Path scratchFolder() throws IOException {
    if (space.encrypted()) {
      throw new CarbyneException(
          ErrorCode.UNSUPPORTED,
          "Temporary files must be encrypted here, and the index's provider asks for a plain folder. It must use IndexSource.newScratchFile instead.");
    }
    return Files.createDirectories(scratch.resolve("folder"));
  }

  @Override
  public void close() {
    try {
      for (SpillFile file : scratchFiles) {
        file.release();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      LocalStorage.at(scratch).delete("");
    }
  }
}
