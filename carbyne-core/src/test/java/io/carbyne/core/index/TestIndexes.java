package io.carbyne.core.index;

import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.datamap.DataMapKind;
import io.carbyne.core.datamap.SourceFile;
import io.carbyne.core.meta.DataFile;
import io.carbyne.core.meta.DataMap;
import io.carbyne.core.meta.DataMapCoverage;
import io.carbyne.core.meta.DerivedFile;
import io.carbyne.core.meta.Segment;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.testing.TestTables;
import io.carbyne.core.txn.DataMaps;
import io.carbyne.core.txn.Table;
import io.carbyne.format.filter.Filter;
import io.carbyne.format.testing.PlainRows;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Short ways to define indexes and to see what they do. */
final class TestIndexes {
  private TestIndexes() {}

  static DataMap define(
      Table table, String name, String kind, boolean deferred, String... columns) {
    return table
        .reader()
        .indexes()
        .define(table.snapshot(), name, kind, List.of(columns), Map.of(), deferred);
  }

  static void create(Table table, String name, String kind, String... columns) {
    new DataMaps(table).create(table.snapshot(), define(table, name, kind, false, columns), false);
  }

  /** With an index file for each data file of the first segment, which upkeep would merge. */
  static void createFileByFile(Table table, String name, String kind, String column) {
    DataMap index = define(table, name, kind, true, column);
    new DataMaps(table).create(table.snapshot(), index, false);
    Snapshot snapshot = table.snapshot();
    Segment segment = snapshot.liveSegments().get(0);
    List<DerivedFile> derived = new ArrayList<>();
    for (DataFile file : table.liveFiles(segment)) {
      String path = file.path() + ".derived";
      DataMapKind.Built built =
          new IndexKind(index)
              .builder(snapshot, List.of(new SourceFile(segment, file)))
              .write(table.storage(), path, Tasks.IN_THREAD.scratch().space());
      List<DerivedFile.Source> source =
          List.of(new DerivedFile.Source(segment.id(), file.number(), file.rowCount(), ""));
      derived.add(
          new DerivedFile(
              path, index.id(), 0, built.length(), built.checksum(), built.entries(), source));
    }
    table.commit("INDEX", draft -> draft.derive(draft.derived().withFiles(derived)));
  }

  static DataMapCoverage coverage(Table table, String name) {
    Snapshot snapshot = table.snapshot();
    return new DataMaps(table).coverage(snapshot, snapshot.derived().find(name).orElseThrow());
  }

  static List<List<Object>> rows(Table table, Filter filter) {
    return PlainRows.drain(
        TestTables.scan(table).where(filter).read(table.snapshot().definition().schema()));
  }

  static String uses(Table table, Filter filter) {
    return TestTables.scan(table).where(filter).indexUses().toString();
  }

  static Filter text(Table table, String query) {
    return table.reader().indexes().parseText(table.snapshot(), query);
  }
}
