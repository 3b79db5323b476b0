package io.carbyne.format.storage;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/**
 * A file that is published under its name only when it is complete, and only if the name is still
 * free.
 */
public abstract class PendingFile extends FilterOutputStream {
  protected PendingFile(OutputStream out) {
    super(out);
  }

  /**
   * Publishes the file. The result and the failures are those of {@link Storage#createIfAbsent}.
   */
  public abstract boolean publish() throws IOException;

  /**
   * Deletes the bytes that were not published. It never touches a published file of the same name.
   */
  public abstract void discard() throws IOException;

  @Override
  public final void write(byte[] bytes, int offset, int length) throws IOException {
    out.write(bytes, offset, length);
  }

  /** Does nothing: on S3, closing the stream would publish it. */
  @Override
  public final void close() {}
}
