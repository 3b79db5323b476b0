package io.carbyne.flink;

import static io.carbyne.flink.LocalFlink.RESTARTS;
import static io.carbyne.flink.LocalFlink.RESUME_FROM;
import static io.carbyne.flink.LocalFlink.declare;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbyne.api.Carbyne;
import io.carbyne.api.CarbyneTable;
import io.carbyne.api.Column;
import io.carbyne.api.ColumnType;
import io.carbyne.api.TableSpec;
import io.carbyne.api.Where;
import io.carbyne.core.connect.Catalog;
import io.carbyne.core.connect.StagedBatch;
import io.carbyne.core.connect.StagedRows;
import io.carbyne.core.connect.TableHandle;
import io.carbyne.core.connect.task.SortSpace;
import io.carbyne.core.meta.DefinitionChange;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.format.storage.LocalStorage;
import io.carbyne.sdk.testing.Cells;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.RowKind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Jobs that write to a table with a primary key. */
@Timeout(300)
class KeyedSinkIT {
  private static final String COLUMNS = "id INT, n INT, seq INT";
  private static final String KEYED = COLUMNS + ", PRIMARY KEY (id) NOT ENFORCED";
  private static final int GROUPS = 17;
  private static final String COUNTS =
      "(SELECT MOD(f0, %s) AS g, CAST(COUNT(*) AS INT) AS n FROM feed GROUP BY MOD(f0, %s))"
          .formatted(GROUPS, GROUPS);

  @TempDir Path scratch;

  private CarbyneTable create(String name, Map<String, String> properties) {
    TableSpec spec =
        TableSpec.of(
                Column.of("id", ColumnType.INT),
                Column.of("n", ColumnType.INT),
                Column.of("seq", ColumnType.INT))
            .sortedBy("n");
    for (Map.Entry<String, String> property : properties.entrySet()) {
      spec = spec.property(property.getKey(), property.getValue());
    }
    return Carbyne.create().createTable(scratch.resolve(name).toString(), spec);
  }

  /** What the query gives once the feed has sent the numbers below a limit. */
  private static List<List<Object>> expected(int limit, int keyStep) {
    List<List<Object>> rows = new ArrayList<>();
    for (int group = 0; group < GROUPS; group++) {
      int count = (limit - group + GROUPS - 1) / GROUPS;
      if (count % 3 != 0) {
        rows.add(List.of(group + keyStep * (count / 2), count, 7));
      }
    }
    rows.sort(Comparator.comparing(row -> (Integer) row.get(0)));
    return rows;
  }

  /**
   * The filter makes some updates end in no row. With a step, every other update also moves its row
   * to another key, for which Flink adds its upsert materializer. All versions have the same
   * sequence value.
   */
  @ParameterizedTest
  @CsvSource({"false, 0", "true, 0", "true, 100"})
  void theTableFollowsAnUpdatingQueryThroughAFailureAndARescale(boolean hasSequence, int keyStep)
      throws Exception {
    CarbyneTable table =
        create(
            "t",
            hasSequence
                ? Map.of("PRIMARY_KEY", "id", "SEQUENCE_COLUMN", "seq")
                : Map.of("PRIMARY_KEY", "id"));
    Path folder = scratch.resolve("t");
    String insert =
        "INSERT INTO t SELECT %s, n, 7 FROM %s WHERE MOD(n, 3) <> 0 %s"
            .formatted(
                keyStep == 0 ? "g" : "g + %s * (n / 2)".formatted(keyStep),
                COUNTS,
                keyStep == 0 ? "" : "ON CONFLICT DO DEDUPLICATE");
    FeedJob job = new FeedJob(folder, Map.of(RESTARTS, "fixed-delay"), KEYED, insert);
    job.checkpointAt(40);
    job.waitUntil(() -> Cells.of(table.scan()).equals(expected(40, keyStep)));

    job.savepointAt(90);
    job.feed.fail();
    job.waitUntilRunning(1);
    job.checkpointAt(110);
    job.waitUntil(() -> Cells.of(table.scan()).equals(expected(110, keyStep)));

    job.feed.sendUpTo(150);
    Map<String, String> rescaled =
        Map.of(RESUME_FROM, job.stopWithSavepoint(), "parallelism.default", "3");
    new FeedJob(folder, rescaled, KEYED, insert).endAt(200);
    assertThat(Cells.of(table.scan())).isEqualTo(expected(200, keyStep));
  }

  @Test
  void theLaterInsertWinsInABatchJob() throws Exception {
    CarbyneTable table = create("t", Map.of("PRIMARY_KEY", "id"));
    TableEnvironment flink = LocalFlink.session(Map.of("execution.runtime-mode", "batch"));
    LocalFlink.append(LocalFlink.createPairs(scratch.resolve("source")), 0, 10_000);
    declare(flink, "source", LocalFlink.PAIRS, scratch.resolve("source"));
    declare(flink, "t", COLUMNS, scratch.resolve("t"));
    flink.executeSql("INSERT INTO t SELECT MOD(id, 100), -id, 0 FROM source").await();
    assertThat(Cells.of(table.scan()))
        .isEqualTo(IntStream.range(0, 100).mapToObj(id -> List.of(id, -9900 - id, 0)).toList());
  }

