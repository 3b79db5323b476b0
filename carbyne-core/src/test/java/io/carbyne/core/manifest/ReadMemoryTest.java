package io.carbyne.core.manifest;

import static io.carbyne.core.testing.TestTables.assertSucceeds;
import static io.carbyne.core.testing.TestTables.start;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbyne.format.file.DataFileReader;
import io.carbyne.format.file.DataFileWriter;
import io.carbyne.format.file.WriteOptions;
import io.carbyne.format.storage.LocalStorage;
import io.carbyne.format.storage.Storage;
import io.carbyne.format.testing.PlainRows;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import io.carbyne.format.vector.BytesVector;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each file is read in a JVM whose heap is too small for a careless reader. */
class ReadMemoryTest {
  private static final int COLUMNS = 80;
  private static final int VALUE_BYTES = 3 << 20;
  private static final String NAME = "f.carbyne";

  @TempDir Path folder;

  @Test
  void largeValuesInDifferentColumnsDoNotAddUp() throws Exception {
    Schema schema =
        new Schema(
            IntStream.range(0, COLUMNS).mapToObj(i -> Field.of(i, "c" + i, Type.BINARY)).toList());
    WriteOptions options = new WriteOptions(1 << 20, 1, 1 << 20, true);
    try (DataFileWriter writer =
        new DataFileWriter(LocalStorage.at(folder).create(NAME), NAME, schema, options)) {
      for (int column = 0; column < COLUMNS; column++) {
        Object[] row = new Object[COLUMNS];
        row[column] = Value.of(new byte[VALUE_BYTES]);
        writer.write(PlainRows.toBatch(schema, List.of(Arrays.asList(row))));
      }
      writer.finish();
    }
    assertSucceeds(start(DiagonalReader.class, "160m", folder.toString()));
  }

  static final class DiagonalReader {
    public static void main(String[] arguments) {
      List<Integer> lengths = new ArrayList<>();
      try (DataFileReader file =
          DataFileReader.open(LocalStorage.at(Path.of(arguments[0])).open(NAME))) {
        file.scan(file.schema())
            .forEach(
                batch ->
                    lengths.add(((BytesVector) batch.columns().get(lengths.size())).length(0)));
      }
      assertThat(lengths).hasSize(COLUMNS).containsOnly(VALUE_BYTES);
    }
  }

  @Test
  void aDamagedFooterLengthIsNotAllocated() throws Exception {
    try (RandomAccessFile sparse = new RandomAccessFile(folder.resolve(NAME).toFile(), "rw")) {
      sparse.writeBytes("CRBN\1\0\0\0");
      sparse.seek(130 << 20);
      sparse.writeInt(Integer.reverseBytes(200 | (1 << 27)));
      sparse.writeInt(0);
      sparse.writeBytes("CRBN");
    }
    assertSucceeds(start(DamagedReader.class, "64m", folder.toString()));
  }

  static final class DamagedReader {
    public static void main(String[] arguments) {
      Storage storage = LocalStorage.at(Path.of(arguments[0]));
      assertThatThrownBy(() -> DataFileReader.open(storage.open(NAME)))
          .hasMessageContainingAll(NAME, "the footer", "checksum");
    }
  }
}
