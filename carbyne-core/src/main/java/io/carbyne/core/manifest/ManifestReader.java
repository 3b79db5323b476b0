package io.carbyne.core.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.InvalidProtocolBufferException;
import io.carbyne.core.log.StoredPaths;
import io.carbyne.core.meta.DataFile;
import io.carbyne.core.meta.Partition;
import io.carbyne.core.meta.Segment;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.file.BlockletSummary;
import io.carbyne.format.file.DataFileReader;
import io.carbyne.format.file.DataFileWriter;
import io.carbyne.format.file.RowRange;
import io.carbyne.format.file.StatisticsCodec;
import io.carbyne.format.filter.Statistics;
import io.carbyne.format.proto.StatisticsProto;
import io.carbyne.format.storage.InputFile;
import io.carbyne.format.storage.Storage;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.BatchReader;
import io.carbyne.format.vector.BytesVector;
import io.carbyne.format.vector.LongVector;
import io.carbyne.format.vector.Vector;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads the columns of a segment's manifest that planning asks for. */
record ManifestReader(Storage storage, Segment segment, Supplier<InputFile> input) {
  ManifestReader(Storage storage, Segment segment) {
    this(storage, segment, () -> storage.open(segment.manifest().path()));
  }

  private DataFileReader open() {
    return DataFileReader.open(input.get(), segment.manifest().footerChecksum());
  }

  List<DataFile> files() {
    List<DataFile> files = readFiles();
    long rows =
        files.stream()
            .filter(file -> !segment.state().removedFiles().contains(file.number()))
            .mapToLong(DataFile::rowCount)
            .sum();
    if (files.size() != segment.fileCount() || rows != segment.live().rows()) {
      throw damaged("does not list the files and rows that the log counts", null);
    }
    return files;
  }

  private List<DataFile> readFiles() {
    List<DataFile> files = new ArrayList<>();
    try (DataFileReader file = open()) {
      List<Field> columns = new ArrayList<>(ManifestColumns.PLACE);
      file.schema().fields().stream().filter(ManifestColumns::isPartition).forEach(columns::add);
      BatchReader batches = file.scan(new Schema(columns));
      List<DataFile.Blocklet> blocklets = new ArrayList<>();
      int manifestRow = 0;
      long end = 0;
      for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
        for (int row = 0; row < batch.rowCount(); row++) {
          long firstRow = longAt(batch, ManifestColumns.FIRST_ROW, row);
          long rows = longAt(batch, ManifestColumns.ROW_COUNT, row);
          if ((firstRow != 0 && firstRow != end)
              || rows < 1
              || rows > DataFileWriter.MAX_ROWS - firstRow) {
            throw damaged("has a blocklet that does not follow the one before", null);
          }
          if (firstRow == 0) {
            blocklets = new ArrayList<>(1);
            files.add(dataFile(files.size(), batch, row, Collections.unmodifiableList(blocklets)));
          }
          end = firstRow + rows;
          blocklets.add(
              new DataFile.Blocklet(manifestRow++, new RowRange((int) firstRow, (int) end)));
        }
      }
    } catch (IllegalArgumentException e) {
      throw damaged("breaks the format (" + e.getMessage() + ")", e);
    }
    return files;
  }

  private static DataFile dataFile(
      int number, Batch batch, int row, List<DataFile.Blocklet> blocklets) {
    List<Vector> levels =
        batch.columns().subList(ManifestColumns.PLACE.size(), batch.columns().size());
    return new DataFile(
        number,
        StoredPaths.checked(new String(((BytesVector) batch.column(0)).copy(row), UTF_8)),
        longAt(batch, ManifestColumns.FILE_LENGTH, row),
        (int) longAt(batch, ManifestColumns.FOOTER_CHECKSUM, row),
        Partition.of(levels, row),
        blocklets);
  }

  private static long longAt(Batch batch, Field column, int row) {
    return ((LongVector) batch.column(ManifestColumns.PLACE.indexOf(column))).get(row);
  }

  List<BlockletSummary.Column> chunks(int fieldId) {
    List<BlockletSummary.Column> chunks = new ArrayList<>();
    try (DataFileReader file = open()) {
      file.scan(
              Schema.of(ManifestColumns.statistics(fieldId), ManifestColumns.storedBytes(fieldId)))
          .forEach(
              batch -> {
                for (int row = 0; row < batch.rowCount(); row++) {
                  chunks.add(
                      new BlockletSummary.Column(
                          parse(fieldId, (BytesVector) batch.column(0), row),
                          ((LongVector) batch.column(1)).get(row)));
                }
              });
    }
    return chunks;
  }

  private Statistics parse(int fieldId, BytesVector cells, int row) {
    try {
      StatisticsProto proto = StatisticsProto.parseFrom(cells.copy(row));
      // A null would parse as the statistics of no values, and hide the blocklet from every filter.
      if (cells.isNull(row) || !segment.statistics().suit(fieldId, proto)) {
        throw damaged("has statistics that do not suit field " + fieldId, null);
      }
      return StatisticsCodec.decode(proto);
    } catch (InvalidProtocolBufferException e) {
      throw damaged("has statistics that cannot be parsed", e);
    }
  }

  private CarbyneException damaged(String how, @Nullable Throwable cause) {
    return new CarbyneException(
        ErrorCode.CORRUPT,
        "The manifest %s/%s %s. Restore it from a copy."
            .formatted(storage.location(), segment.manifest().path(), how),
        cause);
  }
}
