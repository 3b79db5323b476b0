package io.carbyne.core.index;

import static io.carbyne.core.index.TestIndexes.coverage;
import static io.carbyne.core.index.TestIndexes.rows;
import static io.carbyne.core.index.TestIndexes.uses;
import static io.carbyne.core.testing.TestTables.append;
import static io.carbyne.core.testing.TestTables.ids;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbyne.core.catalog.Tables;
import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.maintain.Cleaner;
import io.carbyne.core.maintain.Compactor;
import io.carbyne.core.maintain.Verifier;
import io.carbyne.core.meta.CleanOptions;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.testing.FaultyStorage;
import io.carbyne.core.testing.TestTables;
import io.carbyne.core.txn.DataMaps;
import io.carbyne.core.txn.Load;
import io.carbyne.core.txn.RowChange;
import io.carbyne.core.txn.Segments;
import io.carbyne.core.txn.Table;
import io.carbyne.core.txn.Transaction;
import io.carbyne.format.filter.Filter;
import io.carbyne.format.filter.Operator;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IndexLifeTest {
  @TempDir Path folder;
  private Table table;

  @BeforeEach
  void createTable() {
    table = TestTables.create(folder, TableDefinition.of(TestTables.IDS));
  }

  private static Filter idIs(long id) {
    return new Filter.Compare(1, Operator.EQUAL, Value.of(id));
  }

  private Path home() {
    return Path.of(table.storage().location());
  }

  private List<Path> indexFiles() {
    return TestTables.files(table).stream()
        .filter(file -> file.toString().endsWith(".derived"))
        .toList();
  }

  @Test
  void eachLoadIsIndexedInItsOwnCommitAndSmallPartsAreMerged() {
    TestIndexes.create(table, "i", "lookup", "id");
    for (int load = 1; load <= 70; load++) {
      append(table, ids(load * 2000L, load * 2000L + 2000));
      assertThat(table.snapshot().version()).isEqualTo(1 + load);
      assertThat(coverage(table, "i").dataFiles()).isEqualTo(load);
      assertThat(coverage(table, "i").derivedFiles()).isLessThan(15);
    }
    // Another process starts from the checkpoint.
    assertThat(uses(TestTables.open(home()), idIs(2_500))).contains("uses: i", "rows 2000 -> 1");
    Cleaner.clean(table, Tasks.IN_THREAD, CleanOptions.FORCED);
    assertThat(indexFiles()).hasSize(coverage(table, "i").derivedFiles());
  }

  @Test
  void aDeferredIndexWaitsForARebuildWhichBuildsOnlyWhatIsMissing() {
    append(table, ids(0, 100));
    new DataMaps(table)
        .create(table.snapshot(), TestIndexes.define(table, "i", "lookup", true, "id"), false);
    assertThat(uses(table, idIs(5))).contains("skips: i", "does not cover 1 of the 1 files");
    new DataMaps(table).rebuild("I");
    List<Path> first = indexFiles();
    append(table, ids(0, 100));
    assertThat(uses(table, idIs(5))).contains("uses: i", "rows 200 -> 101");
    new DataMaps(table).rebuild("i");
    assertThat(indexFiles()).hasSize(2).containsAll(first);
    long version = table.snapshot().version();
    new DataMaps(table).rebuild("i");
    assertThat(table.snapshot().version()).isEqualTo(version);
  }

  @Test
  void aLoadThatBeganBeforeTheIndexIsCoveredAllTheSame() {
    Load load = TestTables.begin(table);
    TestIndexes.create(table, "i", "lookup", "id");
    TestTables.commit(load, ids(0, 100));
    assertThat(coverage(table, "i").rows()).isEqualTo(100);
  }

  /** The table as a writer sees it that lets a rival in just before its first commit. */
  private Table racing(Runnable rival) {
    AtomicBoolean first = new AtomicBoolean(true);
    return new Tables()
        .at(
            new FaultyStorage(
                table.storage(),
                (method, path, call) -> {
                  if (method.equals("createIfAbsent") && first.getAndSet(false)) {
                    rival.run();
                  }
                  return call.get();
                }));
  }

  @Test
  void aBuildThatLosesARaceKeepsItsWorkAndCoversTheWinnersFiles() {
    append(table, ids(0, 100));
    append(table, ids(100, 200));
    TestIndexes.create(
        racing(
            () -> {
              append(table, ids(200, 300));
              new Segments(table).deleteByIds(List.of("0"));
            }),
        "i",
        "lookup",
        "id");
    assertThat(coverage(table, "i").rows()).isEqualTo(200);
    assertThat(indexFiles()).hasSize(2);
    assertThat(rows(table, Filter.or(List.of(idIs(5), idIs(150), idIs(250)))))
        .containsExactly(List.of(150L), List.of(250L));
  }

  @Test
  void aLoadWhoseSegmentIsRenumberedByARaceStillFindsItsRows() {
    TestIndexes.create(table, "i", "lookup", "id");
    append(racing(() -> append(table, ids(50, 150))), ids(0, 100));
    assertThat(rows(table, idIs(60))).containsExactly(List.of(60L), List.of(60L));
    assertThat(uses(table, idIs(60))).contains("rows 200 -> 2");
  }

  @Test
  void aBuildThatAForcedCleanOvertakesIsDoneAgain() {
    append(table, ids(0, 100));
    TestIndexes.create(
        racing(() -> Cleaner.clean(table, Tasks.IN_THREAD, CleanOptions.FORCED)),
        "i",
        "lookup",
        "id");
    assertThat(uses(table, idIs(60))).contains("rows 100 -> 1");
    assertThat(Verifier.verify(table).problems()).isEmpty();
  }

  @Test
  void aDroppedIndexServesOlderVersionsUntilItIsCleaned() {
    append(table, ids(0, 100));
    TestIndexes.create(table, "i", "lookup", "id");
    Snapshot indexed = table.snapshot();
    new DataMaps(table).drop("i", false);
    assertThat(uses(table, idIs(5))).isEqualTo("[]");
    Cleaner.clean(table, Tasks.IN_THREAD, CleanOptions.parse(List.of()));
    new Segments(table).restore(indexed);
    assertThat(uses(table, idIs(5))).contains("rows 100 -> 1");
    new DataMaps(table).drop("i", false);
    Cleaner.clean(table, Tasks.IN_THREAD, CleanOptions.FORCED);
    assertThat(indexFiles()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"lookup", "lucene"})
  void anErasedValueIsInNoIndexEvenOneThatIsDeferred(String kind) throws IOException {
    table =
        TestTables.create(folder, TableDefinition.of(Schema.of(Field.of(1, "name", Type.STRING))));
    append(table, List.of(List.of(Value.of("quixoticperson")), List.of(Value.of("amy"))));
    append(
        table, List.of(List.of(Value.of("bob")), List.of(Value.of("cy")), List.of(Value.of("di"))));
    new DataMaps(table)
        .create(table.snapshot(), TestIndexes.define(table, "i", kind, true, "name"), false);
    new DataMaps(table).rebuild("i");
    assertThat(Files.readString(indexFiles().get(0), ISO_8859_1)).contains("quixoticperson");
    Filter person = new Filter.Compare(1, Operator.EQUAL, Value.of("quixoticperson"));
    Transaction.run(
        table,
        table.snapshot(),
        attempt ->
            new RowChange(attempt, RowChange.Kind.DELETE).deleteWhere(person, Tasks.IN_THREAD));
    new Compactor(table, Tasks.IN_THREAD, Map.of()).purge();
    Cleaner.clean(table, Tasks.IN_THREAD, CleanOptions.FORCED);
    assertThat(coverage(table, "i").rows()).isEqualTo(3);
    for (Path file : TestTables.files(table)) {
      assertThat(Files.readString(file, ISO_8859_1)).doesNotContain("quixoticperson");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"lookup", "bloomfilter", "lucene"})
  void damageCostsAScanAndNeverARowAndARebuildMendsIt(String kind) throws IOException {
    table =
        TestTables.create(folder, TableDefinition.of(Schema.of(Field.of(1, "name", Type.STRING))));
    append(
        table,
        IntStream.range(0, 5_000).mapToObj(i -> List.<Object>of(Value.of("n" + i))).toList());
    TestIndexes.create(table, "i", kind, "name");
    Filter filter =
        kind.equals("lucene")
            ? TestIndexes.text(table, "n77")
            : new Filter.Compare(1, Operator.EQUAL, Value.of("n77"));
    Path file = indexFiles().get(0);
    byte[] sound = Files.readAllBytes(file);
    Random random = new Random(1);
    for (int round = 0; round < 12; round++) {
      byte[] bytes =
          round == 0
              ? Arrays.copyOf(sound, sound.length / 2)
              : round == 1 ? new byte[sound.length] : sound.clone();
      bytes[random.nextInt(bytes.length)] ^= (byte) (1 << random.nextInt(8));
      Files.write(file, bytes);
      assertThat(rows(TestTables.open(home()), filter)).containsExactly(List.of(Value.of("n77")));
      assertThat(Verifier.verify(table).problems())
          .singleElement()
          .asString()
          .contains(file.getFileName().toString());
    }
    Files.delete(file);
    assertThat(rows(TestTables.open(home()), filter)).hasSize(1);
    assertThat(uses(TestTables.open(home()), filter))
        .contains("skips: i", "cannot be read", "REBUILD DATAMAP i");
    new DataMaps(table).rebuild("i");
    assertThat(uses(TestTables.open(home()), filter)).contains("uses: i");
  }

  @Test
  void aWriteSurvivesAnIndexThatCannotBeBuiltButACreateSaysSo() {
    append(table, ids(0, 100));
    TestIndexes.create(table, "i", "lookup", "id");
    Table failing =
        new Tables()
            .at(
                new FaultyStorage(
                    table.storage(),
                    (method, path, call) -> {
                      if (method.equals("create") && path.endsWith(".derived")) {
                        throw FaultyStorage.failure();
                      }
                      return call.get();
                    }));
    append(failing, ids(0, 100));
    assertThat(rows(table, idIs(5))).hasSize(2);
    assertThat(coverage(table, "i").rows()).isEqualTo(100);
    assertThatThrownBy(() -> TestIndexes.create(failing, "j", "lookup", "id"))
        .hasMessageContainingAll("index j", "timed out");
    assertThat(table.snapshot().derived().find("j")).isEmpty();
  }
}
