package io.carbyne.core.connect;

import static io.carbyne.core.testing.TestTables.bag;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.carbyne.core.connect.task.SortSpace;
import io.carbyne.core.meta.CleanOptions;
import io.carbyne.core.meta.DataFile;
import io.carbyne.core.meta.DefinitionChange;
import io.carbyne.core.meta.DefinitionChange.SetProperty;
import io.carbyne.core.meta.Segment;
import io.carbyne.core.meta.StreamMark;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.meta.Transform;
import io.carbyne.core.testing.FaultyStorage;
import io.carbyne.core.testing.TestTables;
import io.carbyne.core.txn.Table;
import io.carbyne.format.testing.PlainRows;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import io.carbyne.format.vector.Batch;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Batches of final data files, which the commit names where they are. */
class StagedRowsTest {
  private static final Field VERSION = Field.of(2, "version", Type.INT);
  private static final Field PART = Field.of(3, "part", Type.BIGINT);
  private static final Schema COLUMNS = Schema.of(TestTables.ID, VERSION, PART);
  private static final Schema ORDERED =
      Schema.of(TestTables.ID, VERSION, PART, Field.of(9, "order", Type.BIGINT));

  @TempDir Path parent;
  private final String folder = StagedBatch.folderOf("job", UUID.randomUUID());
  private Table table;
  private TableHandle handle;
  private long order;

  private void create(Map<String, String> properties) {
    table =
        TestTables.create(
            parent,
            TableDefinition.of(COLUMNS)
                .partitionedBy("part", Transform.IDENTITY)
                .withProperties(properties));
    handle = TestTables.handle(table);
  }

  private SortSpace space() {
    return new SortSpace(1 << 20, parent);
  }

  private static List<Object> row(long id, long version, long part) {
    return List.of(id, version, part);
  }

  private Consumer<TableWriter> change(
      BiConsumer<TableWriter, Batch> how, long id, long version, long part) {
    Batch row = PlainRows.toBatch(ORDERED, List.of(List.of(id, version, part, order++)));
    return writer -> how.accept(writer, row);
  }

  private static Consumer<TableWriter> insert(long id, long part) {
    return writer -> writer.write(PlainRows.toBatch(COLUMNS, List.of(row(id, 0, part))));
  }

  /** A negative number stages a load. The batch goes through its encoding, as in a checkpoint. */
  private StagedBatch stage(long number, boolean isChangelog, List<Consumer<TableWriter>> changes) {
    TableDefinition definition = table.snapshot().definition();
    String name = StagedBatch.subfolderOf(table.snapshot().version(), UUID.randomUUID().toString());
    try (TableWriter writer =
        StagedBatch.newWriter(table.storage(), definition, folder, name, space())) {
      changes.forEach(change -> change.accept(writer));
      return StagedBatch.decode(
          new StagedBatch(
                  definition.id(),
                  folder,
                  List.of(name),
                  number < 0 ? null : new StreamMark.Epoch("run", number, 0),
                  new StagedRows(definition, isChangelog, List.of(writer.finish())))
              .encode());
    }
  }

  private void take(StagedBatch batch) {
    batch.commit(handle, space());
  }

  /** What is in the staging folder, once its empty folders are gone. */
  private List<String> leftOver() {
    StagedBatch.deleteIfEmpty(table.storage(), folder);
    return table.storage().list(folder);
  }

  private void clean() {
    handle.maintenance().clean(CleanOptions.FORCED);
  }

  private void assertHasOnly(List<List<Object>> expected) {
    assertThat(bag(TestTables.rows(table))).isEqualTo(bag(expected));
    assertThat(handle.maintenance().verify().problems()).isEmpty();
  }

  private List<String> dataFiles() {
    return table.snapshot().liveSegments().stream()
        .flatMap(segment -> table.liveFiles(segment).stream())
        .map(DataFile::path)
        .toList();
  }

  private void rewriteAll() {
    List<String> ids = table.snapshot().liveSegments().stream().map(Segment::id).toList();
    handle.maintenance().compact(TableMaintenance.CompactionKind.CUSTOM, ids);
  }

