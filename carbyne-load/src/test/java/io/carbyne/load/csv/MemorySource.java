package io.carbyne.load.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.carbyne.load.source.SourceFile;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** A source file in memory. */
final class MemorySource implements SourceFile {
  private static final long serialVersionUID = 1;

  private final String name;
  private final byte[] stored;

  MemorySource(String name, byte[] stored) {
    this.name = name;
    this.stored = stored;
  }

  static MemorySource of(String text) {
    return of(text.getBytes(UTF_8));
  }

  static MemorySource of(byte[] bytes) {
    return new MemorySource("in.csv", bytes);
  }

  static byte[] gzip(String text) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(bytes)) {
      out.write(text.getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public long length() {
    return stored.length;
  }

  @Override
  public boolean compressed() {
    return name.endsWith(".gz");
  }

  @Override
  public InputStream open(long offset) throws IOException {
    InputStream in = new ByteArrayInputStream(stored, (int) offset, stored.length - (int) offset);
    return compressed() ? new GZIPInputStream(in) : in;
  }
}
