package io.carbyne.core.exec;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbyne.core.connect.task.Piece;
import io.carbyne.core.connect.task.Scratch;
import io.carbyne.core.connect.task.SortSpace;
import io.carbyne.core.connect.task.TaskMemory;
import io.carbyne.core.expr.Aggregation;
import io.carbyne.core.expr.Expr;
import io.carbyne.core.expr.Measure;
import io.carbyne.format.testing.PlainRows;
import io.carbyne.format.testing.Seeds;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import io.carbyne.format.vector.Batch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BucketMergerTest {
  @TempDir Path folder;

  @Test
  void everyAtomicTypeComesBackFromItsBytes() {
    Seeds.forAll(
        100,
        data -> {
          Schema schema = data.schema(0);
          List<List<Object>> rows = data.rows(schema, data.pick(List.of(1, 2, 100, 5000)));
          List<List<Object>> decoded = new ArrayList<>();
          for (byte[] piece : BatchCodec.encodeInSlices(PlainRows.toBatch(schema, rows))) {
            decoded.addAll(PlainRows.of(BatchCodec.decode(piece, Batch.newColumns(schema))));
          }
          assertThat(decoded.equals(rows)).isTrue();
        });
  }

  @Test
  void eachGroupComesOnceWhateverItsKeysAndBuckets() {
    Seeds.forAll(
        40,
        data -> {
          Schema keys = data.schema(0);
          List<List<Object>> rows = data.rows(keys, data.pick(List.of(1, 300, 6000)));
          check(keys, rows, data.pick(List.of(1, 7, 1024)), bytes -> true, new AtomicInteger());
        });
  }

  @Test
  void aBucketThatIsRefusedMemorySpillsUntilItFits() throws IOException {
    Schema keys = Aggregation.numbered(List.of(Type.BIGINT, Type.STRING));
    List<List<Object>> rows =
        LongStream.range(0, 50_000)
            .mapToObj(id -> List.<Object>of(id, Value.of("x".repeat(900) + id % 40_000)))
            .toList();
    AtomicInteger spills = new AtomicInteger();
    check(keys, rows, 1, bytes -> false, spills);
    assertThat(spills).as("the first spill, and spills of its parts").hasValueGreaterThan(1);
    try (Stream<Path> left = Files.list(folder)) {
      assertThat(left).isEmpty();
    }
  }

  /** Two tasks each send every row with a count of one. */
  private void check(
      Schema keys, List<List<Object>> rows, int buckets, TaskMemory memory, AtomicInteger spills) {
    Aggregation counts =
        new Aggregation(
            List.of(),
            keys.fields().stream().<Expr>map(Expr.Column::of).toList(),
            List.of(Measure.ROWS));
    Batch partials =
        PlainRows.toBatch(counts.partials(), rows.stream().map(row -> with(row, 1L)).toList());
    List<Piece> pieces = new ArrayList<>();
    for (int task = 0; task < 2; task++) {
      HashPartitioner partitioner =
          new HashPartitioner(counts.partials(), keys.fields().size(), buckets, 0, pieces::add);
      partitioner.add(partials);
      partitioner.finish();
    }
    pieces.sort(Comparator.comparingInt(Piece::bucket));
    Scratch scratch =
        () -> {
          spills.incrementAndGet();
          return new SortSpace(0, folder, true);
        };
    List<List<Object>> merged =
        PlainRows.drain(new BucketMerger(counts.merging(), pieces.iterator(), memory, scratch));

    Map<List<Object>, Long> expected = new HashMap<>();
    rows.forEach(row -> expected.merge(row, 2L, Long::sum));
    assertThat(merged).hasSize(expected.size());
    Set<List<Object>> actual = new HashSet<>(merged);
    assertThat(
            expected.entrySet().stream()
                .allMatch(group -> actual.contains(with(group.getKey(), group.getValue()))))
        .isTrue();
  }

  private static List<Object> with(List<Object> row, long count) {
    List<Object> longer = new ArrayList<>(row);
    longer.add(count);
    return longer;
  }
}
