package io.carbyne.load.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.carbyne.load.text.LineBreaks;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.nio.charset.Charset;

/** A file's text as UTF-8. Offsets count those bytes, after decompression and transcoding. */
public record SourceText(SourceFile file, String encodingName) implements Serializable {
  public SourceText(SourceFile file, Charset encoding) {
    this(file, encoding.name());
  }

  /**
   * Whether the text can be opened at any offset, which needs it to be stored as uncompressed
   * UTF-8.
   */
  public boolean seekable() {
    return !file.compressed() && isUtf8();
  }

  private boolean isUtf8() {
    return encodingName.equals(UTF_8.name());
  }

  InputStream open(long offset) {
    try {
      return isUtf8()
          ? LengthCheckedInput.open(file, offset)
          : new TranscodedInput(file, Charset.forName(encodingName));
    } catch (IOException e) {
      throw SourceErrors.unreadable(file, e);
    }
  }

  /**
   * Returns the number of the line that holds this offset. This is slow, as it reads all the text
   * before the offset.
   */
  public long lineAt(long offset) {
    long line = 1;
    try (LineWindow window = new LineWindow(this, 0)) {
      while (window.offset() < offset && window.hasLine()) {
        int end = window.endOfLinesBefore(offset);
        line += LineBreaks.count(window.bytes(), window.position(), end);
        window.moveTo(end);
      }
      return window.offset() > offset ? line - 1 : line;
    }
  }
}
