package io.carbyne.load.source;

import java.io.Serializable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The records of a text file, or of a part of one, that one reader takes. */
public interface TextSplit extends Serializable {
  /** Its stored bytes. A file's splits add up to the file's length. */
  long length();

  /**
   * Starts to read.
   *
   * @param log takes each bad record, if they are to be kept
   */
  TextReader open(BadRecordAction action, @Nullable Consumer<BadRecord> log);
}
