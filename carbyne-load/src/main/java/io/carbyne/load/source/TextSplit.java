package io.carbyne.load.source;

import java.io.Serializable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The part of a text file, or the entire file, that one reader parses. */
public interface TextSplit extends Serializable {
  /** The split's length in storage. The lengths of a file's splits add up to the file's length. */
  long length();

  /**
   * Starts to read.
   *
   * @param log receives each bad record, or is null if bad records are not logged
   */
  TextReader open(BadRecordAction action, @Nullable Consumer<BadRecord> log);
}
