package io.carbyne.core.scan;

import io.carbyne.core.manifest.BitmapMask;
import io.carbyne.core.meta.SchemaMapping;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.file.DataFileReader;
import io.carbyne.format.file.ReadCache;
import io.carbyne.format.file.RowMask;
import io.carbyne.format.file.RowRange;
import io.carbyne.format.file.ScanMetrics;
import io.carbyne.format.filter.Filter;
import io.carbyne.format.storage.Storage;
import io.carbyne.format.type.Schema;
import io.carbyne.format.vector.BatchReader;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** The reading that one task does. It can be sent to another process. */
public record RowSplit(
    Storage storage, Schema projection, List<Part> parts, long limit, @Nullable TopNBound top)
    implements Serializable {

  /**
   * Some rows of one file.
   *
   * @param file its number in {@link RowAddresses}
   * @param chosen the rows that indexes leave; null for all
   * @param filter in terms of what the file holds
   * @param limit how many of the rows that pass are needed
   */
  record Part(
      String path,
      long length,
      int footerChecksum,
      int file,
      RowChoice choice,
      @Nullable RoaringBitmap chosen,
      RowRange rows,
      SchemaMapping mapping,
      Filter filter,
      long limit)
      implements Serializable {

    /**
     * Only the pages that an index chose go through the cache, so that no scan floods it. A footer
     * does too where it costs a request.
     */
    DataFileReader open(Storage storage, ReadCache cache) {
      ReadCache used =
          chosen != null ? cache : storage.hasSlowRequests() ? cache.forMetadata() : ReadCache.NONE;
      return explainingAbsence(
          () -> DataFileReader.open(storage.open(path, length), footerChecksum, used));
    }

    Part where(Filter more) {
      Filter both = Filter.and(List.of(filter, mapping.toStored(more)));
      return new Part(
          path, length, footerChecksum, file, choice, chosen, rows, mapping, both, limit);
    }

    Part at(RoaringBitmap positions) {
      return new Part(
          path,
          length,
          footerChecksum,
          file,
          RowChoice.allBut(null),
          positions,
          rows,
          mapping,
          filter,
          limit);
    }

    /** Restricts a mask of the live rows to the rows that indexes chose. */
    RowMask within(RowMask live) {
      return chosen == null ? live : new BothMasks(new BitmapMask(chosen, true), live);
    }

    RowMask readMask(Storage storage) {
      return explainingAbsence(() -> choice.read(storage));
    }

    private static <T> T explainingAbsence(Supplier<T> reading) {
      try {
        return reading.get();
      } catch (CarbyneException e) {
        if (e.code() != ErrorCode.NOT_FOUND) {
          throw e;
        }
        throw new CarbyneException(
            ErrorCode.NOT_FOUND,
            e.getMessage()
                + ", which the table names. If CLEAN FILES has just run, run the query again. Otherwise check that this machine can reach the table's folder,"
                + " and restore the file from a copy or delete its segment.",
            e);
      }
    }
  }

  RowSplit boundedBy(@Nullable TopNBound bound) {
    return new RowSplit(storage, projection, parts, limit, bound);
  }

  /** The same rows, with other columns of the table. */
  public RowSplit select(Schema columns) {
    return new RowSplit(storage, columns, parts, limit, top);
  }

  /** Its rows that also pass a filter that came after planning. It must have no limit. */
  public RowSplit where(Filter more) {
    return new RowSplit(
        storage, projection, parts.stream().map(part -> part.where(more)).toList(), limit, top);
  }

  /** The rows at these positions of its one file, deleted or not. It must have no limit. */
  public RowSplit atPositions(RoaringBitmap positions) {
    return new RowSplit(
        storage, projection, parts.stream().map(part -> part.at(positions)).toList(), limit, top);
  }

  /** Reads at least the rows that the limits ask for, and perhaps the rest of their batch. */
  public BatchReader open(ScanMetrics metrics) {
    return open(metrics, ReadCache.NONE);
  }

  /** For reading in the process that planned it. */
  public BatchReader open(ScanMetrics metrics, ReadCache cache) {
    return new RowSplitReader(
        top == null ? this : where(top.find(this, metrics, cache)), metrics, cache);
  }

  /** How many rows the statistics of pages leave to be looked at. */
  long candidateRows(ReadCache cache) {
    List<Supplier<Integer>> counts = new ArrayList<>();
    for (Part part : parts) {
      counts.add(
          () -> {
            try (DataFileReader file = part.open(storage, cache)) {
              return file.candidateRows(part.filter, part.rows);
            }
          });
    }
    return storage.inParallel(counts).stream().mapToLong(Integer::longValue).sum();
  }

  private record BothMasks(RowMask first, RowMask second) implements RowMask {
    @Override
    public boolean hasAny(int from, int to) {
      return first.hasAny(from, to) && second.hasAny(from, to);
    }

    @Override
    public void narrow(int from, int to, long[] bits) {
      first.narrow(from, to, bits);
      second.narrow(from, to, bits);
    }

    @Override
    public boolean isSelective() {
      return first.isSelective() || second.isSelective();
    }
  }
}
