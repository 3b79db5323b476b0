package io.carbyne.index.text;

import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.CharFilter;
import org.apache.lucene.analysis.LowerCaseFilter;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.Tokenizer;
import org.apache.lucene.analysis.standard.StandardTokenizer;
import org.apache.lucene.analysis.tokenattributes.OffsetAttribute;

/**
 * How text is split, in indexes, in queries and in rows that no index covers: at punctuation, and
 * then into Unicode's words, in lower case, with none left out. Each Chinese character is a word,
 * and a run of them is searched as a phrase, so no dictionary decides where a Chinese word ends.
 */
final class Words {
  static final Analyzer ANALYZER = new WordAnalyzer();

  /**
   * Unicode classes the fraction slash as a symbol, but joins the digits around it into one word,
   * as it does around a comma.
   */
  private static final char FRACTION_SLASH = '\u2044';

  /** Where a word lies in its text. */
  record Span(int start, int end) {}

  private Words() {}

  static String field(int position) {
    return Integer.toString(position);
  }

  static List<Span> spansIn(String text) {
    List<Span> spans = new ArrayList<>();
    try (TokenStream words = ANALYZER.tokenStream("", text)) {
      OffsetAttribute place = words.addAttribute(OffsetAttribute.class);
      words.reset();
      while (words.incrementToken()) {
        spans.add(new Span(place.startOffset(), place.endOffset()));
      }
      words.end();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return spans;
  }

  /** Whether the character is punctuation or a space, which no word contains. */
  static boolean isSeparator(int character) {
    return switch (Character.getType(character)) {
      case Character.CONNECTOR_PUNCTUATION,
          Character.DASH_PUNCTUATION,
          Character.START_PUNCTUATION,
          Character.END_PUNCTUATION,
          Character.INITIAL_QUOTE_PUNCTUATION,
          Character.FINAL_QUOTE_PUNCTUATION,
          Character.OTHER_PUNCTUATION,
          Character.SPACE_SEPARATOR ->
          true;
      default -> character == FRACTION_SLASH;
    };
  }

  /** Whether the character is always a word by itself. */
  static boolean standsAlone(int character) {
    Character.UnicodeScript script = Character.UnicodeScript.of(character);
    return script == Character.UnicodeScript.HAN || script == Character.UnicodeScript.HIRAGANA;
  }

  private static final class WordAnalyzer extends Analyzer {
    @Override
    protected Reader initReader(String field, Reader text) {
      return new SeparatorsAsSpaces(text);
    }

    @Override
    protected TokenStreamComponents createComponents(String field) {
      Tokenizer words = new StandardTokenizer();
      return new TokenStreamComponents(words, new LowerCaseFilter(words));
    }

    @Override
    protected TokenStream normalize(String field, TokenStream pattern) {
      return new LowerCaseFilter(pattern);
    }
  }

  /** Unicode's rules alone would keep {@code java.lang.Error} or {@code user_id} as one word. */
  private static final class SeparatorsAsSpaces extends CharFilter {
    SeparatorsAsSpaces(Reader text) {
      super(text);
    }

    @Override
    public int read(char[] buffer, int offset, int length) throws IOException {
      int count = input.read(buffer, offset, length);
      for (int i = offset; i < offset + count; i++) {
        if (isSeparator(buffer[i])) {
          buffer[i] = ' ';
        }
      }
      return count;
    }

    @Override
    protected int correct(int offset) {
      return offset;
    }
  }
}
