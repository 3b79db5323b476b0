package io.carbyne.core.maintain;

import static io.carbyne.core.testing.TestTables.*;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbyne.core.catalog.Tables;
import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.manifest.ManifestPart;
import io.carbyne.core.meta.CleanOptions;
import io.carbyne.core.meta.CleanResult;
import io.carbyne.core.meta.Segment;
import io.carbyne.core.meta.SegmentStatistics;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.testing.FaultyStorage;
import io.carbyne.core.testing.LocalTasks;
import io.carbyne.core.txn.Load;
import io.carbyne.core.txn.Segments;
import io.carbyne.core.txn.Table;
import io.carbyne.format.storage.Drafts;
import io.carbyne.format.storage.NotCreatedException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CleanTest {
  private static final Tasks TASKS = new LocalTasks(2, true);
  private static final CleanOptions NO_HOURS =
      new CleanOptions(false, false, Optional.of(Duration.ZERO));

  @TempDir Path folder;
  Table table;

  @BeforeEach
  void createTable() {
    table = create(folder.resolve("a b%3A"), TableDefinition.of(IDS));
  }

  private static CleanResult force(Table target) {
    return Cleaner.clean(target, TASKS, CleanOptions.FORCED);
  }

  @Test
  void aCleanUpOutlivesAnotherThatDeletesItsDraft() {
    append(table, ids(0, 3));
    AtomicBoolean lost = new AtomicBoolean();
    Table robbed =
        new Tables()
            .at(
                new FaultyStorage(
                    table.storage(),
                    (method, path, real) -> {
                      if (method.equals("createIfAbsent")
                          && path.endsWith(".start")
                          && !lost.getAndSet(true)) {
                        throw NotCreatedException.failure(
                            path, new NoSuchFileException("its draft"), "");
                      }
                      return real.get();
                    }));
    assertThat(Cleaner.clean(robbed, Tasks.IN_THREAD, CleanOptions.FORCED).logEntries())
        .isEqualTo(2);
    assertThat(lost).isTrue();
  }

  @Test
  void aDraftStaysUntilTheHorizonHasPassedItsWriter() throws IOException {
    append(table, ids(0, 1));
    append(table, ids(1, 2));
    List<Path> overtaken = List.of(draft("_log/%019d", 2), draft("_log/checkpoints/%019d", 1));
    List<Path> running =
        List.of(
            draft("_log/%019d", 3),
            draft("_log/checkpoints/%019d", 2),
            draft("_log/checkpoints/%019d.start", 2));
    assertThat(Cleaner.clean(table, TASKS, NO_HOURS).horizon()).isEqualTo(2);
    assertThat(files(table)).containsAll(running).doesNotContainAnyElementsOf(overtaken);
    force(table);
    assertThat(files(table)).doesNotContainAnyElementsOf(running);

    draft("_log/%019d", 5);
    draft("_log/dropped", 0);
    table.drop();
    assertThat(Path.of(table.storage().location())).doesNotExist();
  }

  private Path draft(String form, long version) throws IOException {
    Path file =
        Path.of(table.storage().location(), Drafts.of(String.format(Locale.ROOT, form, version)));
    Files.createDirectories(file.getParent());
    return Files.createFile(file);
  }

  @Test
  void aSmallChangeWritesLittleAndAWholeFileNothingButItsEntry() {
    append(table, ids(0, 200_000));
    append(table, ids(200_000, 200_010));
    List<Path> before = files(table);
    assertThat(delete(table, between(70_000, 70_003))).isEqualTo(3);
    assertThat(files(table).stream().filter(file -> !before.contains(file)))
        .hasSize(2)
        .allSatisfy(file -> assertThat(Files.size(file)).isLessThan(500));

    List<String> opened = new ArrayList<>();
    Table watched =
        new Tables()
            .at(
                new FaultyStorage(
                    table.storage(),
                    (method, path, real) -> {
                      opened.add(path);
                      return real.get();
                    }));
    assertThat(delete(watched, between(0, 200_000))).isEqualTo(199_997);
    assertThat(opened).allMatch(path -> path.startsWith("_log") || path.endsWith("index.carbyne"));
  }

  @Test
  void aDryRunSaysWhatWouldGoAndTouchesNothing() {
    append(table, ids(0, 3));
    write(begin(table), ids(3, 6));
    new Segments(table).truncate();
    List<Path> before = files(table);
    CleanResult planned =
        Cleaner.clean(table, TASKS, new CleanOptions(true, true, Optional.empty()));
    assertThat(files(table)).isEqualTo(before);
    assertThat(force(table)).isEqualTo(planned).extracting(CleanResult::files).isEqualTo(3L);
    assertThat(files(table)).hasSize(3);
  }

  @Test
  void aRunningLoadIsSparedUnlessItBeganBelowTheHorizon() {
    append(table, ids(0, 1));
    Load running = begin(table);
    ManifestPart written = write(running, ids(1, 2));
    Cleaner.clean(table, TASKS, NO_HOURS);
    running.commit("LOAD", List.of(written));
    assertThat(rows(table)).isEqualTo(ids(0, 2));
  }

  @Test
  void anotherSpellingOfTheFolderLosesNoLiveFile() throws IOException {
    append(table, ids(0, 3));
    Path real = Path.of(table.storage().location());
    Files.writeString(real.resolve("data/notes.txt"), "not ours");
    force(open(Files.createSymbolicLink(folder.resolve("link"), real)));
    force(open(Path.of(real + "/./")));
    assertThat(rows(open(real))).isEqualTo(ids(0, 3));
    assertThat(real.resolve("data/notes.txt")).exists();
  }

  @Test
  void aLogEntryThatCannotBeReadStopsIt() throws IOException {
    append(table, ids(0, 3));
    new Segments(table).truncate();
    append(table, ids(3, 4));
    Path real = Path.of(table.storage().location());
    Files.writeString(real.resolve("_log/0000000000000000002"), "damaged");
    Files.delete(real.resolve("_log/latest"));
    List<Path> before = files(table);
    assertThatThrownBy(() -> force(open(real))).hasMessageContaining("0000000000000000002");
    assertThatThrownBy(() -> Cleaner.clean(table, TASKS, CleanOptions.parse(List.of())))
        .hasMessageContaining("0000000000000000002");
    assertThat(files(table)).isEqualTo(before);
  }

  @Test
  void theLogsStartOutlivesCheckpointsAndReadersThatFellBehind() {
    Table behind = open(Path.of(table.storage().location()));
    append(behind, ids(0, 1));
    commit(begin(table).labelled("monday"), ids(1, 2));
    force(table);
    LongStream.range(2, 160)
        .forEach(id -> table.commit("LABEL", draft -> draft.takeLabel("l" + id)));
    assertThat(rows(behind)).isEqualTo(ids(0, 2));
    assertThat(behind.log().at(3).labels()).containsExactly("monday");
    assertThat(Verifier.verify(behind).problems()).isEmpty();
    table.drop();
    assertThat(Path.of(table.storage().location())).doesNotExist();
  }

  @Test
  void onlyTheNewestCleanedSegmentsStayListed() {
    append(table, ids(0, 1));
    Segment model = table.snapshot().liveSegments().get(0).markedForDelete();
    table.commit(
        "MANY",
        draft ->
            IntStream.range(0, Cleaner.MAX_CLEANED_SEGMENTS + 5)
                .forEach(
                    i ->
                        draft.put(
                            new Segment(
                                draft.newSegmentId(),
                                model.start(),
                                model.duration(),
                                0,
                                List.of(),
                                List.of(),
                                model.manifest(),
                                SegmentStatistics.NONE,
                                model.state()))));
    force(table);
    assertThat(table.snapshot().segments())
        .hasSize(Cleaner.MAX_CLEANED_SEGMENTS + 1)
        .containsKeys("0", "6")
        .doesNotContainKey("5");
    assertThat(rows(table)).isEqualTo(ids(0, 1));
  }

  @Test
  void aDamagedDeletionVectorIsAnErrorAndNeverARowBack() throws IOException {
    append(table, ids(0, 3));
    delete(table, between(1, 2));
    Path vector =
        files(table).stream()
            .filter(file -> file.toString().endsWith(".roaring"))
            .findAny()
            .orElseThrow();
    Files.write(vector, new byte[(int) Files.size(vector)]);
    assertThatThrownBy(() -> rows(table)).hasMessageContainingAll("deleted rows", "checksum");
    assertThat(Verifier.verify(table).problems())
        .singleElement()
        .satisfies(problem -> assertThat(problem.segment().orElseThrow().id()).isEqualTo("0"));
  }

  @Test
  void aSegmentThatAKeptVersionHasIsNotMarkedAsCleaned() {
    append(table, ids(0, 3));
    new Segments(table).truncate();
    assertThat(Cleaner.clean(table, TASKS, CleanOptions.parse(List.of())).segments()).isZero();
    assertThat(table.snapshot().segments().values()).singleElement().matches(s -> !s.isCleaned());
  }
}
