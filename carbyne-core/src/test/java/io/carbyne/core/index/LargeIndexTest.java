package io.carbyne.core.index;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbyne.core.catalog.Tables;
import io.carbyne.core.connect.task.ResultLimit;
import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.meta.Transform;
import io.carbyne.core.testing.LocalTasks;
import io.carbyne.core.testing.TestTables;
import io.carbyne.core.txn.Load;
import io.carbyne.core.txn.Table;
import io.carbyne.core.write.TaskWriter;
import io.carbyne.format.filter.Filter;
import io.carbyne.format.filter.Operator;
import io.carbyne.format.storage.LocalStorage;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.FlatBytesVector;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LargeIndexTest {
  private static final int ROWS = 400_000;
  private static final int HEAP_MEGABYTES = 48;
  private static final Schema NAMES = Schema.of(Field.of(1, "name", Type.STRING));

  @TempDir Path folder;

  /** 200 bytes, so the column is nearly twice the heap that builds its indexes. */
  private static String name(int row) {
    return String.format(Locale.ROOT, "%08x", row * 0x9E3779B1).repeat(25);
  }

  @Test
  void everyKindIsBuiltOverMoreDataThanTheHeapHolds() throws Exception {
    Table table = TestTables.create(folder, TableDefinition.of(NAMES));
    Load load = TestTables.begin(table);
    try (TaskWriter writer = load.plan().newWriter(Tasks.IN_THREAD.scratch().space())) {
      for (int from = 0; from < ROWS; from += 1000) {
        FlatBytesVector names = new FlatBytesVector(Type.STRING);
        IntStream.range(from, from + 1000).forEach(row -> names.appendValue(Value.of(name(row))));
        writer.write(new Batch(List.of(names), 1000));
      }
      load.commit("LOAD", List.of(writer.finish()));
    }
    TestTables.assertSucceeds(
        TestTables.start(LargeIndexTest.class, HEAP_MEGABYTES + "m", table.storage().location()));
    for (int row : List.of(0, 123_456, ROWS - 1)) {
      Filter equal = new Filter.Compare(1, Operator.EQUAL, Value.of(name(row)));
      Filter word = TestIndexes.text(table, name(row));
      assertThat(TestIndexes.rows(table, equal))
          .isEqualTo(TestIndexes.rows(table, word))
          .containsExactly(List.of(Value.of(name(row))));
      assertThat(TestIndexes.uses(table, equal))
          .contains("uses: bloomfilter", "uses: lookup", "rows 400000 -> 1)");
      assertThat(TestIndexes.uses(table, word)).contains("uses: lucene");
    }
  }

  public static void main(String[] arguments) {
    Table table = TestTables.open(Path.of(arguments[0]));
    List.of("bloomfilter", "lookup", "lucene")
        .forEach(kind -> TestIndexes.create(table, kind, kind, "name"));
  }

  @Test
  void keysWithManyRowsAndListsAndRangesAreFoundAcrossLeaves() {
    Table table = TestTables.create(folder, TableDefinition.of(TestTables.IDS));
    Random random = new Random(3);
    long[] keys =
        LongStream.range(0, 150_000)
            .map(
                row -> random.nextInt(6) == 0 ? 7_000L * random.nextInt(4) : random.nextInt(30_000))
            .toArray();
    TestTables.append(table, LongStream.of(keys).mapToObj(List::<Object>of).toList());
    TestIndexes.create(table, "i", "lookup", "id");
    for (int round = 0; round < 300; round++) {
      long low = round < 4 ? 7_000L * round : random.nextInt(30_000);
      long high = low + random.nextInt(600);
      Set<Long> members =
          Stream.concat(Stream.of(low), random.longs(random.nextInt(200), 1, 6_999).boxed())
              .collect(Collectors.toSet());
      Filter range =
          Filter.and(
              List.of(
                  new Filter.Compare(1, Operator.GREATER, Value.of(low)),
                  new Filter.Compare(1, Operator.LESS_OR_EQUAL, Value.of(high))));
      Filter list =
          Filter.in(1, members.stream().map(member -> Value.of((long) member)).toList(), false);
      assertThat(TestTables.scan(table).where(range).pruning().rows())
          .isEqualTo(LongStream.of(keys).filter(key -> key > low && key <= high).count());
      assertThat(TestTables.scan(table).where(list).pruning().rows())
          .isEqualTo(LongStream.of(keys).filter(members::contains).count());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"bloomfilter", "lookup", "bitmap", "lucene"})
  void moreIndexFilesThanTheDriverSearchesAreSearchedInTasks(String kind) {
    int parts = 131;
    LocalTasks tasks = new LocalTasks(3, true);
    Table table = new Tables(tasks, new LookupCache()).at(LocalStorage.at(folder.resolve("t")));
    table.create(
        TableDefinition.of(Schema.of(NAMES.fields().get(0), Field.of(2, "part", Type.BIGINT)))
            .partitionedBy("part", Transform.IDENTITY));
    List<List<Object>> all = new ArrayList<>();
    for (long part = 0; part < parts; part++) {
      // The first and last keep statistics from ruling any file out.
      for (String name : List.of("a", "word" + part % 10, "z")) {
        all.add(List.of(Value.of(name), part));
      }
    }
    TestTables.append(table, all);
    TestIndexes.createFileByFile(table, "i", kind, "name");

    Filter filter =
        kind.equals("lucene")
            ? TestIndexes.text(table, "word0")
            : new Filter.Compare(1, Operator.EQUAL, Value.of("word0"));
    int callsBefore = tasks.calls();
    assertThat(TestIndexes.rows(table, filter))
        .containsExactlyInAnyOrderElementsOf(
            all.stream().filter(row -> row.get(0).equals(Value.of("word0"))).toList());
    assertThat(tasks.calls()).isEqualTo(callsBefore + 1);
    assertThat(TestIndexes.uses(table, filter)).contains("uses: i (files 131 -> 14,");

    Tasks little = new LocalTasks(3, true, new ResultLimit(900));
    Table cramped = new Tables(little, new LookupCache()).at(table.storage());
    assertThat(TestIndexes.rows(cramped, filter)).isEqualTo(TestIndexes.rows(table, filter));
    assertThat(TestIndexes.uses(cramped, filter))
        .contains("uses: i", "more rows than the driver has room for");
  }
}
