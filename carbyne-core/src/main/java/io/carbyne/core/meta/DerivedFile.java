package io.carbyne.core.meta;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A part of an index or a pre-aggregate, made from some data files. It never changes.
 *
 * @param schema the number of the schema that it was built under
 * @param entries how many rows or keys of its own it has
 * @param sources a data file's place here is its tag. Some may have left the table since
 */
public record DerivedFile(
    String path,
    String dataMapId,
    int schema,
    long length,
    int checksum,
    long entries,
    List<Source> sources)
    implements Serializable {
  public DerivedFile {
    sources = List.copyOf(sources);
  }

  /**
   * A data file as it was read.
   *
   * @param segment empty if the file was not covered even then
   * @param rows all of the file's, deleted ones too
   * @param deletes names the deletion vector that was applied; empty if none was
   */
  public record Source(String segment, int file, int rows, String deletes)
      implements Serializable {}

  public long sourceRows() {
    return sources.stream().mapToLong(Source::rows).sum();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof DerivedFile that && path.equals(that.path);
  }

  @Override
  public int hashCode() {
    return path.hashCode();
  }
}
