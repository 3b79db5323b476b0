package io.carbyne.core.aggregate;

import io.carbyne.core.exec.Aggregator;
import io.carbyne.core.exec.ColumnPaths;
import io.carbyne.core.expr.Fallback;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.file.ScanMetrics;
import io.carbyne.format.type.Schema;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.BatchReader;
import io.carbyne.format.vector.Vector;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Feeds a split's rows to an aggregator, and gives what comes out. */
final class PartialsReader implements BatchReader {
  private final Deque<Batch> ready = new ArrayDeque<>();
  private final @Nullable Fallback fallback;
  private final Schema partials;
  private final ColumnPaths leaves;
  private final Aggregator aggregator;
  private final BatchReader rows;
  private @Nullable Consumer<Batch> engine;
  private boolean ended;

  PartialsReader(AggregateSplit split, Aggregator.Aim aim, long memory, ScanMetrics metrics) {
    fallback = split.fallback();
    partials = split.aggregation().partials();
    leaves = new ColumnPaths(split.rows().projection(), split.aggregation().columns());
    aggregator = new Aggregator(split.aggregation(), aim, memory, ready::add);
    rows = split.rows().open(metrics);
  }

  @Override
  public @Nullable Batch next() {
    while (ready.isEmpty() && !ended) {
      Batch batch = rows.next();
      if (batch == null) {
        ended = true;
        aggregator.flush();
      } else if (!aggregator.add(leaves.of(batch))) {
        engine().accept(leaves.of(batch));
      }
    }
    return ready.poll();
  }

  private Consumer<Batch> engine() {
    if (fallback == null) {
      throw CarbyneException.invalid(
          "A date or timestamp lies too near the end of its type's range to be truncated. Filter such rows out.");
    }
    if (engine == null) {
      engine = fallback.open(this::addFromEngine);
    }
    return engine;
  }

  /** The engine may reuse its vectors before they are read, so what comes of them is copied. */
  private void addFromEngine(Batch inputs) {
    int before = ready.size();
    aggregator.addInputs(inputs);
    if (ready.size() > before) {
      Batch last = ready.removeLast();
      List<Vector> copies = Batch.newColumns(partials);
      for (int i = 0; i < copies.size(); i++) {
        copies.get(i).appendRange(last.column(i), 0, last.rowCount());
      }
      ready.add(new Batch(copies, last.rowCount()));
    }
  }

  @Override
  public void close() {
    rows.close();
  }
}
