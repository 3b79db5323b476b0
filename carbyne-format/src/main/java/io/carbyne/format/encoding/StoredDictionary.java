package io.carbyne.format.encoding;

import io.carbyne.format.vector.FlatBytesVector;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A chunk's decoded dictionary, which one reader shares among all the pages of the chunk. */
public final class StoredDictionary {
  private final FlatBytesVector entries;
  private int @Nullable [] pieceStarts;

  public StoredDictionary(FlatBytesVector entries) {
    this.entries = entries;
  }

  public FlatBytesVector entries() {
    return entries;
  }

  /**
   * Returns the offset of each entry, for {@link PiecesStream}. The first call checks that every
   * entry is short enough to be a piece.
   */
  int[] pieceStarts() {
    if (pieceStarts == null) {
      for (int code = 0; code < entries.size(); code++) {
        Objects.checkIndex(entries.length(code), PieceTable.MAX_LENGTH + 1);
      }
      // The copy has no spare capacity, so a damaged code past the last piece fails a bounds check.
      pieceStarts = Arrays.copyOf(entries.offsets(), entries.size() + 1);
    }
    return pieceStarts;
  }
}
