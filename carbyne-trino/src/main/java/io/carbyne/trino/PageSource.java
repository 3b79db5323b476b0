package io.carbyne.trino;

import io.carbyne.core.connect.SplitReader;
import io.carbyne.format.storage.ReadMemory;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.Vector;
import io.trino.plugin.base.metrics.LongCount;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.MemoryContext;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.metrics.Metrics;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Returns a split's batches as Trino's pages. */
final class PageSource implements ConnectorPageSource {
  private final SplitReader batches;
  private final List<BlockMaker> makers;
  private final ReadMemory readAhead;
  private final MemoryContext memory;
  private long nanos;
  private boolean finished;

  PageSource(
      SplitReader batches, List<BlockMaker> makers, ReadMemory readAhead, MemoryContext memory) {
    this.batches = batches;
    this.makers = makers;
    this.readAhead = readAhead;
    this.memory = memory;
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
    memory.setBytes(
        readAhead.heldBytes() + batch.columns().stream().mapToLong(Vector::retainedBytes).sum());
    Block[] blocks = new Block[makers.size()];
    Arrays.setAll(blocks, i -> makers.get(i).copy(batch.column(i)));
    return SourcePage.create(new Page(batch.rowCount(), blocks));
  }

  @Override
  public boolean isFinished() {
    return finished;
  }

  @Override
  public long getCompletedBytes() {
    return batches.metrics().bytesRead();
  }

  @Override
  public OptionalLong getCompletedPositions() {
    return OptionalLong.of(batches.metrics().rowsScanned());
  }

  @Override
  public long getReadTimeNanos() {
    return nanos;
  }

  @Override
  public Metrics getMetrics() {
    return new Metrics(
        Map.of(
            "pagesRead", new LongCount(batches.metrics().pagesRead()),
            "pagesSkipped", new LongCount(batches.metrics().pagesSkipped())));
  }

  @Override
  public void close() {
    finished = true;
    batches.close();
    memory.setBytes(0);
  }
}
