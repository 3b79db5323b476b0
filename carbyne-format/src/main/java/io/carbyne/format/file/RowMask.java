package io.carbyne.format.file;

/** The rows of a file that a scan may return, before the scan's filter is applied. */
public interface RowMask {
  RowMask EVERY_ROW =
      new RowMask() {
        @Override
        public boolean hasAny(int from, int to) {
          return true;
        }

        @Override
        public void narrow(int from, int to, long[] bits) {}
      };

  /** Returns false only if the mask has none of the rows from {@code from} to before {@code to}. */
  boolean hasAny(int from, int to);

  /**
   * Clears the bits of the rows that are not in the mask. Bit 0 of the first word is row {@code
   * from}.
   */
  void narrow(int from, int to, long[] bits);

  /** Whether the mask lists chosen rows, which may be few, and not the rows to leave out. */
  default boolean isSelective() {
    return false;
  }
}
