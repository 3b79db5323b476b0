package io.carbyne.core.connect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.meta.Commit;
import io.carbyne.core.meta.DefinitionChange;
import io.carbyne.core.meta.LoadResult;
import io.carbyne.core.meta.OverwriteMode;
import io.carbyne.core.meta.StreamMark;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.meta.Transform;
import io.carbyne.core.scan.TableScan;
import io.carbyne.core.testing.TestTables;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.storage.LocalStorage;
import io.carbyne.format.testing.PlainRows;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Writes as an engine does whose tasks get nothing but bytes, and send nothing but bytes back. */
class WriteProtocolTest {
  private static final Field CODE = Field.of(2, "code", Type.BIGINT);

  private Path folder;
  private TableHandle table;

  @BeforeEach
  void createTable(@TempDir Path parent) {
    folder = parent.resolve("t");
    table = new Catalog().table(LocalStorage.at(folder));
    table.create(
        TableDefinition.of(Schema.of(TestTables.ID, CODE))
            .partitionedBy("code", Transform.IDENTITY)
            .withProperty("SORT_COLUMNS", "id"));
  }

  private CommitMessage runTask(
      WriteHandle sent, List<List<Object>> rows, Consumer<TableWriter> deletes) {
    WriteHandle received = WriteHandle.decode(sent.encode(), LocalStorage.at(folder));
    assertThat(received.definition()).isEqualTo(sent.definition());
    assertThat(received.needsShuffle()).isEqualTo(sent.needsShuffle());
    try (TableWriter writer = received.newWriter(Tasks.IN_THREAD.scratch())) {
      if (!rows.isEmpty()) {
        writer.write(PlainRows.toBatch(received.definition().schema(), rows));
      }
      deletes.accept(writer);
      return CommitMessage.decode(writer.finish().encode());
    }
  }

  private InsertOperation beginInsert() {
    return table.begin(table.snapshot()).insert(InsertOperation.Kind.INSERT);
  }

  private LoadResult commit(InsertOperation insert, List<List<Object>> rows) {
    return insert.commit(
        List.of(
            runTask(insert.handle(), rows, writer -> {}),
            runTask(insert.handle(), List.of(), writer -> {})));
  }

  private List<List<Object>> rows() {
    return TestTables.rows(TestTables.open(folder));
  }

  private long addressOf(long id) {
    TableScan scan = TestTables.scan(TestTables.open(folder)).where(TestTables.between(id, id + 1));
    return (Long)
        PlainRows.drain(scan.read(Schema.of(RowChangeOperation.ROW_ADDRESS))).get(0).get(0);
  }

  private static List<Object> row(long id, long code) {
    return List.of(id, code);
  }

  @Test
  void theModeDecidesWhetherAnOverwriteKeepsThePartitionsThatItDoesNotWrite() {
    commit(beginInsert(), List.of(row(1, 10), row(2, 20)));
    TableDefinition definition = table.snapshot().definition();

    OverwriteMode unset = OverwriteMode.of(Optional.empty(), Optional.empty());
    commit(
        beginInsert().overwriting(OverwriteScope.of(unset, definition, Map.of())),
        List.of(row(3, 20)));
    assertThat(rows()).containsExactlyInAnyOrder(row(1, 10), row(3, 20));

    OverwriteMode ofOption =
        OverwriteMode.of(Optional.of(OverwriteMode.STATIC), Optional.of(OverwriteMode.DYNAMIC));
    commit(
        beginInsert().overwriting(OverwriteScope.of(ofOption, definition, Map.of())),
        List.of(row(4, 20)));
    assertThat(rows()).containsExactly(row(4, 20));
    assertThat(table.history(3))
        .map(Commit::operation)
        .containsExactly("INSERT OVERWRITE", "INSERT OVERWRITE", "INSERT");
    assertThat(table.maintenance().verify().problems()).isEmpty();
  }

  @Test
  void aMergeCountsWhatAllItsTasksDid() {
    commit(beginInsert(), List.of(row(1, 10), row(2, 10), row(3, 10)));
    RowChangeOperation merge =
        table.begin(table.snapshot()).changeRows(RowChangeOperation.Kind.MERGE);

    RowChangeOperation.RowCounts counts =
        merge.commit(
            List.of(
                runTask(
                    merge.handle(),
                    List.of(row(1, 11), row(4, 10), row(5, 10)),
                    writer -> writer.deleteForUpdate(addressOf(1))),
                runTask(merge.handle(), List.of(), writer -> writer.delete(addressOf(2)))));

    assertThat(counts).isEqualTo(new RowChangeOperation.RowCounts(2, 1, 1));
    assertThat(rows()).containsExactlyInAnyOrder(row(1, 11), row(3, 10), row(4, 10), row(5, 10));
  }

  @Test
  void twoTasksCannotUpdateOneRow() {
    commit(beginInsert(), List.of(row(1, 10)));
    RowChangeOperation update =
        table.begin(table.snapshot()).changeRows(RowChangeOperation.Kind.UPDATE);
    List<CommitMessage> messages =
        LongStream.of(11, 12)
            .mapToObj(
                code ->
                    runTask(
                        update.handle(),
                        List.of(row(1, code)),
                        writer -> writer.deleteForUpdate(addressOf(1))))
            .toList();

    assertThatThrownBy(() -> update.commit(messages)).hasMessageContaining("more than one partner");
    assertThat(rows()).containsExactly(row(1, 10));
  }

  @Test
  void theTableNumbersANewColumnAndPadsItsDefault() {
    Field given = Field.of(TestTables.ID.id(), "tag", Type.fixedChar(3));

    TableDefinition altered =
        table
            .alter(List.of(new DefinitionChange.AddColumn(List.of(), given, Value.of("é"))))
            .definition();

    assertThat(altered.column("tag").id()).isEqualTo(3);
    assertThat(altered.initialDefaults()).containsExactly(Map.entry(3, Value.of("é  ")));
  }

  @Test
  void aStagedBatchReadsBackWithOrWithoutItsEpoch() {
    StagedBatch load = new StagedBatch("id", "folder", List.of("a", "b"), null);
    StagedBatch streamed =
        new StagedBatch("id", "folder", List.of(), new StreamMark.Epoch("query", 0, -7));

    assertThat(StagedBatch.decode(load.encode())).isEqualTo(load);
    assertThat(StagedBatch.decode(streamed.encode())).isEqualTo(streamed);
  }

  @Test
  void aMessageThatWasCutShortIsRefusedByName() {
    byte[] bytes = runTask(beginInsert().handle(), List.of(row(1, 10)), writer -> {}).encode();

    assertThatThrownBy(() -> CommitMessage.decode(Arrays.copyOf(bytes, bytes.length / 2)))
        .isInstanceOf(CarbyneException.class)
        .hasMessageContaining("commit message");
  }
}