  @ParameterizedTest
  @ValueSource(longs = {-1, 0})
  void committedFilesStayUntilNoVersionNeedsThemAndAreNeverRevived(long number) {
    create(Map.of());
    StagedBatch batch = stage(number, false, List.of(insert(1, 10), insert(2, 20)));
    clean();
    take(batch);
    StagedBatch.abandon(table.storage(), folder, batch.files());
    clean();
    assertThat(dataFiles()).containsExactlyInAnyOrderElementsOf(batch.written().paths());
    assertHasOnly(List.of(row(1, 0, 10), row(2, 0, 20)));

    TestTables.delete(table, TestTables.between(1, 2));
    handle.maintenance().compact(TableMaintenance.CompactionKind.PURGE, List.of());
    handle.maintenance().clean(CleanOptions.parse(List.of()));
    assertThat(batch.written().paths()).allMatch(table.storage()::exists);
    clean();
    assertThat(batch.written().paths().stream().filter(table.storage()::exists))
        .isSubsetOf(dataFiles())
        .hasSizeLessThan(2);

    TestTables.delete(table, TestTables.between(2, 3));
    clean();
    assertThat(table.storage().exists(folder)).isFalse();
    take(batch);
    assertHasOnly(List.of());
    assertThat(leftOver()).isEmpty();
  }

  @Test
  void aLoadThatIsMadeAgainCountsOnceAndLeavesNoFiles() {
    create(Map.of());
    take(stage(-1, false, List.of(insert(1, 10))));
    StagedBatch again = stage(-1, false, List.of(insert(1, 10)));
    take(again);
    assertHasOnly(List.of(row(1, 0, 10)));
    assertThat(again.written().paths()).noneMatch(table.storage()::exists);
  }

  @Test
  void anAbandonedBatchIsAnErrorEvenIfItsFilesAreOnlyAboutToGo() {
    create(Map.of());
    StagedBatch batch = stage(0, false, List.of(insert(1, 10)));
    List<String> refusals = new ArrayList<>();
    FaultyStorage.Hook commitFirst =
        (method, path, real) -> {
          if (method.equals("delete")) {
            refusals.add(catchThrowable(() -> take(batch)).getMessage());
          }
          return real.get();
        };
    StagedBatch.abandon(new FaultyStorage(table.storage(), commitFirst), folder, batch.files());
    assertThat(refusals).hasSize(2).allMatch(message -> message.contains("is gone"));
    assertThatThrownBy(() -> take(batch)).hasMessageContaining("is gone");
    assertHasOnly(List.of());
  }

  /**
   * Every storage call from the given one on fails, as if the process had died. Returns whether one
   * did.
   */
  private boolean crashAt(int call, Consumer<TableHandle> work) {
    AtomicInteger calls = new AtomicInteger();
    FaultyStorage.Hook hook =
        (method, path, real) -> {
          boolean changes = !Set.of("open", "exists", "list").contains(method);
          if ((changes ? calls.incrementAndGet() : calls.get()) > call) {
            throw new IllegalStateException("The planned crash");
          }
          return real.get();
        };
    try {
      work.accept(new Catalog().table(new FaultyStorage(table.storage(), hook)));
    } catch (RuntimeException e) {
      assertThat(e).hasStackTraceContaining("The planned crash");
    }
    return calls.get() > call;
  }

  @Test
  void aCrashAtAnyStepOfACommitOrOfACleanUpLosesNothingAndLeavesNothing() {
    create(Map.of("PRIMARY_KEY", "id"));
    boolean crashed = true;
    for (int step = 0; crashed; step++) {
      StagedBatch batch =
          stage(
              step,
              false,
              List.of(
                  change(TableWriter::upsertInOrder, 1, step, 10),
                  change(TableWriter::upsertInOrder, 2, step, 20)));
      crashed = crashAt(step, faulty -> batch.commit(faulty, space()));
      clean();
      take(batch);
      assertHasOnly(List.of(row(1, step, 10), row(2, step, 20)));

      rewriteAll();
      crashed |= crashAt(step, faulty -> faulty.maintenance().clean(CleanOptions.FORCED));
      take(batch);
      clean();
      assertHasOnly(List.of(row(1, step, 10), row(2, step, 20)));
      assertThat(table.storage().list(folder)).isEmpty();
    }
  }

  @Test
  void aCommitThatCleanUpOvertakesRunsAgainWithTheSameFiles() {
    create(Map.of("PRIMARY_KEY", "id"));
    StagedBatch batch = stage(0, false, List.of(change(TableWriter::upsertInOrder, 1, 1, 10)));
    List<Runnable> due = new ArrayList<>(List.of(this::clean));
    batch.commit(
        handle,
        space(),
        base -> {
          if (!due.isEmpty()) {
            due.remove(0).run();
          }
        });
    assertHasOnly(List.of(row(1, 1, 10)));
    assertThat(dataFiles()).allMatch(path -> path.startsWith(folder));
    assertThat(table.storage().list(folder + "/" + batch.files().get(0)))
        .as("No file of keys")
        .hasSize(1);
  }

