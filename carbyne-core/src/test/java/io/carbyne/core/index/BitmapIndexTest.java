package io.carbyne.core.index;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbyne.core.maintain.Verifier;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.scan.TableScan;
import io.carbyne.core.testing.TestTables;
import io.carbyne.core.txn.Table;
import io.carbyne.format.file.ScanMetrics;
import io.carbyne.format.filter.Filter;
import io.carbyne.format.testing.PlainFilter;
import io.carbyne.format.testing.PlainFilter.Target;
import io.carbyne.format.testing.RandomData;
import io.carbyne.format.testing.Seeds;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BitmapIndexTest {
  private static final Field TAG = Field.of(3, "element", Type.STRING);
  private static final Field TAGS = Field.of(2, "tags", Type.array(TAG));
  private static final Schema USERS = Schema.of(TestTables.ID, TAGS);
  private static final int MANY_USERS = 250_000;

  @TempDir Path folder;
  private int exactAnswers;

  @Test
  void anyFilterOnValuesArraysAndMapsGivesThePlainRowsWithTheIndexAndWithout() {
    Seeds.forAll(12, this::check);
    assertThat(exactAnswers).isGreaterThan(50);
  }

  private void check(RandomData data) {
    Supplier<Type> plain = () -> data.pick(RandomData.ATOMIC_TYPES);
    Schema schema =
        Schema.of(
            Field.of(1, "plain", plain.get()),
            Field.of(2, "array", Type.array(Field.of(3, "element", plain.get()))),
            Field.of(
                4,
                "map",
                Type.map(Field.of(5, "key", plain.get()), Field.of(6, "value", plain.get()))));
    Table table = TestTables.create(folder, TableDefinition.of(schema));
    List<List<Object>> rows = new ArrayList<>();
    for (int step = 0; step < 4; step++) {
      if (step == 2) {
        TestIndexes.create(table, "i", "bitmap", "plain", "array", "map");
      } else if (step == 3) {
        Filter doomed = filter(data, schema, rows, 0);
        TestTables.delete(table, doomed);
        rows.removeAll(new HashSet<>(PlainFilter.rows(schema, rows, doomed, true)));
      }
      List<List<Object>> added = data.rows(schema, data.pick(List.of(1, 70, 200, 600)));
      TestTables.append(table, added);
      rows.addAll(added);
      for (int i = 0; i < 12; i++) {
        Filter filter = filter(data, schema, rows, i % 3);
        List<List<Object>> expected = PlainFilter.rows(schema, rows, filter, true);
        assertThat(TestTables.bag(TestIndexes.rows(table, filter)))
            .as("%s", filter)
            .isEqualTo(TestTables.bag(expected));
        TableScan scan = TestTables.scan(table).where(filter);
        assertThat(scan.indexUses().toString()).doesNotContain("cannot be");
        exactAnswers += step >= 2 && !expected.isEmpty() && bytesToCount(scan) == 0 ? 1 : 0;
      }
    }
    assertThat(Verifier.verify(table).problems()).isEmpty();
  }

  private static Filter filter(RandomData data, Schema schema, List<List<Object>> rows, int depth) {
    Filter filter;
    if (depth == 0) {
      filter = test(data, data.pick(PlainFilter.targets(schema)), schema, rows);
    } else {
      List<Filter> operands =
          Stream.generate(() -> filter(data, schema, rows, depth - 1)).limit(2).toList();
      filter = data.random().nextBoolean() ? Filter.and(operands) : Filter.or(operands);
    }
    return data.random().nextBoolean() ? filter.negate() : filter;
  }

  private static Filter test(
      RandomData data, Target column, Schema schema, List<List<Object>> rows) {
    List<List<Object>> entries =
        rows.stream()
            .flatMap(row -> PlainFilter.entries(column, row).stream())
            .filter(entry -> entry.get(0) != null)
            .toList();
    if (entries.isEmpty()) {
      return data.filter(schema, rows);
    }
    int id = column.field().id();
    List<Field> children = column.field().type().children();
    Supplier<Value> member =
        () -> PlainFilter.toValue(data.pick(entries).get(0), children.get(0).type());
    if (children.size() == 1 || data.random().nextInt(4) == 0) {
      List<Value> members = Stream.generate(member).limit(data.random().nextInt(1, 5)).toList();
      return new Filter.Contains(id, new Filter.In(children.get(0).id(), members, false), false);
    }
    Value key = member.get();
    return data.filter(
            Schema.of(children.get(1)), entries.stream().map(entry -> entry.subList(1, 2)).toList())
        .mapLeaves(test -> new Filter.AtKey(id, children.get(0).id(), key, test));
  }

  /** The bytes of data pages that counting the rows reads. */
  private static long bytesToCount(TableScan scan) {
    ScanMetrics metrics = new ScanMetrics();
    scan.splits(Schema.of(), 1).forEach(split -> split.open(metrics).forEach(batch -> {}));
    return metrics.bytesRead();
  }

  private static Filter has(String tag) {
    return new Filter.Contains(
        TAGS.id(), new Filter.In(TAG.id(), List.of(Value.of(tag)), false), false);
  }

  /** Each user has a tag of its own, so the terms take many times the heap that indexes them. */
  private static List<Object> user(long id) {
    return List.of(
        id,
        Stream.of("own" + id, "three" + id % 3, "seven" + id % 7)
            .map(tag -> List.of(Value.of(tag)))
            .toList());
  }

  public static void main(String[] arguments) {
    TestIndexes.create(TestTables.open(Path.of(arguments[0])), "i", "bitmap", "id", "tags");
  }

  @Test
  void anIndexLargerThanTheHeapCountsWithNoPageAndNamesJustTheRowsThatMatch() throws Exception {
    Table table = TestTables.create(folder, TableDefinition.of(USERS));
    TestTables.append(
        table, LongStream.range(0, MANY_USERS).mapToObj(BitmapIndexTest::user).toList());
    Filter broad =
        Filter.and(
            List.of(has("three1").negate(), Filter.or(List.of(has("seven2"), has("seven4")))));
    long size =
        LongStream.range(0, MANY_USERS)
            .filter(id -> id % 3 != 1 && (id % 7 == 2 || id % 7 == 4))
            .count();
    assertThat(count(table, broad)).isEqualTo(size);
    assertThat(bytesToCount(TestTables.scan(table).where(broad))).isPositive();

    TestTables.assertSucceeds(
        TestTables.start(BitmapIndexTest.class, "48m", table.storage().location()));

    assertThat(TestTables.scan(table).where(broad).pruning().rows()).isEqualTo(size);
    List<Long> ids = List.of(0L, 123_456L, MANY_USERS - 1L);
    Filter few = Filter.or(ids.stream().map(id -> has("own" + id)).toList());
    assertThat(TestIndexes.rows(table, few))
        .isEqualTo(ids.stream().map(BitmapIndexTest::user).toList());
    assertThat(TestIndexes.uses(table, few)).contains("rows 250000 -> 3)");
    assertThat(TestIndexes.uses(table, TestTables.between(70_000, 70_500)))
        .contains("rows 250000 -> 500)");
    assertThat(TestIndexes.uses(table, TestTables.between(70_000, 170_000)))
        .contains("a scan is quicker");

    assertThat(TestTables.delete(table, has("seven2"))).isEqualTo((MANY_USERS + 4) / 7);
    assertThat(count(table, broad))
        .isEqualTo(
            LongStream.range(0, MANY_USERS).filter(id -> id % 3 != 1 && id % 7 == 4).count());
    assertThat(bytesToCount(TestTables.scan(table).where(broad))).isZero();
  }

  private static long count(Table table, Filter filter) {
    AtomicLong count = new AtomicLong();
    TestTables.scan(table)
        .where(filter)
        .read(Schema.of())
        .forEach(batch -> count.addAndGet(batch.rowCount()));
    return count.get();
  }
}
