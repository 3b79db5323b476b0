package io.carbyne.core.preaggregate;

import io.carbyne.core.bitmap.IdSetSize;
import io.carbyne.core.expr.Aggregation;
import io.carbyne.core.expr.Arithmetic;
import io.carbyne.core.expr.Choice;
import io.carbyne.core.expr.Expr;
import io.carbyne.core.expr.Measure;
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
                aggregation.measures().get(measure).input().accept(new IdSpan(scan))));
  }

  /** Bounds the total length of the ranges in which an expression's values lie. */
  private record IdSpan(TableScan scan) implements Expr.Visitor<Double> {
    @Override
    public Double column(Expr.Column column) {
      Statistics bounds = new ScanEstimates(scan).statistics(column.slot());
      return bounds.min() instanceof Value.Integral min
              && bounds.max() instanceof Value.Integral max
          ? (double) max.value() - min.value()
          : ofType(column.type());
    }

    @Override
    public Double constant(Expr.Constant constant) {
      return 0.0;
    }

    @Override
    public Double call(Expr.Call call) {
      boolean givesAnOperand = call.calls(Arithmetic.CAST) || call.function() instanceof Choice;
      return givesAnOperand
          ? call.operands().stream()
              .filter(operand -> !operand.type().equals(Type.BOOLEAN))
              .mapToDouble(operand -> operand.accept(this))
              .sum()
          : ofType(call.type());
    }

    @Override
    public Double time(Expr.Time time) {
      return ofType(time.type());
    }

    private static double ofType(Type type) {
      return List.of(Type.TINYINT, Type.SMALLINT, Type.INT).contains(type) ? 0x1p32 : 0x1p64;
    }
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
