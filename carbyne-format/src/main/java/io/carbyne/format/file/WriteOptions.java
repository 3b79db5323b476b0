package io.carbyne.format.file;

import java.io.Serializable;

/**
 * How a data file is cut up and compressed.
 *
 * @param blockletBytes a blocklet ends when the writer holds this much for it
 * @param pageRows a page ends at this many rows
 * @param pageBytes a page ends early when its rows take this much memory over all columns
 * @param zstd whether zstd may be a page's last layer. Without it text is not cut into pieces
 *     either, which spares a short-lived file that time and memory
 * @param outlines whether pages get outlines, with which a reader can fetch a few rows without
 *     their whole pages
 */
public record WriteOptions(
    long blockletBytes, int pageRows, long pageBytes, boolean zstd, boolean outlines)
    implements Serializable {
  public static final int MAX_PAGE_ROWS = 32_000;
  public static final WriteOptions DEFAULTS =
      new WriteOptions(64 << 20, MAX_PAGE_ROWS, 32 << 20, true);

  public WriteOptions {
    if (blockletBytes < 1 || pageRows < 1 || pageRows > MAX_PAGE_ROWS || pageBytes < 1) {
      throw new IllegalArgumentException(
          "Sizes must be positive, and a page holds up to " + MAX_PAGE_ROWS + " rows");
    }
  }

  public WriteOptions(long blockletBytes, int pageRows, long pageBytes, boolean zstd) {
    this(blockletBytes, pageRows, pageBytes, zstd, /* outlines= */ false);
  }

  public WriteOptions withBlockletBytes(long bytes) {
    return new WriteOptions(bytes, pageRows, pageBytes, zstd, outlines);
  }
}
