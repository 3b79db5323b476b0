package io.carbyne.load.source;

import io.carbyne.load.value.FolderValues;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;

/** A file to load, wherever it lies. */
public interface SourceFile extends Serializable {
  /** The file's location, as errors should name it. */
  String name();

  /** The file's length in storage, before any decompression. */
  long length();

  /**
   * Whether the file is compressed. If so, it can be opened only at offset 0, and its stream gives
   * the decompressed bytes.
   */
  boolean compressed();

  /** The column values that the file's partition folders supply. */
  default FolderValues folders() {
    return FolderValues.NONE;
  }

  InputStream open(long offset) throws IOException;
}
