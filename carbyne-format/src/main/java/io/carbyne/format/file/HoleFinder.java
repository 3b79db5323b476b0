package io.carbyne.format.file;

import io.carbyne.format.encoding.BulkBytes;
import io.carbyne.format.encoding.LongStream;
import io.carbyne.format.type.Type;
import io.carbyne.format.vector.FlatBytesVector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * Finds the holes that a row needs by trying to decode it, so that it works for any stack of
 * encodings. A try stops at the first hole, whose content may say which other hole is needed.
 */
final class HoleFinder implements BulkBytes {
  private final SparsePage page;
  private final List<SparsePage.Hole> found = new ArrayList<>();

  /** Ends a try. It has no stack trace, so it is cheap. */
  private static final class Stop extends RuntimeException {
    private static final long serialVersionUID = 1;

    Stop() {
      super(null, null, /* enableSuppression= */ false, /* writableStackTrace= */ false);
    }
  }

  HoleFinder(SparsePage page) {
    this.page = page;
  }

  @Override
  public void require(int from, int to) {
    if (found.addAll(page.holesIn(from, to))) {
      throw new Stop();
    }
  }

  /** The page is opened anew, since a stream whose decoding was stopped is of no further use. */
  List<SparsePage.Hole> holesFor(Supplier<Page> opener, int row) {
    int[] rows = {row};
    attempt(
        () -> {
          Page opened = opener.get();
          LongStream presence = opened.presence();
          if (presence != null) {
            attempt(() -> presence.read(rows, 1, new long[1]));
          }
          if (opened.bytesStream() != null) {
            opened.bytes().read(rows, 1, new FlatBytesVector(Type.BINARY));
          } else {
            opened.longs().read(rows, 1, new long[1]);
          }
        });
    return found;
  }

  private static void attempt(Runnable decoding) {
    try {
      decoding.run();
    } catch (Stop ignored) {
      // The holes that stopped it have been noted.
    }
  }
}
