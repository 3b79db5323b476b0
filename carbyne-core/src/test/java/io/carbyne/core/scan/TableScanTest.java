package io.carbyne.core.scan;

import static io.carbyne.core.testing.TestTables.*;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbyne.core.log.TableFolder;
import io.carbyne.core.meta.SortScope;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.meta.Transform;
import io.carbyne.core.testing.PlainOrder;
import io.carbyne.core.txn.Table;
import io.carbyne.format.file.ScanMetrics;
import io.carbyne.format.filter.Filter;
import io.carbyne.format.filter.Operator;
import io.carbyne.format.filter.Statistics;
import io.carbyne.format.testing.PlainFilter;
import io.carbyne.format.testing.PlainRows;
import io.carbyne.format.testing.RandomData;
import io.carbyne.format.testing.Seeds;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TableScanTest {
  @TempDir Path folder;

  /** A table of several segments, perhaps sorted and partitioned, and the rows that it holds. */
  private record Sample(Table table, Schema schema, List<Field> keys, List<List<Object>> rows) {}

  private Sample sample(RandomData data) {
    Schema schema = data.schema(2);
    List<Field> keys = PlainOrder.someKeys(data, schema);
    TableDefinition definition =
        TableDefinition.of(schema)
            .withProperty("SORT_COLUMNS", keys.stream().map(Field::name).collect(joining(",")))
            .withProperty("SORT_SCOPE", data.pick(List.of(SortScope.values())).name());
    boolean partitioned = !keys.isEmpty() && data.random().nextInt(4) == 0;
    if (partitioned) {
      definition = definition.partitionedBy(data.pick(keys).name(), Transform.IDENTITY);
    }
    Table table = create(folder, definition);
    List<List<Object>> all = new ArrayList<>();
    for (int segment = data.random().nextInt(4); segment >= 0; segment--) {
      List<List<Object>> rows =
          data.rows(schema, partitioned ? 12 : data.pick(List.of(1, 20, 2500)));
      append(table, rows);
      all.addAll(rows);
    }
    return new Sample(table, schema, keys, all);
  }

  private static List<List<Object>> read(TableScan scan, Schema schema) {
    return scan.splits(schema, 3).stream()
        .flatMap(split -> PlainRows.drain(split.open(new ScanMetrics())).stream())
        .toList();
  }

  @Test
  void aPrunedScanAndItsQuickAnswersAgreeWithPlainRows() {
    Seeds.forAll(
        80,
        data -> {
          Sample sample = sample(data);
          for (int i = 0; i < 6; i++) {
            Filter filter = i == 0 ? Filter.alwaysTrue() : data.filter(sample.schema, sample.rows);
            List<List<Object>> wanted = PlainFilter.rows(sample.schema, sample.rows, filter, true);
            TableScan scan = scan(sample.table).where(filter);
            assertThat(bag(read(scan, sample.schema)).equals(bag(wanted)))
                .as("%s", filter)
                .isTrue();
            new LocalReads(scan)
                .rows(sample.schema)
                .ifPresent(
                    batch -> assertThat(bag(PlainRows.of(batch)).equals(bag(wanted))).isTrue());
            assertThat(new ScanEstimates(scan).rowCount()).isBetween(0L, (long) sample.rows.size());
            assertSummary(scan, sample, wanted);
          }
        });
  }

  private static void assertSummary(TableScan scan, Sample sample, List<List<Object>> wanted) {
    Schema keys = new Schema(sample.keys);
    LocalReads.Summary summary = new LocalReads(scan).summarize(keys, keys.byId().keySet()).get();
    assertThat(summary.rowCount()).isEqualTo(wanted.size());
    for (int i = 0; i < sample.keys.size(); i++) {
      Field key = sample.keys.get(i);
      int column = sample.schema.fields().indexOf(key);
      List<Value> values =
          wanted.stream()
              .map(row -> PlainFilter.toValue(row.get(column), key.type()))
              .filter(Objects::nonNull)
              .sorted()
              .toList();
      Statistics found = summary.columns().get(i);
      assertThat(found.valueCount() - found.nullCount()).isEqualTo(values.size());
      if (!values.isEmpty()) {
        assertThat(found.min()).isEqualByComparingTo(values.get(0));
        assertThat(found.max()).isEqualByComparingTo(values.get(values.size() - 1));
      }
    }
  }

  @Test
  void limitsPagesAndTopRowsKeepTheRowsThatAreAskedFor() {
    Seeds.forAll(
        80,
        data -> {
          Sample sample = sample(data);
          for (int i = 0; i < 8 && !sample.keys.isEmpty(); i++) {
            Filter filter = i < 4 ? Filter.alwaysTrue() : data.filter(sample.schema, sample.rows);
            TableScan scan = scan(sample.table).where(filter);
            List<List<Object>> all = read(scan, sample.schema);
            int count = data.pick(List.of(1, 7, 1500, 9000));
            int offset = data.random().nextInt(all.size() + 2);
            assertThat(read(scan.limit(count), sample.schema).size())
                .isBetween(Math.min(count, all.size()), all.size());
            scan.page(offset, count)
                .ifPresent(
                    page ->
                        assertThat(read(page, sample.schema))
                            .isEqualTo(all.stream().skip(offset).limit(count).toList()));

            boolean descending = i % 2 == 0;
            boolean nullsFirst = i % 4 < 3 != descending;
            List<ColumnOrder> order =
                sample.keys.stream()
                    .limit(1 + data.random().nextInt(3))
                    .map(key -> new ColumnOrder(key.id(), descending, nullsFirst))
                    .toList();
            Comparator<List<Object>> plain = PlainOrder.by(sample.schema, order);
            assertThat(
                    read(scan.top(order, count), sample.schema).stream().sorted(plain).limit(count))
                .usingElementComparator(plain)
                .isEqualTo(all.stream().sorted(plain).limit(count).toList());
          }
        });
  }

  @Test
  void pagingReadsOnlyWhatItNeeds() {
    Table table = create(folder, TableDefinition.of(IDS).withProperty("SORT_COLUMNS", "id"));
    for (int segment = 0; segment < 4; segment++) {
      append(table, ids(segment * 100_000L, (segment + 1) * 100_000L));
    }
    TableScan all = scan(table);
    assertThat(all.limit(5).pruning().rows()).isEqualTo(5);
    assertThat(read(all.page(199_999, 2).get(), IDS)).isEqualTo(ids(199_999, 200_001));
    assertThat(read(all.top(List.of(new ColumnOrder(1, false, true)), 3), IDS))
        .isEqualTo(ids(0, 3));
    assertThat(read(all.top(List.of(new ColumnOrder(1, true, false)), 3), IDS))
        .isEqualTo(ids(399_997, 400_000));
    assertThat(all.where(new Filter.Compare(1, Operator.EQUAL, Value.of(7))).pruning())
        .isEqualTo(new TableScan.Pruning(4, 1, 4, 1, 1, 100_000));
    assertThat(all.splits(IDS, 2)).hasSize(2);
    assertThat(read(all, IDS).equals(ids(0, 400_000))).isTrue();
  }

  @Test
  void countsAndBoundsOpenNoDataFile() throws IOException {
    Table table = create(folder, TableDefinition.of(IDS));
    append(table, ids(3, 10));
    table.storage().delete(TableFolder.DATA);
    LocalReads.Summary summary = new LocalReads(scan(table)).summarize(IDS, Set.of(1)).get();
    assertThat(summary.rowCount()).isEqualTo(7);
    assertThat(summary.columns().get(0).max()).isEqualTo(Value.of(9));
  }

  @Test
  void aSoundFileOfAnotherSegmentIsStillTheWrongFile() throws IOException {
    Table table = create(folder, TableDefinition.of(IDS));
    append(table, ids(0, 5));
    append(table, ids(5, 10));
    List<Path> data =
        files(table).stream().filter(f -> f.toString().endsWith("-0.carbyne")).toList();
    Files.copy(data.get(0), data.get(1), StandardCopyOption.REPLACE_EXISTING);
    assertThatThrownBy(() -> rows(table)).hasMessageContaining(data.get(1).toString());
  }
}
