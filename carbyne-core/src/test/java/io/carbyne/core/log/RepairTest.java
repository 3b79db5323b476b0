package io.carbyne.core.log;

import static io.carbyne.core.testing.TestTables.*;
import static io.carbyne.core.testing.TestTables.files;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.maintain.Cleaner;
import io.carbyne.core.maintain.Verifier;
import io.carbyne.core.meta.CleanOptions;
import io.carbyne.core.meta.Milestones;
import io.carbyne.core.meta.RepairResult;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.txn.Table;
import io.carbyne.core.txn.Tags;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RepairTest {
  @TempDir Path folder;
  Table table;

  /** Makes a table whose last three commits each add a row, and gives the file of its entries. */
  private LongFunction<Path> createUpTo(int version) {
    table = open(folder);
    table.create(TableDefinition.of(IDS));
    LongStream.range(3, version)
        .forEach(i -> table.commit("LABEL", draft -> draft.takeLabel("l" + i)));
    LongStream.range(0, 3).forEach(i -> append(table, ids(i, i + 1)));
    Milestones milestones = table.snapshot().milestones();
    return at -> folder.resolve(table.log().entries.folderOf(at, milestones).path(at));
  }

  private RepairResult repair(boolean dryRun) {
    return new LogRepair(table.storage(), open(folder).log()).run(dryRun);
  }

  @ParameterizedTest
  @CsvSource({"3,false", "3,true", "103,false", "103,true"})
  void theHintRevealsAndReplacesALostNewestEntry(int version, boolean missing) throws IOException {
    Path entry = createUpTo(version).apply(version);
    if (missing) {
      Files.delete(entry);
    } else {
      Files.writeString(entry, "torn");
    }
    for (Table reader : List.of(table, open(folder))) {
      assertThatThrownBy(reader::snapshot)
          .hasMessageContainingAll(entry.toString(), "carbyne repair");
      assertThat(reader.log().at(version - 1).liveSegments()).hasSize(2);
    }
    RepairResult result = repair(false);
    assertThat(result.recovered()).containsExactly((long) version);
    assertThat(result.lost()).isEmpty();
    assertThat(rows(open(folder))).isEqualTo(ids(0, 3));
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 99, 123})
  void aRepairSaysWhatIsLostAndDeletesNothing(int version) throws IOException {
    Files.writeString(createUpTo(version).apply(version - 1), "torn");
    Files.delete(folder.resolve(Hint.PATH));
    List<Path> before = files(table);
    List<String> lost = repair(true).lost();
    assertThat(files(table)).isEqualTo(before);
    RepairResult result = repair(false);
    assertThat(result.lost())
        .isEqualTo(lost)
        .satisfiesExactly(
            first -> assertThat(first).contains("Version " + (version - 1), "damaged"),
            second -> assertThat(second).contains("Version " + version, "rows"));
    assertThat(result.writes()).hasSize(2);
    assertThat(files(table))
        .containsAll(before)
        .filteredOn(file -> file.startsWith(result.setAside()))
        .hasSize(2);
    append(table, ids(7, 8));
    assertThat(table.snapshot().version()).isEqualTo(version + 1);
    assertThat(rows(open(folder))).hasSize(2);
    assertThat(Verifier.verify(table).problems()).isEmpty();
    assertThat(repair(false).lost()).isEmpty();
    table.drop();
    assertThat(folder).doesNotExist();
  }

  @Test
  void withNoHintAReadersMemoryOrALaterWritesFolderRevealsMissingEntries() throws IOException {
    LongFunction<Path> entries = createUpTo(3);
    for (Path lost : List.of(entries.apply(3), entries.apply(2), folder.resolve(Hint.PATH))) {
      Files.delete(lost);
    }
    assertThatThrownBy(table::snapshot).hasMessageContaining(entries.apply(2) + " is missing");
    assertThat(open(folder).log().history().damage())
        .containsExactly(
            "The log file %s is missing. Restore it from a copy, or run carbyne repair."
                .formatted(entries.apply(2)));
    assertThat(repair(false).lost()).containsExactly("Version 2: its entry is missing");
    assertThat(rows(table)).isEqualTo(ids(0, 1));
  }

  @ParameterizedTest
  @CsvSource({"50,0", "50,2", "100,2"})
  void aCheckpointReplacesItsOwnEntry(int version, int later) throws IOException {
    createUpTo(version - 2);
    new Tags(table).create("kept", table.snapshot(), false);
    Snapshot saved =
        table.commit(
            "MIXED",
            draft -> {
              draft.put(draft.base().liveSegments().get(0).markedForDelete());
              draft.drop(draft.base().tagOf(version - 2).orElseThrow());
              draft.takeLabel("last");
            });
    LongStream.range(3, 3 + later).forEach(i -> append(table, ids(i, i + 1)));
    Files.writeString(
        folder.resolve(table.log().entries.folderOf(version, saved.milestones()).path(version)),
        "torn");

    RepairResult result = repair(false);

    assertThat(result.lost()).isEmpty();
    assertThat(result.recovered()).containsExactly((long) version);
    assertThat(rows(open(folder))).isEqualTo(ids(1, 3 + later));
    LogReader log = open(folder).log();
    Snapshot replayed = log.advance(log.at(version - 1), version);
    assertThat(replayed.segments()).containsExactlyEntriesOf(saved.segments());
    assertThat(replayed.labels()).isEqualTo(saved.labels());
    assertThat(replayed.schemas()).isEqualTo(saved.schemas());
    assertThat(replayed.tags()).isEmpty();
    assertThat(Verifier.verify(table).problems()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 103})
  void theEntryOfAForcedCleanUpIsPutBackFromTheStartOfTheLog(int version) throws IOException {
    LongFunction<Path> entries = createUpTo(version);
    Cleaner.clean(table, Tasks.IN_THREAD, CleanOptions.FORCED);
    Files.writeString(entries.apply(version + 1), "torn");

    assertThat(repair(true).recovered()).containsExactly(version + 1L);
    assertThat(repair(false).lost()).isEmpty();

    assertThat(rows(open(folder))).isEqualTo(ids(0, 3));
    assertThat(Verifier.verify(table).problems()).isEmpty();
  }

  @Test
  void theFirstEntryIsPutBackFromTheHint() throws IOException {
    Files.writeString(createUpTo(3).apply(0), "torn");

    assertThat(repair(true).lost()).isEmpty();
    assertThat(repair(false).recovered()).containsExactly(0L);

    assertThat(rows(open(folder))).isEqualTo(ids(0, 3));
    assertThat(Verifier.verify(table).problems()).isEmpty();
  }

  @Test
  void aReaderThatAloneRemembersALostEntryGoesOnAfterARepair() throws IOException {
    Files.delete(createUpTo(3).apply(3));
    Files.delete(folder.resolve(Hint.PATH));
    assertThatThrownBy(table::snapshot).hasMessageContaining("carbyne repair");

    repair(false);

    assertThat(rows(table)).isEqualTo(ids(0, 2));
  }
}
