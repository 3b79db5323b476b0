package io.carbyne.api.index;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows that one index file covers, numbered from 0. They may be far more than memory holds, and
 * can be read any number of times. Carbyne implements this, and may add methods.
 */
public interface IndexSource {
  /** One row. It is valid only during the call that it is passed to. */
  interface Row {
    int number();

    /**
     * Whether this row starts a new page of about 32,000 rows. An index that cannot identify single
     * rows saves the most reading if its ranges align with pages.
     */
    boolean startsPage();

    /** The value of the plain column at this position of the index; null for SQL's NULL. */
    @Nullable Key get(int column);

    /**
     * What an array or a map holds, in order; null for SQL's NULL.
     *
     * @param child 0 for the elements or keys, and 1 for a map's values
     */
    @Nullable List<@Nullable Key> entries(int column, int child);
  }

  /** Receives rows. */
  interface RowConsumer {
    void accept(Row row) throws IOException;
  }

  /** Receives values, each with the number of its row. */
  interface KeyConsumer {
    void accept(Key key, int row) throws IOException;
  }

  int rowCount();

  /** Passes every row to the consumer, in order. */
  void forEachRow(RowConsumer consumer) throws IOException;

  /** Passes one plain column's non-null values to the consumer, sorted by key and then by row. */
  void forEachSorted(int column, KeyConsumer consumer) throws IOException;

  /** How much memory the build may use. {@link #forEachSorted} uses as much while it runs. */
  long memoryBytes();

  /** An empty file, which is deleted after the build at the latest. */
  default ScratchFile newScratchFile() throws IOException {
    throw new UnsupportedOperationException("Only Carbyne's own sources have scratch files.");
  }

  /**
   * An empty folder on local disk, which is deleted after the build. Carbyne cannot encrypt what is
   * written there, so this fails where the engine encrypts its temporary files.
   */
  Path scratchFolder() throws IOException;
}
