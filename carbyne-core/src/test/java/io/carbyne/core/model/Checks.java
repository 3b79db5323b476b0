package io.carbyne.core.model;

import static io.carbyne.core.testing.TestTables.bag;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbyne.core.catalog.TableDrop;
import io.carbyne.core.derived.KeyIndex;
import io.carbyne.core.log.TableFolder;
import io.carbyne.core.meta.DataMap;
import io.carbyne.core.meta.DerivedFile;
import io.carbyne.core.meta.Segment;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.model.Tally.Event;
import io.carbyne.core.model.TotalsQuery.Totals;
import io.carbyne.core.model.Version.Mark;
import io.carbyne.core.scan.ChangeFeed;
import io.carbyne.core.scan.TableScan;
import io.carbyne.core.txn.Table;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.testing.PlainRows;
import io.carbyne.format.type.Value;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Compares the real table with the model. */
final class Checks {
  /** How many versions back from the newest are read. Older ones only pad the log. */
  private static final int MAX_VERSIONS = 20;

  private Checks() {}

  /** The newest version is the model's, for a reader that has never seen the table. */
  static void newest(Model model) {
    Table table = model.observer();
    Version version = model.newest();
    if (!version.isLive()) {
      assertThatThrownBy(table::snapshot)
          .isInstanceOfSatisfying(
              CarbyneException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.NOT_FOUND));
    }
    if (!version.exists()) {
      return;
    }
    Snapshot snapshot = table.log().latestEvenIfDropped();
    metadata(snapshot, version);
    answers(table, snapshot, version, model.tally());
  }

  private static void metadata(Snapshot snapshot, Version version) {
    assertThat(snapshot.commitId()).isEqualTo(version.commitId);
    assertThat(snapshot.horizon()).isEqualTo(version.horizon);
    assertThat(snapshot.definition().id()).isEqualTo(version.tableId);
    assertThat(snapshot.definition().schema()).isEqualTo(version.columns.schema());
    assertThat(snapshot.definition().primaryKey().isPresent()).isEqualTo(version.keyed);
    assertThat(snapshot.derived().dataMaps().stream().anyMatch(KeyIndex::is))
        .isEqualTo(version.keyed);
    assertThat(snapshot.nextFieldId()).isEqualTo(version.nextFieldId);
    assertThat(
            snapshot.labels().stream()
                .filter(label -> !label.startsWith("purge "))
                .collect(toSet()))
        .isEqualTo(version.labels);
    assertThat(snapshot.droppedAt().isPresent()).isEqualTo(version.dropped);
    assertThat(Set.copyOf(snapshot.tags().keySet())).isEqualTo(version.tags.keySet());
    version.tags.forEach(
        (name, tagged) -> assertThat(snapshot.tags().get(name).version()).isEqualTo(tagged.number));
    assertThat(
            snapshot.derived().dataMaps().stream()
                .filter(dataMap -> !KeyIndex.is(dataMap))
                .map(DataMap::name)
                .collect(toSet()))
        .isEqualTo(version.dataMaps);
    Map<String, Mark> marks = new HashMap<>();
    snapshot
        .streams()
        .forEach((name, it) -> marks.put(name, new Mark(it.generation(), it.last(), it.rows())));
    assertThat(marks).isEqualTo(version.marks);
    List<Segment> live = snapshot.liveSegments();
    assertThat(live.stream().mapToLong(Segment::rowCount).sum()).isEqualTo(version.rows.size());
    assertThat(live.stream().filter(segment -> segment.status() == Segment.Status.STREAMING))
        .hasSizeLessThan(2);
  }

  /** A scan gives the model's rows, and so do the index and the pre-aggregate if there are any. */
  static void answers(Table table, Snapshot snapshot, Version version, Tally tally) {
    TableScan scan = table.reader().scan(snapshot);
    assertRows(scan, version, version.rows);
    if (version.dataMaps.contains(Statements.INDEX)) {
      long amount = version.number % Row.AMOUNTS;
      TableScan lookup = scan.where(version.columns.amountIs(amount));
      assertRows(lookup, version, version.rows.stream().filter(r -> r.amount() == amount).toList());
      if (lookup.indexUses().stream().anyMatch(use -> use.after() != null)) {
        tally.count(Event.INDEX_ANSWERED);
      }
    }
    if (version.dataMaps.contains(Statements.PRE_AGGREGATE)) {
      Map<Long, Totals> totals = new HashMap<>();
      version.rows.forEach(
          row -> totals.merge(row.part(), new Totals(1, row.amount()), Totals::plus));
      assertThat(TotalsQuery.run(table, snapshot, version.columns, tally)).isEqualTo(totals);
    }
  }

  private static void assertRows(TableScan scan, Version version, Collection<Row> expected) {
    assertThat(bag(PlainRows.drain(scan.read(version.columns.schema()))))
        .as("the rows of %s", version)
        .isEqualTo(bag(version.columns.toCells(expected)));
  }

  /**
   * Every tagged version, and every one from the horizon on, still has its rows and its derived
   * files.
   */
  static void keptVersions(Model model) {
    Version newest = model.newest();
    if (!newest.isLive()) {
      return;
    }
    Table table = model.observer();
    kept(model).forEach(version -> assertWhole(table, table.log().at(version.number), version));
    newest.tags.forEach(
        (name, version) -> {
          assertWhole(table, table.log().tagged(name), version);
          if (version.number < newest.horizon) {
            model.tally().count(Event.TAG_READ_BELOW_THE_HORIZON);
          }
        });
  }

  private static void assertWhole(Table table, Snapshot snapshot, Version version) {
    metadata(snapshot, version);
    assertRows(table.reader().scan(snapshot), version, version.rows);
    for (DerivedFile file : snapshot.derived().files()) {
      assertThat(table.storage().exists(file.path())).as(file.path()).isTrue();
    }
  }

  private static List<Version> kept(Model model) {
    Version newest = model.newest();
    return newest
        .lineage()
        .limit(MAX_VERSIONS)
        .filter(version -> version.number >= newest.horizon)
        .toList();
  }

  /** The changes of each commit lead from the rows before it to the rows after it. */
  static void changeFeed(Model model) {
    Table table = model.observer();
    for (Version after : kept(model)) {
      Version before = after.previous;
      if (after.number > model.newest().horizon && before.columns.equals(after.columns)) {
        int width = after.columns.width();
        ChangeFeed feed =
            ChangeFeed.of(table.reader(), after.number, after.number, ChangeFeed.Form.PLAIN);
        Map<List<Object>, Long> rows = new HashMap<>(bag(before.columns.toCells(before.rows)));
        for (List<Object> change : PlainRows.drain(feed.scan().read(feed.schema()))) {
          long count = change.get(width).equals(Value.of("insert")) ? 1 : -1;
          rows.merge(change.subList(0, width), count, Long::sum);
        }
        rows.values().removeIf(count -> count == 0);
        assertThat(rows)
            .as("the changes of %s", after)
            .isEqualTo(bag(after.columns.toCells(after.rows)));
      }
    }
  }

  /** After a forced clean-up, the newest version's files are all that is left. */
  static void nothingIsLeftOver(Model model, boolean wasDropped) {
    Table table = model.observer();
    Snapshot cleaned = table.snapshot();
    Set<String> extra = new HashSet<>(model.store().files().keySet());
    cleaned.derived().files().forEach(file -> extra.remove(file.path()));
    for (Segment segment : cleaned.liveSegments()) {
      extra.remove(segment.manifest().path());
      table.liveFiles(segment).forEach(file -> extra.remove(file.path()));
      segment.state().deletes().values().forEach(vector -> extra.remove(vector.path()));
    }
    // A late writer of a dropped table may have begun at a version that this table has yet to pass.
    new TableFolder(table.storage())
        .writesBelow(Long.MAX_VALUE)
        .forEach(
            (folder, began) ->
                extra.removeIf(
                    path -> wasDropped && began >= cleaned.horizon() && path.startsWith(folder)));
    String digits = String.format(Locale.ROOT, "%019d", cleaned.version());
    extra.removeAll(List.of("_log/checkpoints/" + digits, "_log/latest", TableDrop.MARK));
    assertThat(extra.stream().map(path -> path.replaceAll("v\\d+x+/", "")))
        .containsExactlyInAnyOrder("_log/" + digits, "_log/checkpoints/" + digits + ".start");
  }
}
