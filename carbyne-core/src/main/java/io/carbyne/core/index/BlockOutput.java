package io.carbyne.core.index;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;

/** Writes a provider's bytes in blocks, each followed by its checksum. */
final class BlockOutput extends OutputStream {
  private final OutputStream out;
  private final String path;
  private final byte[] block = new byte[BlockFile.STORED_BYTES];
  private int size;
  private long blockCount;
  private long length;

  BlockOutput(OutputStream out, String path) {
    this.out = new BufferedOutputStream(out, 16 * BlockFile.STORED_BYTES);
    this.path = path;
  }

  @Override
  public void write(int value) throws IOException {
    block[size++] = (byte) value;
    if (size == BlockFile.BLOCK_BYTES) {
      endBlock();
    }
  }

  @Override
  public void write(byte[] bytes, int offset, int count) throws IOException {
    for (int done = 0; done < count; ) {
      int part = Math.min(count - done, BlockFile.BLOCK_BYTES - size);
      System.arraycopy(bytes, offset + done, block, size, part);
      size += part;
      done += part;
      if (size == BlockFile.BLOCK_BYTES) {
        endBlock();
      }
    }
  }

  private void endBlock() throws IOException {
    ByteBuffer.wrap(block).putInt(size, BlockFile.checksum(path, blockCount++, block, 0, size));
    out.write(block, 0, size + Integer.BYTES);
    length += size + Integer.BYTES;
    size = 0;
  }

  /** Writes the last block, and returns the file's length. */
  long finish() throws IOException {
    close();
    return length;
  }

  /** Safe to call twice, since a provider may also close the stream. */
  @Override
  public void close() throws IOException {
    try (out) {
      if (size > 0) {
        endBlock();
      }
    }
  }
}
