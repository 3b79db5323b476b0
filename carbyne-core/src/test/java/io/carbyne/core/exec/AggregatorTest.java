package io.carbyne.core.exec;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbyne.core.expr.Aggregation;
import io.carbyne.core.expr.Expr;
import io.carbyne.core.expr.Measure;
import io.carbyne.core.expr.Measure.Reduction;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.LongVector;
import io.carbyne.format.vector.Vector;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class AggregatorTest {
  private static final Expr NUMBER = new Expr.Column(0, Type.BIGINT);
  private static final Expr TEXT = new Expr.Column(1, Type.STRING);
  private static final Expr VALUE = new Expr.Column(2, Type.BIGINT);
  private static final Aggregation SUMS =
      new Aggregation(
          List.of(),
          List.of(NUMBER, TEXT),
          List.of(new Measure(Reduction.SUM, VALUE), new Measure(Reduction.COUNT, VALUE)));

  @Test
  void partialResultsAddUpWhateverTheKeysValuesAndMemory() {
    for (int seed = 0; seed < 60; seed++) {
      Random random = new Random(seed);
      Map<List<Value>, List<BigInteger>> expected = new HashMap<>();
      Map<List<Value>, List<BigInteger>> actual = new HashMap<>();
      Aggregator aggregator =
          new Aggregator(
              SUMS,
              List.of(Aggregator.Aim.values()).get(seed % 2),
              1L << random.nextInt(8, 24),
              partials -> addUp(partials, actual, true));
      for (int i = 0; i < 8; i++) {
        Batch batch = batch(random);
        addUp(batch, expected, false);
        assertThat(aggregator.add(batch)).isTrue();
      }
      aggregator.flush();
      assertThat(actual.equals(expected)).as("seed %s", seed).isTrue();
    }
  }

  /** Each batch has a range of keys, a size of values, and a share of nulls of its own. */
  private static Batch batch(Random random) {
    long base = List.of(0L, -3L, Long.MAX_VALUE - 2, Long.MIN_VALUE).get(random.nextInt(4));
    long spread = 1L << List.of(0, 2, 9, 40).get(random.nextInt(4));
    int shift = List.of(0, 12, 50).get(random.nextInt(3));
    int rows = random.nextInt(1, 1500);
    List<Vector> columns =
        List.of(Vector.of(Type.BIGINT), Vector.of(Type.STRING), Vector.of(Type.BIGINT));
    boolean nulls = random.nextBoolean();
    for (int row = 0; row < rows; row++) {
      List<Value> values =
          List.of(
              Value.of(base + random.nextLong(spread)),
              Value.of("\0".repeat(random.nextInt(10))),
              Value.of(random.nextLong() >> shift));
      for (int i = 0; i < columns.size(); i++) {
        columns.get(i).appendValue(nulls && random.nextInt(5) == 0 ? null : values.get(i));
      }
    }
    return new Batch(columns, rows);
  }

  private static void addUp(
      Batch batch, Map<List<Value>, List<BigInteger>> totals, boolean counted) {
    for (int row = 0; row < batch.rowCount(); row++) {
      Value value = batch.column(2).value(row);
      BigInteger count =
          counted
              ? batch.column(3).value(row).toUnscaled()
              : BigInteger.valueOf(value == null ? 0 : 1);
      assertThat(value == null).isEqualTo(count.signum() == 0);
      totals.merge(
          Arrays.asList(batch.column(0).value(row), batch.column(1).value(row)),
          List.of(value == null ? BigInteger.ZERO : value.toUnscaled(), count),
          (a, b) -> List.of(a.get(0).add(b.get(0)), a.get(1).add(b.get(1))));
    }
  }

  @Test
  void keysThatNeverRepeatArePassedOnAndOthersStayWithinMemory() {
    assertThat(largestResult(Aggregator.Aim.SAVE_WORK, Long.MAX_VALUE)).isBetween(30_000, 40_000);
    assertThat(largestResult(Aggregator.Aim.FEWEST_ROWS, 1 << 20)).isBetween(5_000, 30_000);
    assertThat(largestResult(Aggregator.Aim.FEWEST_ROWS, Long.MAX_VALUE)).isEqualTo(200_000);
  }

  private static int largestResult(Aggregator.Aim aim, long memory) {
    List<Integer> sizes = new ArrayList<>();
    Aggregator aggregator =
        new Aggregator(
            new Aggregation(List.of(), List.of(NUMBER), List.of(Measure.ROWS)),
            aim,
            memory,
            batch -> sizes.add(batch.rowCount()));
    for (long first = 0; first < 200_000; first += 4000) {
      LongVector keys = new LongVector(Type.BIGINT);
      LongStream.range(first, first + 4000).forEach(key -> keys.append(key * 1_000_003));
      aggregator.add(new Batch(List.of(keys), keys.size()));
    }
    aggregator.flush();
    assertThat(sizes.stream().mapToInt(size -> size).sum()).isEqualTo(200_000);
    return Collections.max(sizes);
  }
}
