package io.carbyne.core.index;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbyne.api.index.ScratchFile;
import io.carbyne.core.connect.task.SortSpace;
import io.carbyne.core.datamap.SourceFile;
import io.carbyne.core.meta.Segment;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.testing.FaultyStorage;
import io.carbyne.core.testing.TestTables;
import io.carbyne.core.txn.Table;
import io.carbyne.format.storage.Storage;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScratchEncryptionTest {
  private static final String SECRET = "aconfidentialword";

  @TempDir Path folder;
  @TempDir Path scratch;

  /** Lucene builds on disk, and a look-up index sorts there. */
  @ParameterizedTest
  @CsvSource({"lucene,false", "lucene,true", "lookup,false", "lookup,true"})
  void aBuildLeavesValuesReadableOnDiskOnlyWithoutEncryption(String kind, boolean encrypted) {
    Table table =
        TestTables.create(folder, TableDefinition.of(Schema.of(Field.of(1, "s", Type.STRING))));
    TestTables.append(
        table,
        IntStream.range(0, 60_000)
            .mapToObj(i -> List.<Object>of(Value.of(i == 0 ? SECRET : "w" + i * 31_337L)))
            .toList());
    StringBuilder onDisk = new StringBuilder();
    Storage watched =
        new FaultyStorage(
            table.storage(),
            (method, path, real) -> method.equals("create") ? watcher(onDisk) : real.get());
    Snapshot snapshot = table.snapshot();
    Segment segment = snapshot.liveSegments().get(0);

    new IndexKind(TestIndexes.define(table, "i", kind, true, "s"))
        .builder(snapshot, List.of(new SourceFile(segment, table.liveFiles(segment).get(0))))
        .write(watched, "index", new SortSpace(200_000, scratch, encrypted));

    assertThat(onDisk).hasSizeGreaterThan(100_000);
    assertThat(onDisk.indexOf(SECRET) >= 0).isEqualTo(!encrypted);
    assertThat(scratch).isEmptyDirectory();
  }

  /** Reads the scratch folder when the first bytes of the index file come. */
  private OutputStream watcher(StringBuilder onDisk) {
    return new OutputStream() {
      private boolean looked;

      @Override
      public void write(int value) throws IOException {
        write(new byte[1]);
      }

      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        if (!looked) {
          looked = true;
          try (Stream<Path> files = Files.walk(scratch)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
              onDisk.append(Files.readString(file, ISO_8859_1));
            }
          }
        }
      }
    };
  }

  private FileRows encryptedSource() {
    return new FileRows(
        TestTables.open(folder).storage(),
        List.of(),
        Schema.of(),
        List.of(),
        new SortSpace(1 << 20, scratch, true));
  }

  @Test
  void anyRangeOfAnEncryptedFileReadsBack() throws IOException {
    Random random = new Random(1);
    byte[] bytes = new byte[50_000];
    random.nextBytes(bytes);
    try (FileRows source = encryptedSource()) {
      ScratchFile file = source.newScratchFile();
      while (file.length() < bytes.length) {
        int at = (int) file.length();
        file.append(bytes, at, Math.min(bytes.length - at, random.nextInt(9000)));
      }
      for (int round = 0; round < 200; round++) {
        int from = random.nextInt(bytes.length);
        byte[] read = new byte[random.nextInt(bytes.length - from)];
        file.read(from, read, 0, read.length);
        assertThat(read).isEqualTo(Arrays.copyOfRange(bytes, from, from + read.length));
      }
    }
    assertThat(scratch).isEmptyDirectory();
  }

  @Test
  void aProviderGetsNoPlainFolderWhereFilesMustBeEncrypted() {
    try (FileRows source = encryptedSource()) {
      assertThatThrownBy(source::scratchFolder).hasMessageContaining("newScratchFile");
    }
  }
}
