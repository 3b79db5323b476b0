package io.carbyne.trino;

import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.BatchReader;
import io.carbyne.format.vector.LongVector;
import io.carbyne.format.vector.Vector;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.block.LongArrayBlock;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.type.DateTimeEncoding;
import io.trino.spi.type.TimeZoneKey;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Returns a metadata table's batches as Trino's pages. */
final class MetadataPageSource implements ConnectorPageSource {
  private final BatchReader batches;
  private final List<Function<Vector, Block>> makers = new ArrayList<>();
  private long bytes;
  private long nanos;
  private boolean finished;

  MetadataPageSource(BatchReader batches, Schema schema, TrinoTypes types) {
    this.batches = batches;
    for (Field field : schema.fields()) {
      makers.add(
          MetadataSystemTable.isTime(field)
              ? MetadataPageSource::times
              : new BlockMaker(field, types)::copy);
    }
  }

  /** No time in a metadata table is null. */
  private static Block times(Vector micros) {
    long[] packed = new long[micros.size()];
    Arrays.setAll(
        packed,
        row ->
            DateTimeEncoding.packDateTimeWithZone(
                ((LongVector) micros).get(row) / TrinoTypes.MICROS_PER_MILLI, TimeZoneKey.UTC_KEY));
    return new LongArrayBlock(packed.length, Optional.empty(), packed);
  }

  @Override
  public @Nullable SourcePage getNextSourcePage() {
    long start = System.nanoTime();
    Optional<Batch> read =
        Errors.translating(() -> Optional.ofNullable(finished ? null : batches.next()));
    nanos += System.nanoTime() - start;
    if (read.isEmpty()) {
      close();
      return null;
    }
    Batch batch = read.get();
    bytes += batch.sizeInBytes(0, batch.rowCount());
    Block[] blocks = new Block[makers.size()];
    Arrays.setAll(blocks, i -> makers.get(i).apply(batch.column(i)));
    return SourcePage.create(new Page(batch.rowCount(), blocks));
  }

  @Override
  public boolean isFinished() {
    return finished;
  }

  @Override
  public long getCompletedBytes() {
    return bytes;
  }

  @Override
  public long getReadTimeNanos() {
    return nanos;
  }

  @Override
  public void close() {
    finished = true;
    batches.close();
  }
}
