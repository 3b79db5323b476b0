package io.carbyne.core.index;

import io.carbyne.api.index.Condition;
import io.carbyne.api.index.Index;
import io.carbyne.api.index.IndexReader;
import io.carbyne.api.index.OutdatedIndexException;
import io.carbyne.core.meta.DerivedFile;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.storage.Storage;
import java.io.IOException;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** A search of one index, which can run on any of the index's files, in any process. */
record IndexQuery(Storage storage, String name, IndexSpec spec, List<Condition> conditions)
    implements Serializable {
  /**
   * The result of the search in one index file.
   *
   * @param rows null if the file is of no help, for the reason given
   * @param needsRebuild whether the file is damaged or outdated
   */
  record Reply(@Nullable RoaringBitmap rows, boolean exact, String reason, boolean needsRebuild)
      implements Serializable {}

  Reply ask(DerivedFile file, Index index, LookupCache cache) {
    RoaringBitmap rows = new RoaringBitmap();
    IndexReader.Rows collector =
        new IndexReader.Rows() {
          @Override
          public void add(int row) {
            rows.add(Objects.checkIndex(row, (int) file.entries()));
          }

          @Override
          public void addRange(int from, int to) {
            Objects.checkFromToIndex(from, to, (int) file.entries());
            rows.add((long) from, (long) to);
          }

          @Override
          public void addRoaring(ByteBuffer bitmap) throws IOException {
            RoaringBitmap more = new RoaringBitmap();
            more.deserialize(bitmap);
            if (!more.validate()) {
              throw new IOException("a bitmap's rows are out of order, or miscounted");
            }
            if (!more.isEmpty()) {
              Objects.checkIndex(more.last(), (int) file.entries());
              rows.or(more);
            }
          }
        };
    try {
      IndexReader reader = cache.reader(storage, file, index);
      IndexReader.Answer answer = reader.search(conditions, collector);
      return answer == IndexReader.Answer.TOO_MANY
          ? new Reply(null, false, "so many rows match that a scan is quicker", false)
          : new Reply(rows, answer == IndexReader.Answer.EXACT, "", false);
    } catch (OutdatedIndexException e) {
      String why =
          "The index %s is outdated, since %s. Its rows are scanned instead, until REFRESH INDEX %s replaces it."
              .formatted(name, e.getMessage(), name);
      return new Reply(null, false, why, true);
    } catch (IOException | RuntimeException | LinkageError e) {
      cache.forgetReader(storage, file);
      return new Reply(null, false, unreadable(name, storage, file, e), true);
    }
  }

  static String unreadable(String name, Storage storage, DerivedFile file, Throwable cause) {
    boolean explained = cause.getClass() == IOException.class || cause instanceof CarbyneException;
    String why = String.valueOf(explained ? cause.getMessage() : cause).replaceFirst("\\.$", "");
    return "The file %s of index %s cannot be read (%s). Its rows are scanned instead, until REBUILD DATAMAP %s replaces it."
        .formatted(BlockFile.nameOf(storage, file), name, why, name);
  }
}
