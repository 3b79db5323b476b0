package io.carbyne.core.maintain;

import static io.carbyne.core.testing.TestTables.*;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.meta.CleanOptions;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.meta.Transform;
import io.carbyne.core.testing.LocalTasks;
import io.carbyne.core.txn.Table;
import io.carbyne.format.file.DataFileReader;
import io.carbyne.format.file.DataFileWriter;
import io.carbyne.format.filter.Filter;
import io.carbyne.format.filter.Operator;
import io.carbyne.format.storage.Drafts;
import io.carbyne.format.storage.LocalStorage;
import io.carbyne.format.testing.PlainRows;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** After a delete, a purge and a forced clean-up, a value is nowhere in the table's folder. */
class ErasureTest {
  private static final Tasks TASKS = new LocalTasks(2, true);
  private static final Field NAME = Field.of(2, "name", Type.STRING);

  /** It is the largest name, so that statistics hold it too. */
  private static final String SECRET = "zz-erase-this-person";

  @TempDir Path folder;

  private static List<List<Object>> people(String... names) {
    return Arrays.stream(names).map(name -> List.<Object>of(1L, Value.of(name))).toList();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void itIsInNoFileOfAnyKind(boolean partitioned) throws IOException {
    TableDefinition definition = TableDefinition.of(Schema.of(ID, NAME));
    Table table =
        create(
            folder,
            partitioned ? definition.partitionedBy("name", Transform.IDENTITY) : definition);
    append(table, people("ann", SECRET, "bob"));
    append(table, people(SECRET));
    new Compactor(table, TASKS, Map.of()).major();
    append(table, people("cy", SECRET));
    // A checkpoint, a writer that died before its commit, and one that died in it.
    LongStream.range(0, 50)
        .forEach(id -> table.commit("LABEL", draft -> draft.takeLabel("l" + id)));
    write(begin(table), people(SECRET));
    String next = String.format(Locale.ROOT, "_log/%019d", table.snapshot().version() + 1);
    Files.writeString(Path.of(table.storage().location(), Drafts.of(next)), SECRET);
    assertThat(filesThatHoldIt(table)).hasSizeGreaterThan(10);

    assertThat(delete(table, new Filter.Compare(NAME.id(), Operator.EQUAL, Value.of(SECRET))))
        .isEqualTo(3);
    new Compactor(table, TASKS, Map.of()).purge();
    Cleaner.clean(table, TASKS, CleanOptions.FORCED);

    assertThat(filesThatHoldIt(table)).isEmpty();
    assertThat(bag(rows(table))).isEqualTo(bag(people("ann", "bob", "cy")));
  }

  private static List<Path> filesThatHoldIt(Table table) throws IOException {
    List<Path> found = new ArrayList<>();
    for (Path file : files(table)) {
      if (Files.readString(file, ISO_8859_1).contains(SECRET)
          || (file.toString().endsWith(DataFileWriter.SUFFIX) && decodesToIt(file))) {
        found.add(file);
      }
    }
    return found;
  }

  /** Encodings can hide a value from a search of the bytes. */
  private static boolean decodesToIt(Path file) {
    try (DataFileReader reader =
        DataFileReader.open(
            LocalStorage.at(file.getParent()).open(file.getFileName().toString()))) {
      return PlainRows.drain(reader.scan(reader.schema())).stream()
          .flatMap(List::stream)
          .anyMatch(
              cell ->
                  cell instanceof Value.Bytes bytes
                      && new String(bytes.value(), ISO_8859_1).contains(SECRET));
    }
  }
}
