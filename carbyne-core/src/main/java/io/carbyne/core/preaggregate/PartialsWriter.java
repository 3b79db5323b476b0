package io.carbyne.core.preaggregate;

import io.carbyne.core.aggregate.AggregateSplit;
import io.carbyne.core.connect.task.SortSpace;
import io.carbyne.core.datamap.DataMapKind;
import io.carbyne.core.exec.Aggregator;
import io.carbyne.core.expr.Fallback;
import io.carbyne.format.file.DataFileSummary;
import io.carbyne.format.file.DataFileWriter;
import io.carbyne.format.file.ScanMetrics;
import io.carbyne.format.file.WriteOptions;
import io.carbyne.format.storage.Storage;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.BatchReader;
import io.carbyne.format.vector.LongVector;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Writes one file of a pre-aggregate: an ordinary data file with each source's partial results, one
 * source after another.
 *
 * @param sources in the order of their tags
 */
record PartialsWriter(Schema partials, List<AggregateSplit> sources)
    implements DataMapKind.Builder {
  /**
   * Leaves a file uncovered when an expression fails in it, so that a query meets the failure
   * itself.
   */
  record GiveUp() implements Fallback {
    @Override
    public Consumer<Batch> open(Consumer<Batch> inputs) {
      throw new ExpressionFailed();
    }
  }

  private static final class ExpressionFailed extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  static Schema withTag(Schema partials) {
    Field tag = Field.of(partials.fields().size(), "tag", Type.INT);
    return new Schema(Stream.concat(partials.fields().stream(), Stream.of(tag)).toList());
  }

  @Override
  public DataMapKind.Built write(Storage storage, String path, SortSpace space) {
    Set<Integer> failed = new HashSet<>();
    try (DataFileWriter file =
        new DataFileWriter(
            storage.create(path),
            storage.location() + "/" + path,
            withTag(partials),
            WriteOptions.DEFAULTS)) {
      for (int tag = 0; tag < sources.size(); tag++) {
        int source = tag;
        try {
          partialsOf(sources.get(tag), space).forEach(batch -> file.write(tagged(batch, source)));
        } catch (ExpressionFailed e) {
          failed.add(tag);
        }
      }
      DataFileSummary summary = file.finish();
      return new DataMapKind.Built(
          summary.length(), summary.footerChecksum(), summary.rowCount(), failed);
    }
  }

  private static BatchReader partialsOf(AggregateSplit source, SortSpace space) {
    // Stored groups are copied as they are. Decoded, a bitmap may not fit this process's heap.
    if (source.rows() instanceof StoredRows stored) {
      return stored.open(new ScanMetrics());
    }
    // Growing the groups and emitting them each need as much memory again for a moment.
    return source.open(Aggregator.Aim.FEWEST_ROWS, space.memoryBytes() / 3, new ScanMetrics());
  }

  private static Batch tagged(Batch batch, int tag) {
    LongVector tags = new LongVector(Type.INT);
    Arrays.fill(tags.extend(batch.rowCount()), tag);
    return new Batch(
        Stream.concat(batch.columns().stream(), Stream.of(tags)).toList(), batch.rowCount());
  }
}
