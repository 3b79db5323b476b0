package io.carbyne.core.sort;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbyne.core.connect.task.SortSpace;
import io.carbyne.core.testing.PlainOrder;
import io.carbyne.core.testing.TestTables;
import io.carbyne.format.testing.PlainRows;
import io.carbyne.format.testing.Seeds;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SorterTest {
  @TempDir Path spills;

  @Test
  void anyRowsComeOutWholeAndInOrderHoweverLittleMemoryThereIs() {
    Seeds.forAll(
        120,
        data -> {
          Schema schema = data.schema(1);
          List<Field> keys = PlainOrder.someKeys(data, schema);
          List<List<Object>> rows = data.rows(schema, data.pick(List.of(0, 1, 13, 900, 20_000)));
          RowOrder order = new RowOrder(keys.stream().map(schema.fields()::indexOf).toList());
          SortSpace space =
              new SortSpace(
                  data.pick(List.of(200_000L, 1L << 30)), spills, data.pick(List.of(false, true)));
          List<List<Object>> sorted = new ArrayList<>();
          try (Sorter sorter =
              new Sorter(
                  schema,
                  order,
                  space,
                  Sorter.Overflow.SPILL,
                  b -> sorted.addAll(PlainRows.of(b)))) {
            for (int from = 0; from < rows.size(); from += 500) {
              sorter.add(
                  PlainRows.toBatch(schema, rows.subList(from, Math.min(rows.size(), from + 500))));
            }
            sorter.finish();
          }
          assertThat(sorted).isSortedAccordingTo(PlainOrder.by(schema, PlainOrder.ascending(keys)));
          assertThat(TestTables.bag(sorted).equals(TestTables.bag(rows))).isTrue();
          assertThat(spills).isEmptyDirectory();
        });
  }

  @Test
  void aStringSortsBeforeThoseThatExtendItByZeroBytes() {
    Schema schema = Schema.of(Field.of(1, "b", Type.BINARY));
    List<List<Object>> rows =
        IntStream.range(0, 60).mapToObj(i -> List.<Object>of(Value.of(new byte[59 - i]))).toList();
    assertThat(RadixSort.sort(PlainRows.toBatch(schema, rows), new RowOrder(List.of(0))))
        .containsExactly(IntStream.range(0, 60).map(i -> 59 - i).toArray());
  }
}
