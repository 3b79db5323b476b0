package io.carbyne.bench.kernels;

import io.carbyne.load.source.SourceFile;
import java.io.ByteArrayInputStream;
import java.io.InputStream;

/** A CSV file in memory, so that no disk is measured. */
final class MemorySource implements SourceFile {
  private static final long serialVersionUID = 1;

  private final byte[] bytes;

  MemorySource(byte[] bytes) {
    this.bytes = bytes;
  }

  @Override
  public String name() {
    return "memory";
  }

  @Override
  public long length() {
    return bytes.length;
  }

  @Override
  public boolean compressed() {
    return false;
  }

  @Override
  public InputStream open(long offset) {
    return new ByteArrayInputStream(bytes, (int) offset, bytes.length - (int) offset);
  }
}