  @Test
  void rowsOfOneKeyMeetInOneWriterAndARepeatedInsertDoesNotUndoADelete() throws Exception {
    CarbyneTable table = create("t", Map.of("PRIMARY_KEY", "id", "SEQUENCE_COLUMN", "seq"));
    FeedJob job =
        new FeedJob(
            scratch.resolve("t"),
            Map.of(),
            KEYED,
            "INSERT INTO t SELECT MOD(f0, 3), f0 / 30, 0 FROM feed");
    job.checkpointAt(30);
    job.waitUntil(() -> table.scan().count() == 3);
    table.delete(Where.equal("id", 1));
    job.savepointAt(60);
    job.endAt(90);
    assertThat(Cells.of(table.scan())).containsExactly(List.of(0, 2, 0), List.of(2, 2, 0));
  }

  /**
   * A checkpoint that is aborted before it reaches the gatherer leaves its files to the next one.
   */
  @Test
  void theLaterChangeWinsAmongSeveralSubfoldersOfOneCommit() {
    CarbyneTable rows = create("t", Map.of("PRIMARY_KEY", "id"));
    TableHandle table = new Catalog().table(LocalStorage.at(scratch.resolve("t")));
    TableDefinition definition = table.snapshot().definition();
    String folder = StagedBatch.folderOf("job", UUID.randomUUID());
    SortSpace space = new SortSpace(1 << 20, scratch);
    RowType declared = RowType.of(new IntType(), new IntType(), new IntType());
    List<StagingWriter.Staged> staged = new ArrayList<>();
    try (StagingWriter writer =
        new StagingWriter(
            new SinkTarget(definition, definition.schema(), declared, true),
            () -> table.snapshot().version(),
            name -> StagedBatch.newWriter(table.storage(), definition, folder, name, space))) {
      List.of(0, 1, 2).forEach(id -> writer.write(GenericRowData.of(id, 1, 0), null));
      writer.prepareCommit().forEach(report -> staged.addAll(report.staged()));
      writer.write(GenericRowData.ofKind(RowKind.DELETE, 2, null, null), null);
      writer.write(GenericRowData.ofKind(RowKind.UPDATE_AFTER, 1, 2, 0), null);
      writer.write(GenericRowData.ofKind(RowKind.UPDATE_BEFORE, 0, 1, 0), null);
      writer.prepareCommit().forEach(report -> staged.addAll(report.staged()));
    }
    new StagedBatch(
            definition.id(),
            folder,
            staged.stream().map(StagingWriter.Staged::subfolder).toList(),
            null,
            new StagedRows(
                definition, true, staged.stream().map(StagingWriter.Staged::message).toList()))
        .commit(table, space);
    assertThat(Cells.of(rows.scan())).containsExactly(List.of(1, 2, 0));
  }

  @Test
  void aJobGoesOnWhenItsTableGainsAKey() throws Exception {
    CarbyneTable table = create("t", Map.of());
    Path folder = scratch.resolve("t");
    FeedJob job =
        new FeedJob(folder, Map.of(), COLUMNS, "INSERT INTO t SELECT MOD(f0, 10), f0, 0 FROM feed");
    job.checkpointAt(10);
    job.waitUntil(() -> table.scan().count() == 10);
    new Catalog()
        .table(LocalStorage.at(folder))
        .alter(List.of(new DefinitionChange.SetProperty("PRIMARY_KEY", "id")));
    job.endAt(20);
    assertThat(Cells.of(table.scan()))
        .isEqualTo(IntStream.range(0, 10).mapToObj(id -> List.of(id, id + 10, 0)).toList());
  }

  @Test
  void aChangelogThatTheTableCouldNotFollowIsRefused() {
    create("keyed", Map.of("PRIMARY_KEY", "id"));
    create("keeps", Map.of("PRIMARY_KEY", "id", "ON_DUPLICATE_KEY", "keep"));
    create("plain", Map.of());
    TableEnvironment flink = LocalFlink.session(Map.of());
    declare(flink, "undeclared", COLUMNS, scratch.resolve("keyed"));
    declare(
        flink, "other", COLUMNS + ", PRIMARY KEY (id, n) NOT ENFORCED", scratch.resolve("keyed"));
    declare(flink, "keeps", KEYED, scratch.resolve("keeps"));
    declare(flink, "plain", COLUMNS, scratch.resolve("plain"));
    Map.of(
            "undeclared", "Declare PRIMARY KEY (`id`) NOT ENFORCED",
            "other", "is not that of the table",
            "keeps", "is not 'replace'",
            "plain", "doesn't support consuming update changes")
        .forEach(
            (sink, remedy) ->
                assertThatThrownBy(
                        () ->
                            flink.explainSql(
                                "INSERT INTO %s SELECT id, MAX(n), 0 FROM plain GROUP BY id"
                                    .formatted(sink)))
                    .hasStackTraceContaining(remedy));
    assertThat(flink.explainSql("INSERT INTO keeps SELECT * FROM plain"))
        .doesNotContain("upsertMaterialize");
  }
}