  @Test
  void cleanUpDeletesTheCommittedFilesOfAReplacedTable() {
    create(Map.of());
    take(stage(-1, false, List.of(insert(1, 10))));
    TableDefinition other = TableDefinition.of(Schema.of(Field.of(20, "other", Type.INT)));
    handle.begin(table.snapshot()).replaceUnlessWritten(other);
    clean();
    assertThat(table.storage().list(folder)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(longs = {-1, 0})
  void filesKeepTheirOlderColumnsWhileThoseFit(long number) {
    create(Map.of("PRIMARY_KEY", "id"));
    StagedBatch batch = stage(number, false, List.of(change(TableWriter::upsertInOrder, 1, 1, 10)));
    handle.alter(
        List.of(
            new DefinitionChange.DropColumn(List.of("version")),
            new DefinitionChange.AddColumn(
                List.of(), Field.of(0, "added", Type.BIGINT), Value.of(7))));
    take(batch);
    assertHasOnly(List.of(List.of(1L, 10L, 7L)));
    assertThat(dataFiles()).allMatch(path -> path.startsWith(folder));
  }

  @Test
  void rowsAreCopiedIfTheTableHasGainedAKey() {
    create(Map.of());
    TestTables.append(table, List.of(row(1, 5, 10)));
    StagedBatch batch = stage(0, false, List.of(insert(1, 20), insert(2, 20), insert(2, 30)));
    handle.alter(List.of(new SetProperty("PRIMARY_KEY", "id")));
    take(batch);
    assertHasOnly(List.of(row(1, 0, 20), row(2, 0, 30)));
    assertThat(leftOver()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aChangelogMeansTheSameWhetherItIsNamedOrCopied(boolean copied) {
    create(Map.of("PRIMARY_KEY", "id", "SEQUENCE_COLUMN", "version"));
    TestTables.append(table, LongStream.rangeClosed(1, 6).mapToObj(id -> row(id, 5, 10)).toList());
    StagedBatch first =
        stage(
            0,
            true,
            List.of(
                // The files are sorted by partition, so they hold these two in the other order.
                change(TableWriter::reviseInOrder, 1, 5, 30),
                change(TableWriter::reviseInOrder, 1, 5, 20),
                change(TableWriter::retractInOrder, 2, 5, 10),
                change(TableWriter::retractInOrder, 3, 5, 10),
                change(TableWriter::deleteInOrder, 4, 5, 10),
                change(TableWriter::deleteInOrder, 5, 5, 10),
                change(TableWriter::retractInOrder, 6, 4, 10)));
    StagedBatch second =
        stage(
            1,
            true,
            List.of(
                change(TableWriter::reviseInOrder, 2, 5, 20),
                change(TableWriter::reviseInOrder, 3, 4, 20),
                change(TableWriter::reviseInOrder, 4, 5, 20),
                change(TableWriter::reviseInOrder, 5, 4, 20)));
    if (copied) {
      handle.alter(
          List.of(
              new DefinitionChange.ChangeType(List.of("version"), VERSION.withType(Type.BIGINT))));
    }
    take(first);
    assertHasOnly(List.of(row(1, 5, 20), row(6, 5, 10)));
    take(second);
    assertHasOnly(
        List.of(row(1, 5, 20), row(2, 5, 20), row(3, 4, 20), row(4, 5, 20), row(6, 5, 10)));
    assertThat(leftOver().isEmpty()).isEqualTo(copied);
  }

  @Test
  void aChangelogWaitsWhileTheTableLacksItsKey() {
    create(Map.of("PRIMARY_KEY", "id"));
    TestTables.append(table, List.of(row(1, 0, 10), row(2, 0, 10)));
    StagedBatch batch = stage(0, true, List.of(change(TableWriter::deleteInOrder, 1, 0, 10)));
    handle.alter(List.of(new SetProperty("PRIMARY_KEY", null)));
    assertThatThrownBy(() -> take(batch))
        .hasMessageContaining("a primary key that the table no longer has");
    clean();
    handle.alter(List.of(new SetProperty("PRIMARY_KEY", "id")));
    take(batch);
    assertHasOnly(List.of(row(2, 0, 10)));
  }
}
