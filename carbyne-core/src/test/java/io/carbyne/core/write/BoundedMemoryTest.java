package io.carbyne.core.write;

import static io.carbyne.core.testing.TestTables.*;
import static org.assertj.core.api.Assertions.assertThat;

import io.carbyne.core.connect.task.SortSpace;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.meta.Transform;
import io.carbyne.core.txn.Load;
import io.carbyne.core.txn.Table;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.LongVector;
import io.carbyne.format.vector.Vector;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each workload runs in a JVM whose heap is too small for a careless writer. */
class BoundedMemoryTest {
  private static final Field TEXT = Field.of(2, "text", Type.STRING);

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "unsorted,128m",
    "sorted,128m",
    "hugeValues,1g",
    "hugeValuesSorted,1g",
    "wide,1g",
    "partitions,256m"
  })
  void theWriteEndsAndReadsBack(String workload, String heap) throws Exception {
    assertSucceeds(start(Workload.class, heap, folder.toString(), workload));
  }

  static final class Workload {
    public static void main(String[] arguments) {
      Path folder = Path.of(arguments[0]);
      TableDefinition plain = TableDefinition.of(Schema.of(ID, TEXT));
      TableDefinition small = plain.withProperty("TABLE_BLOCKLET_SIZE", "8");
      LongFunction<String> hundredBytes =
          row -> Long.toHexString(row * 0x9E3779B97F4A7C15L | 1L << 63).repeat(6);
      LongFunction<String> huge =
          row -> row < 100_000 ? "short" + row : (row + "x").repeat((16 << 20) / 7);
      switch (arguments[1]) {
        case "unsorted" -> run(folder, small, 12_000_000, 1000, hundredBytes);
        case "sorted" ->
            run(folder, small.withProperty("SORT_COLUMNS", "text"), 12_000_000, 1000, hundredBytes);
        case "hugeValues" -> run(folder, plain, 100_150, 1, huge);
        case "hugeValuesSorted" ->
            run(folder, plain.withProperty("SORT_COLUMNS", "text"), 100_040, 1, huge);
        case "partitions" ->
            run(
                folder,
                plain.partitionedBy("text", Transform.IDENTITY),
                200_000,
                1000,
                row -> "p" + row % 10_000);
        default -> {
          List<Field> fields = new ArrayList<>(List.of(ID));
          IntStream.range(2, 2002).forEach(id -> fields.add(Field.of(id, "c" + id, Type.STRING)));
          run(folder, TableDefinition.of(new Schema(fields)), 50_000, 200, row -> "value " + row);
        }
      }
    }

    /** Writes rows of an id and its text in every other column, and checks each on reading. */
    private static void run(
        Path folder,
        TableDefinition definition,
        int rows,
        int batchRows,
        LongFunction<String> text) {
      Table table = create(folder, definition);
      Load load = begin(table);
      try (TaskWriter writer = load.plan().newWriter(SortSpace.shareOfHeap(2, folder))) {
        for (long first = 0; first < rows; first += batchRows) {
          List<Vector> columns = Batch.newColumns(definition.schema());
          for (long row = first; row < first + batchRows; row++) {
            Value value = Value.of(text.apply(row));
            columns.get(0).appendValue(Value.of(row));
            columns.subList(1, columns.size()).forEach(column -> column.appendValue(value));
          }
          writer.write(new Batch(columns, batchRows));
        }
        load.commit("LOAD", List.of(writer.finish()));
      }
      BitSet seen = new BitSet();
      scan(table)
          .read(definition.schema())
          .forEach(
              batch -> {
                for (int row = 0; row < batch.rowCount(); row++) {
                  long id = ((LongVector) batch.column(0)).get(row);
                  Vector last = batch.column(batch.columns().size() - 1);
                  if (seen.get((int) id) || !Value.of(text.apply(id)).equals(last.value(row))) {
                    throw new AssertionError("Row " + id + " is wrong");
                  }
                  seen.set((int) id);
                }
              });
      assertThat(seen.cardinality()).isEqualTo(rows);
    }
  }
}
