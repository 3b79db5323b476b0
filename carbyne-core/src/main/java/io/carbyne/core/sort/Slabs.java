package io.carbyne.core.sort;

/** The arithmetic of cutting rows into a grid, by one column after another. */
public final class Slabs {
  private Slabs() {}

  /** Into how many slabs the next cut goes, if this many even cuts must end in so many pieces. */
  public static long count(long pieces, int cutsLeft) {
    return cutsLeft <= 1 ? pieces : Math.round(Math.pow((double) pieces, 1.0 / cutsLeft));
  }

  /** How many pieces lie in the slabs before one. */
  public static long piecesBefore(long slab, long slabs, long pieces) {
    return pieces * slab / slabs;
  }
}
