package io.carbyne.format.file;

import io.carbyne.format.file.ColumnPages.PageAddress;
import io.carbyne.format.storage.ByteRange;
import io.carbyne.format.storage.InputFile;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Tells a remote file which pages a scan is about to read, one window of pages at a time. The
 * window grows while the scan keeps reading what was prefetched, so a look-up or a LIMIT fetches
 * little that it does not use.
 */
final class Lookahead {
  private static final int FIRST_BYTES = 1 << 20;
  private static final int GROWTH = 4;

  private final InputFile file;
  private final Function<PageAddress, Collection<ColumnPages>> columnsRead;

  // Pages are identified by their first row. When the scan reaches the first page of the newest
  // window, the next window is prefetched.
  private int announcedUpTo = -1;
  private int newestWindow = -1;
  private int firstBeyond = -1;
  private long windowBytes;
  private int firstBytes = FIRST_BYTES;
  private int shares = 1;

  /** {@code columnsRead} gives the columns that would be read at a page. */
  Lookahead(InputFile file, Function<PageAddress, Collection<ColumnPages>> columnsRead) {
    this.file = file;
    this.columnsRead = columnsRead;
  }

  /** Doubles the largest window, since no other lookahead of the scan needs memory. */
  void expectNoOther() {
    shares = 2;
  }

  /**
   * Starts with the largest window, which takes the fewest requests, since the scan will not stop
   * early.
   */
  void expectFullRead() {
    firstBytes = Integer.MAX_VALUE;
  }

  /**
   * Call this before reading a page, with the pages that the scan may read after it.
   *
   * @param likely whether those pages will probably be read too
   */
  void reach(PageAddress page, Collection<PageAddress> later, boolean likely) {
    if (page.firstRow() < newestWindow || file.prefetchBytes() == 0) {
      return;
    }
    boolean announced = page.firstRow() <= announcedUpTo;
    if (announced || page.firstRow() == firstBeyond) {
      windowBytes = Math.max(FIRST_BYTES, GROWTH * windowBytes);
    } else {
      windowBytes = likely ? firstBytes : 0;
    }
    windowBytes = Math.min(windowBytes, (long) shares * file.prefetchBytes());
    Stream<PageAddress> pages = later.stream().filter(next -> next.firstRow() > announcedUpTo);
    announce(Stream.concat(announced ? Stream.of() : Stream.of(page), pages).iterator(), page);
  }

  private void announce(Iterator<PageAddress> pages, PageAddress present) {
    Set<ByteRange> ranges = new LinkedHashSet<>();
    long bytes = 0;
    newestWindow = Integer.MAX_VALUE;
    firstBeyond = -1;
    while (pages.hasNext()) {
      PageAddress page = pages.next();
      Collection<ColumnPages> columns = columnsRead.apply(page);
      if (columns.isEmpty()) {
        continue;
      }
      if (!page.equals(present)) {
        newestWindow = Math.min(newestWindow, page.firstRow());
      }
      if (bytes > windowBytes) {
        firstBeyond = page.firstRow();
        break;
      }
      for (ColumnPages column : columns) {
        for (ByteRange range : column.announce(page)) {
          bytes += ranges.add(range) ? range.length() : 0;
        }
      }
      announcedUpTo = page.firstRow();
    }
    file.prefetch(List.copyOf(ranges));
  }
}
