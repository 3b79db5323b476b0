package io.carbyne.core.sort;

import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.storage.InputFile;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;

/** One run of a sort, as the data file writer and reader need it. Closing it deletes it. */
final class SortedRun implements InputFile {
  private final Path folder;
  private final SpillFile file;

  SortedRun(Path folder, boolean encrypted) {
    this.folder = folder;
    try {
      this.file = new SpillFile(folder, encrypted);
    } catch (IOException e) {
      throw failure(folder, e);
    }
  }

  OutputStream output() {
    return new BufferedOutputStream(
        new OutputStream() {
          @Override
          public void write(int value) throws IOException {
            write(new byte[] {(byte) value});
          }

          @Override
          public void write(byte[] bytes, int offset, int length) throws IOException {
            file.append(bytes, offset, length);
          }

          @Override
          public void close() throws IOException {
            file.release();
          }
        });
  }

  @Override
  public String name() {
    return "a sort's spill in " + folder;
  }

  @Override
  public long length() {
    return file.length();
  }

  @Override
  public void read(long position, byte[] into, int offset, int length) {
    try {
      file.read(position, into, offset, length);
    } catch (IOException e) {
      throw failure(folder, e);
    }
  }

  @Override
  public void close() {
    try {
      file.close();
    } catch (IOException e) {
      throw failure(folder, e);
    }
  }

  private static CarbyneException failure(Path folder, IOException cause) {
    return new CarbyneException(
        ErrorCode.STORAGE_FAILURE,
        "The sort could not spill to %s (%s). Give it a local folder with room."
            .formatted(folder, cause),
        cause);
  }
}
