package io.carbyne.core.aggregate;

import io.carbyne.core.exec.Aggregator;
import io.carbyne.core.expr.Aggregation;
import io.carbyne.core.expr.Fallback;
import io.carbyne.core.scan.RowSplit;
import io.carbyne.format.file.ScanMetrics;
import io.carbyne.format.type.Schema;
import io.carbyne.format.vector.BatchReader;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * The aggregation that one task does. It can be sent to another process.
 *
 * @param fallback null if no expression can fail
 */
public record AggregateSplit(Rows rows, Aggregation aggregation, @Nullable Fallback fallback)
    implements Serializable {
  /** Where the rows come from. */
  public interface Rows extends Serializable {
    /** It has the aggregation's columns, and perhaps the structs that hold them. */
    Schema projection();

    BatchReader open(ScanMetrics metrics);
  }

  /** A table's own rows. */
  public record OfTable(RowSplit split) implements Rows {
    @Override
    public Schema projection() {
      return split.projection();
    }

    @Override
    public BatchReader open(ScanMetrics metrics) {
      return split.open(metrics);
    }
  }

  /** Reads partial results. */
  public BatchReader open(Aggregator.Aim aim, long memory, ScanMetrics metrics) {
    return new PartialsReader(this, aim, memory, metrics);
  }
}
