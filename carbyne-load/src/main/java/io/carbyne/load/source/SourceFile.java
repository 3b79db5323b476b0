package io.carbyne.load.source;

import io.carbyne.load.value.FolderValues;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;

/** A file to load, wherever it lies. */
public interface SourceFile extends Serializable {
  /** The file's location, as errors should name it. */
  String name();

  /** Its stored length. */
  long length();

  /** A compressed file opens only at offset 0, and then gives its plain bytes. */
  boolean compressed();

  /** The values of the columns that its folders name. */
  default FolderValues folders() {
    return FolderValues.NONE;
  }

  InputStream open(long offset) throws IOException;
}
