package io.carbyne.load.value;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.carbyne.format.vector.FlatBytesVector;
import io.carbyne.format.vector.Vector;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** How a binary value is encoded as text. */
enum BinaryDecoder implements ValueParser {
  /** The value is the text's own UTF-8. */
  NONE,
  BASE64,
  HEX;

  @Override
  public @Nullable String append(byte[] bytes, int from, int to, Vector into) {
    FlatBytesVector values = (FlatBytesVector) into;
    if (this == NONE) {
      values.append(bytes, from, to - from);
      return null;
    }
    // MIME's base64, which Spark writes, has line breaks.
    String text =
        new String(bytes, from, to - from, ISO_8859_1).replace("\r", "").replace("\n", "").strip();
    try {
      values.append(this == HEX ? HexFormat.of().parseHex(text) : Base64.getDecoder().decode(text));
      return null;
    } catch (IllegalArgumentException e) {
      return "is not %s. Set BINARY_DECODER to 'base64', 'hex' or 'none'."
          .formatted(name().toLowerCase(Locale.ROOT));
    }
  }
}
