package io.carbyne.load.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.LineNumberReader;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;

/** A file in another encoding, read as UTF-8. */
final class TranscodedInput extends InputStream {
  private static final char NOT_A_CHARACTER = '\uFFFF';

  private final SourceFile file;
  private final Charset encoding;
  private final Reader reader;
  private final char[] characters = new char[8192];
  private ByteBuffer pending = ByteBuffer.allocate(0);

  TranscodedInput(SourceFile file, Charset encoding) throws IOException {
    this.file = file;
    this.encoding = encoding;
    // A new decoder reports bad bytes, where the charset alone would replace them.
    reader = new InputStreamReader(LengthCheckedInput.open(file, 0), encoding.newDecoder());
  }

  @Override
  public int read() throws IOException {
    return hasPending() ? pending.get() & 0xFF : -1;
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    if (length > 0 && !hasPending()) {
      return -1;
    }
    int count = Math.min(length, pending.remaining());
    pending.get(into, offset, count);
    return count;
  }

  private boolean hasPending() throws IOException {
    if (pending.hasRemaining()) {
      return true;
    }
    try {
      // A decoder never splits a surrogate pair between two reads, so each read can be encoded by
      // itself.
      int count = Math.max(0, reader.read(characters));
      pending = ByteBuffer.wrap(new String(characters, 0, count).getBytes(UTF_8));
      return count > 0;
    } catch (CharacterCodingException e) {
      throw SourceErrors.wrongEncoding(file, firstBadLine(), encoding);
    }
  }

  /**
   * Reads the file again to find the line of the bad bytes, since a reader that fails discards the
   * text before them.
   */
  private long firstBadLine() throws IOException {
    CharsetDecoder marking =
        encoding
            .newDecoder()
            .onMalformedInput(CodingErrorAction.REPLACE)
            .onUnmappableCharacter(CodingErrorAction.REPLACE)
            .replaceWith(String.valueOf(NOT_A_CHARACTER));
    try (var lines = new LineNumberReader(new InputStreamReader(file.open(0), marking))) {
      int character;
      do {
        character = lines.read();
      } while (character >= 0 && character != NOT_A_CHARACTER);
      return lines.getLineNumber() + 1L;
    }
  }

  @Override
  public void close() throws IOException {
    reader.close();
  }
}
