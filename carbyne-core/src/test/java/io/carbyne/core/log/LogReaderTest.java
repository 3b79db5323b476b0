package io.carbyne.core.log;

import static io.carbyne.core.testing.TestTables.*;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbyne.core.catalog.Tables;
import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.maintain.Cleaner;
import io.carbyne.core.meta.CleanOptions;
import io.carbyne.core.meta.Commit;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.proto.DefinitionProto;
import io.carbyne.core.proto.EntryProto;
import io.carbyne.core.proto.PartitionFieldProto;
import io.carbyne.core.proto.SegmentProto;
import io.carbyne.core.testing.FaultyStorage;
import io.carbyne.core.txn.Segments;
import io.carbyne.core.txn.Table;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.storage.Storage;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LogReaderTest {
  @TempDir Path folder;
  Table table;

  @BeforeEach
  void createTable() {
    table = open(folder);
    table.create(TableDefinition.of(IDS).withProperty("sort_columns", "ID"));
  }

  private Path entry(String where, long version) {
    String inner =
        where.equals("_log") && version >= 100 ? VersionFolders.of(where, version) : where;
    return folder.resolve(String.format(Locale.ROOT, "%s/%019d", inner, version));
  }

  private void appendEach(int count) {
    LongStream.range(0, count).forEach(i -> commit(begin(table).labelled("l" + i), ids(i, i + 1)));
  }

  /** The table as an NFS client sees it, which trusts its look-ups until it is refreshed. */
  private Table withRememberedNames() {
    Map<Object, Object> names = new HashMap<>();
    InvocationHandler client =
        (proxy, method, arguments) -> {
          if (method.getName().equals("exists")) {
            return names.computeIfAbsent(
                arguments[0], path -> table.storage().exists((String) path));
          } else if (method.getName().equals("refresh")) {
            names.clear();
          }
          return method.invoke(table.storage(), arguments);
        };
    return new Tables()
        .at(
            (Storage)
                Proxy.newProxyInstance(
                    getClass().getClassLoader(), new Class<?>[] {Storage.class}, client));
  }

  @Test
  void aReaderRefreshesTheNamesThatItsMachineRemembers() {
    appendEach(51);
    Table reader = withRememberedNames();
    assertThat(List.of(reader.snapshot(), reader.snapshot())).allMatch(at -> at.version() == 51);
    commit(begin(table), ids(51, 52));
    assertThat(reader.snapshot().version()).isEqualTo(52);
    assertThat(reader.exists()).isTrue();
    table.drop();
    assertThat(reader.exists()).isFalse();
  }

  @Test
  void aCheckpointStandsForTheEntriesBeforeIt() throws IOException {
    appendEach(53);
    for (int version = 0; version < 50; version++) {
      Files.delete(entry("_log", version));
    }
    assertThat(open(folder).snapshot())
        .usingRecursiveComparison()
        .ignoringFieldsMatchingRegexes(".*\\.origin\\.source")
        .isEqualTo(table.snapshot());
    assertThat(rows(open(folder))).isEqualTo(ids(0, 53));
  }

  @Test
  void aDamagedCheckpointOnlyCostsTime() throws IOException {
    appendEach(51);
    Files.writeString(entry("_log/checkpoints", 50), "torn");
    assertThat(rows(open(folder))).isEqualTo(ids(0, 51));
  }

  @Test
  void aGapInTheLogIsNeverAnOlderTable() throws IOException {
    appendEach(3);
    Files.delete(entry("_log", 2));
    Files.delete(folder.resolve(Hint.PATH));
    assertThatThrownBy(() -> open(folder).snapshot())
        .hasMessageContaining(entry("_log", 2) + " is missing");
  }

  @Test
  void everyFlippedBitAndTruncationOfAnEntryNamesIt() throws IOException {
    appendEach(1);
    Path file = entry("_log", 1);
    byte[] sound = Files.readAllBytes(file);
    for (int bit = 0; bit < sound.length * 8; bit++) {
      byte[] flipped = sound.clone();
      flipped[bit / 8] ^= (byte) (1 << (bit % 8));
      for (byte[] damaged : List.of(flipped, Arrays.copyOf(sound, bit / 8))) {
        Files.write(file, damaged);
        assertThatThrownBy(() -> open(folder).snapshot()).hasMessageContaining(file.toString());
      }
    }
  }

  @Test
  void aNewerFeatureIsRefusedByName() {
    new LogFolder(table.storage(), "_log", "")
        .createIfAbsent(EntryProto.newBuilder().setVersion(1).addRequiredFeatures("warp").build());
    assertThatThrownBy(table::snapshot).hasMessageContainingAll("uses warp", "Upgrade");
  }

  @Test
  void theCacheNoticesATableMadeAnewByAnotherProcess() {
    append(table, ids(0, 1));
    assertThat(rows(table)).isEqualTo(ids(0, 1));
    Table other = open(folder);
    other.drop();
    other.create(TableDefinition.of(IDS));
    append(other, ids(5, 6));
    assertThat(rows(table)).isEqualTo(ids(5, 6));
  }

  @Test
  void everyVersionIsFoundByNumberAndByTime() {
    appendEach(60);
    List<Commit> history = table.log().history().commits(Long.MAX_VALUE);
    assertThat(history).hasSize(61);
    for (Commit commit : history) {
      assertThat(table.log().at(commit.version()).liveSegments()).hasSize((int) commit.version());
      Commit last =
          history.stream().filter(c -> !c.time().isAfter(commit.time())).findFirst().get();
      assertThat(table.log().history().asOf(commit.time()).version()).isEqualTo(last.version());
    }
    assertThatThrownBy(() -> table.log().at(61)).hasMessageContaining("from 0 to 60");
    assertThatThrownBy(() -> table.log().history().asOf(Instant.EPOCH))
        .hasMessageContaining("did not exist");
  }

  private void commitLabels(int count) {
    LongStream.range(0, count)
        .forEach(i -> table.commit("LABEL", draft -> draft.takeLabel("early" + i)));
  }

  @ParameterizedTest
  @CsvSource({"0,2", "0,5", "50,1", "50,3", "98,3", "120,7", "196,3"})
  void aReaderThatWasThereBeforeAGapNeitherMissesNorFillsIt(int known, int width)
      throws IOException {
    commitLabels(known);
    Table other = open(folder);
    LongStream.rangeClosed(0, width).forEach(i -> append(other, ids(i, i + 1)));
    Files.delete(folder.resolve(Hint.PATH));
    for (int lost = 1; lost <= width; lost++) {
      Files.delete(entry("_log", known + lost));
    }
    // A checkpoint after the gap stands for the lost entries.
    if ((known + width + 1) % 100 == 0) {
      assertThat(rows(table)).isEqualTo(ids(0, width + 1));
      return;
    }
    assertThatThrownBy(table::snapshot)
        .hasMessageContaining(entry("_log", known + 1) + " is missing");
    assertThatThrownBy(() -> table.commit("LABEL", draft -> draft.takeLabel("l")))
        .hasMessageContaining("is missing");
    assertThat(entry("_log", known + 1)).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 50, 97, 99, 120, 195, 199})
  void anEntryThatALatePutBringsBackDoesNotPassForTheNewest(int known) throws IOException {
    commitLabels(known);
    byte[] repeated = Files.readAllBytes(entry("_log", known));
    Table other = open(folder);
    LongStream.range(0, 5).forEach(i -> append(other, ids(i, i + 1)));
    Cleaner.clean(other, Tasks.IN_THREAD, CleanOptions.FORCED);
    Files.createDirectories(entry("_log", known).getParent());
    Files.write(entry("_log", known), repeated);
    assertThat(rows(table)).isEqualTo(ids(0, 5));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 50, 102})
  void aDropBetweenAnyTwoCallsNeverGivesAnOlderVersion(int known) {
    for (int before = 0; ; before++) {
      commitLabels(known);
      AtomicInteger callsLeft = new AtomicInteger(Integer.MAX_VALUE);
      FaultyStorage racing =
          new FaultyStorage(
              table.storage(),
              (method, path, real) -> {
                if (callsLeft.getAndDecrement() == 0) {
                  table.drop();
                }
                return real.get();
              });
      Table reader = new Tables().at(racing);
      reader.snapshot();
      Snapshot newest = table.commit("LABEL", draft -> draft.takeLabel("last"));
      callsLeft.set(before);
      try {
        assertThat(reader.snapshot()).isEqualTo(newest);
      } catch (CarbyneException e) {
        assertThat(e).hasMessageContaining("no Carbyne table");
      }
      if (table.exists()) {
        return;
      }
      table.create(TableDefinition.of(IDS));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 50})
  void aReaderThatIsUpToDateSeesTheMarkOfADrop(int known) throws IOException {
    commitLabels(known);
    Files.createFile(folder.resolve("_log/dropped"));
    assertThatThrownBy(table::snapshot).hasMessageContaining("drop it again");
  }

  @Test
  void checkpointsThinOutAndEveryVersionCanStillBeRestored() {
    append(table, ids(0, 3));
    new Segments(table).truncate();
    LongStream.rangeClosed(3, 350)
        .forEach(i -> table.commit("LABEL", draft -> draft.takeLabel("l" + i)));
    assertThat(table.log().checkpoints.ordinary().list()).containsExactly(350L, 300L, 200L);
    assertThat(open(folder).log().at(160).labels()).hasSize(158);
    new Segments(open(folder)).restore(open(folder).log().at(1));
    assertThat(rows(table)).isEqualTo(ids(0, 3));
    assertThat(LongStream.rangeClosed(1, 20_000).filter(n -> Checkpoints.isKept(50 * n, 1_000_000)))
        .hasSize(15);
  }

  @Test
  void aCheckpointMayGoWhileItIsBeingRead() {
    appendEach(51);
    FaultyStorage thinning =
        new FaultyStorage(
            table.storage(),
            (method, path, real) -> {
              if (method.equals("open") && path.contains("checkpoints")) {
                table.storage().delete(path);
              }
              return real.get();
            });
    assertThat(rows(new Tables().at(thinning))).isEqualTo(ids(0, 51));
  }

  @Test
  void whatAnEntryCannotMeanIsRefusedWithItsFile() {
    assertRefused(
        e -> e.addSegments(SegmentProto.newBuilder().setStatus("FROZEN")),
        "status 'FROZEN'",
        "Upgrade");
    PartitionFieldProto weeks =
        PartitionFieldProto.newBuilder().setColumnId(1).setTransform("WEEKS").build();
    assertRefused(
        e -> e.setDefinition(DefinitionProto.newBuilder().addPartitioning(weeks)),
        "transform 'WEEKS'",
        "Upgrade");
    assertRefused(
        e -> e.setDefinition(DefinitionProto.newBuilder().putProperties("SORT_SCOPE", "Z")),
        "scope 'Z'");
    assertRefused(
        e -> e.setDefinition(DefinitionProto.newBuilder().setSchema(7)), "breaks the format");
    assertRefused(
        e -> e.addSegments(SegmentProto.newBuilder().setStatus("SUCCESS").setSchema(7)),
        "breaks the format");
  }

  private void assertRefused(Consumer<EntryProto.Builder> change, String... words) {
    EntryProto.Builder next =
        EntryProto.newBuilder()
            .setVersion(1)
            .addCommitIds("next")
            .setParentCommitId(table.snapshot().commitId());
    change.accept(next);
    table.log().entries.flat().createIfAbsent(next.build());
    assertThatThrownBy(table::snapshot)
        .hasMessageContaining(entry("_log", 1).toString())
        .hasMessageContainingAll(words);
    table.log().entries.flat().delete(1);
  }
}
