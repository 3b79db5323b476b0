package io.carbyne.load.text;

/** The limits on a load's input. The manual lists them. */
public final class Limits {
  public static final int RECORD_MEGABYTES = 64;
  public static final int RECORD_BYTES = RECORD_MEGABYTES << 20;
  public static final int PARTS_MEGABYTES = 64;
  public static final int FIELDS = 20_000;
  public static final int HEADER_LINES = 100;
  public static final int NESTING_LEVELS = 4;

  private Limits() {}
}
