package io.carbyne.load.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.regex.Pattern;

/** Advice for text that is not a number because its digits are grouped. */
final class ThousandsSeparators {
  private static final int MAX_LENGTH = 80;
  private static final Pattern GROUPED =
      Pattern.compile(
          "[-+]?[0-9]{1,3}([,.' \u00A0\u202F][0-9]{2,3})*[,.' \u00A0\u202F][0-9]{3}([,.][0-9]*)?");

  private ThousandsSeparators() {}

  /**
   * Returns advice to append to the error if the digits are grouped, and otherwise an empty string.
   */
  static String advice(byte[] bytes, int from, int to) {
    return to - from <= MAX_LENGTH
            && GROUPED.matcher(new String(bytes, from, to - from, UTF_8)).matches()
        ? " If it has thousands separators, remove them, or load it as text."
        : "";
  }
}
