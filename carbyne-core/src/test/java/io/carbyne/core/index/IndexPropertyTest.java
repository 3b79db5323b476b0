package io.carbyne.core.index;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.maintain.Cleaner;
import io.carbyne.core.maintain.Compactor;
import io.carbyne.core.maintain.Verifier;
import io.carbyne.core.meta.CleanOptions;
import io.carbyne.core.meta.DataMap;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.scan.LocalReads;
import io.carbyne.core.scan.ScanEstimates;
import io.carbyne.core.scan.TableScan;
import io.carbyne.core.testing.TestTables;
import io.carbyne.core.txn.DataMaps;
import io.carbyne.core.txn.RowChange;
import io.carbyne.core.txn.Segments;
import io.carbyne.core.txn.Table;
import io.carbyne.core.txn.Transaction;
import io.carbyne.format.file.ScanMetrics;
import io.carbyne.format.filter.Filter;
import io.carbyne.format.testing.PlainFilter;
import io.carbyne.format.testing.PlainRows;
import io.carbyne.format.testing.RandomData;
import io.carbyne.format.testing.Seeds;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Any filter gives the same rows with any set of indexes: built, half built or absent. */
class IndexPropertyTest {
  @TempDir Path folder;

  private final Set<String> seen = new HashSet<>();

  @Test
  void indexesNeverChangeAnAnswerWhateverTheTableGoesThrough() {
    Seeds.forAll(12, this::check);
    assertThat(seen).contains("uses", "half built", "skips");
  }

  private void check(RandomData data) {
    Schema schema = data.schema(0);
    Table table =
        TestTables.create(
            folder,
            TableDefinition.of(schema).withProperty("SORT_COLUMNS", data.pick(List.of("", "c1"))));
    List<List<Object>> rows = new ArrayList<>();
    Map<Long, List<List<Object>>> past = new HashMap<>();
    for (int step = 0; step < 12; step++) {
      change(data, table, rows, past, step);
      past.put(table.snapshot().version(), List.copyOf(rows));
      for (int i = 0; i < 6; i++) {
        Filter filter = i % 2 == 0 ? data.filter(schema, rows) : narrowFilter(data, schema, rows);
        TableScan scan = TestTables.scan(table).where(filter);
        List<List<Object>> expected = PlainFilter.rows(schema, rows, filter, true);
        assertThat(TestTables.bag(PlainRows.drain(scan.read(schema))))
            .as("%s", filter)
            .isEqualTo(TestTables.bag(expected));
        assertThat(
                TestTables.bag(
                    scan.splits(schema, 3).stream()
                        .flatMap(split -> PlainRows.drain(split.open(new ScanMetrics())).stream())
                        .toList()))
            .isEqualTo(TestTables.bag(expected));
        new LocalReads(scan)
            .rows(schema)
            .ifPresent(
                batch ->
                    assertThat(TestTables.bag(PlainRows.of(batch)))
                        .isEqualTo(TestTables.bag(expected)));
        new LocalReads(scan)
            .summarize(Schema.of(), Set.of())
            .ifPresent(summary -> assertThat(summary.rowCount()).isEqualTo(expected.size()));
        assertThat(new ScanEstimates(scan).rowCount()).isNotNegative();
        for (IndexUse use : scan.indexUses()) {
          assertThat(use.reason()).doesNotContain("cannot be");
          seen.add(
              use.after() == null
                  ? "skips"
                  : use.reason().contains("does not cover") ? "half built" : "uses");
        }
      }
    }
    assertThat(Verifier.verify(table).problems()).isEmpty();
  }

  /** Two tests of one column, which indexes take as a range. */
  private static Filter narrowFilter(RandomData data, Schema schema, List<List<Object>> rows) {
    int position = data.random().nextInt(schema.fields().size());
    Schema column = Schema.of(schema.fields().get(position));
    List<List<Object>> cells =
        rows.stream().map(row -> row.subList(position, position + 1)).toList();
    return Filter.and(List.of(data.filter(column, cells), data.filter(column, cells)));
  }

  private static void change(
      RandomData data,
      Table table,
      List<List<Object>> rows,
      Map<Long, List<List<Object>>> past,
      int step) {
    Schema schema = table.snapshot().definition().schema();
    List<DataMap> indexes = table.snapshot().derived().dataMaps();
    int choice = step == 0 ? 0 : step == 1 ? 3 : data.random().nextInt(11);
    if (choice <= 2) {
      List<List<Object>> added = data.rows(schema, data.pick(List.of(1, 50, 300, 1200)));
      TestTables.append(table, added);
      rows.addAll(added);
    } else if (choice <= 5) {
      String[] columns =
          Stream.generate(() -> data.pick(schema.fields()))
              .limit(3)
              .map(Field::name)
              .distinct()
              .toArray(String[]::new);
      DataMap index =
          TestIndexes.define(
              table,
              "i" + step,
              data.pick(List.of("lookup", "bitmap", "lookup", "bloomfilter")),
              data.random().nextBoolean(),
              columns);
      new DataMaps(table).create(table.snapshot(), index, false);
      new DataMaps(table).rebuild(index.name());
    } else if (choice == 6) {
      Filter doomed = narrowFilter(data, schema, rows);
      Transaction.run(
          table,
          table.snapshot(),
          attempt ->
              new RowChange(attempt, RowChange.Kind.DELETE).deleteWhere(doomed, Tasks.IN_THREAD));
      rows.removeAll(new HashSet<>(PlainFilter.rows(schema, rows, doomed, true)));
    } else if (choice == 7) {
      new Compactor(table, Tasks.IN_THREAD, Map.of()).major();
    } else if (choice == 8) {
      long version = data.pick(List.copyOf(past.keySet()));
      new Segments(table).restore(table.log().at(version));
      rows.clear();
      rows.addAll(past.get(version));
    } else if (choice == 9) {
      new Compactor(table, Tasks.IN_THREAD, Map.of()).purge();
      Cleaner.clean(table, Tasks.IN_THREAD, CleanOptions.FORCED);
      past.clear();
    } else if (!indexes.isEmpty()) {
      new DataMaps(table).drop(data.pick(indexes).name(), false);
    }
  }
}
