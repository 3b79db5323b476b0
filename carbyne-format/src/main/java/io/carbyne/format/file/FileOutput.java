package io.carbyne.format.file;

import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import java.io.IOException;
import java.io.OutputStream;

/** The stream of a data file being written, and its current position. */
final class FileOutput {
  private final OutputStream out;
  private final String name;
  private long position;

  FileOutput(OutputStream out, String name) {
    this.out = out;
    this.name = name;
  }

  long position() {
    return position;
  }

  void write(byte[] bytes) {
    try {
      out.write(bytes);
    } catch (IOException e) {
      throw failure(e);
    }
    position += bytes.length;
  }

  void close() {
    try {
      out.close();
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private CarbyneException failure(IOException cause) {
    return new CarbyneException(
        ErrorCode.STORAGE_FAILURE, "Could not write %s: %s".formatted(name, cause), cause);
  }
}
