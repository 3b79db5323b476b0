package io.carbyne.core.csv;

/** The most that a load takes. The manual lists these. */
public final class Limits {
  static final int RECORD_MEGABYTES = 64;
  public static final int RECORD_BYTES = RECORD_MEGABYTES << 20;
  static final int PARTS_MEGABYTES = 64;
  static final int FIELDS = 20_000;
  static final int HEADER_LINES = 100;
  static final int NESTING_LEVELS = 4;

  private Limits() {}
}
