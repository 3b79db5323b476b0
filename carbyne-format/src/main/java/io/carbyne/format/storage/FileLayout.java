package io.carbyne.format.storage;

import java.util.List;
import java.util.Map;

/** A breakdown of a data file's size, for people to read. */
public record FileLayout(int formatVersion, List<Blocklet> blocklets, List<Column> columns) {
  public record Blocklet(int rowCount, int pageCount, long storedBytes) {}

  /**
   * One field, without its children.
   *
   * @param path its name after those of its parents, joined by dots
   * @param encodings how many pages use each stack of encodings
   */
  public record Column(
      int id,
      String path,
      String type,
      long storedBytes,
      long plainBytes,
      long nullCount,
      Map<String, Integer> encodings) {}
}
