package io.carbyne.core.preaggregate;

import io.carbyne.core.bitmap.IdSetSize;
import io.carbyne.core.expr.Aggregation;
import io.carbyne.core.expr.Arithmetic;
import io.carbyne.core.expr.Choice;
import io.carbyne.core.expr.Expr;
import io.carbyne.core.expr.Measure;
import io.carbyne.core.expr.ScalarFunction;
import io.carbyne.core.meta.DerivedFile;
import io.carbyne.core.scan.ScanEstimates;
import io.carbyne.core.scan.TableReader;
import io.carbyne.core.scan.TableScan;
import io.carbyne.format.filter.Statistics;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Bounds the heap that an engine needs to merge the bitmaps of ids that a scan gives. It cannot
 * spill a bitmap as it spills plain values, and one of scattered ids takes over 200 bytes for each.
 *
 * @param scan all the rows, whether the pre-aggregate covers them or not
 * @param groups how many groups the engine holds at once
 */
record BitmapMemory(
    TableReader table, TableScan scan, Aggregation aggregation, Candidate stored, int groups) {

  /** The pre-aggregate's files are opened only if the table's statistics leave a doubt. */
  boolean fitsIn(long bytes) {
    return sum(this::byStatistics) <= bytes
        || sum(measure -> byStatistics(measure).min(byStoredSize(measure))) <= bytes;
  }

  private double sum(IntFunction<IdSetSize> sizeOfMeasure) {
    List<Measure> measures = aggregation.measures();
    return IntStream.range(0, measures.size())
        .filter(i -> measures.get(i).reduction() == Measure.Reduction.BITMAP)
        .mapToDouble(i -> sizeOfMeasure.apply(i).heapBytes())
        .sum();
  }

  private IdSetSize byStatistics(int measure) {
    return IdSetSize.ofIds((double) scan.pruning().rows())
        .min(
            IdSetSize.ofSpan(
                aggregation.keys().isEmpty() ? 1 : groups,
                span(aggregation.measures().get(measure).input())));
  }

  /** How long the ranges are, together, that an expression's values lie in. */
  private double span(Expr ids) {
    if (ids instanceof Expr.Constant) {
      return 0;
    } else if (ids instanceof Expr.Column column) {
      Statistics bounds = new ScanEstimates(scan).statistics(column.slot());
      if (bounds.min() instanceof Value.Integral min
          && bounds.max() instanceof Value.Integral max) {
        return (double) max.value() - min.value();
      }
    } else if (ids instanceof Expr.Call call && picksAnOperand(call.function())) {
      return call.operands().stream()
          .filter(operand -> !operand.type().equals(Type.BOOLEAN))
          .mapToDouble(this::span)
          .sum();
    }
    return List.of(Type.TINYINT, Type.SMALLINT, Type.INT).contains(ids.type()) ? 0x1p32 : 0x1p64;
  }

  private static boolean picksAnOperand(ScalarFunction function) {
    return function == Arithmetic.CAST || function instanceof Choice;
  }

  private IdSetSize byStoredSize(int measure) {
    IdSetSize uncovered =
        IdSetSize.ofIds((double) scan.inFiles(stored.uncovered()).pruning().rows());
    // A pre-aggregate has the ids either in bitmaps, or among its keys.
    if (stored.rollup().aggregation().measures().get(measure).input() instanceof Expr.Column column
        && column.type().equals(Type.BINARY)) {
      List<Long> sizes = stored.inEachFile(table, file -> file.plainBytes(column.slot()));
      return uncovered.plus(IdSetSize.ofStored(sizes.stream().mapToDouble(size -> size).sum()));
    }
    return uncovered.plus(
        IdSetSize.ofIds(stored.tags().keySet().stream().mapToDouble(DerivedFile::entries).sum()));
  }
}
