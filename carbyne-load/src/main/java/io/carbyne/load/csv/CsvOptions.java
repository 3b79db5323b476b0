package io.carbyne.load.csv;

import io.carbyne.load.value.OptionValues;
import io.carbyne.load.value.ValueFormat;
import java.io.Serializable;
import java.nio.charset.Charset;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** How a load's CSV files are written. */
public final class CsvOptions implements Serializable {
  public static final Set<String> NAMES =
      Set.of(
          "HEADER",
          "FILEHEADER",
          "DELIMITER",
          "QUOTECHAR",
          "ESCAPECHAR",
          "COMMENTCHAR",
          "MULTILINE",
          "ENCODING",
          "DATEFORMAT",
          "TIMESTAMPFORMAT",
          "DECIMAL_SEPARATOR",
          "SERIALIZATION_NULL_FORMAT",
          "IS_EMPTY_DATA_BAD_RECORD",
          "BINARY_DECODER",
          "SKIP_EMPTY_LINE",
          "COMPLEX_DELIMITER_LEVEL_1",
          "COMPLEX_DELIMITER_LEVEL_2",
          "COMPLEX_DELIMITER_LEVEL_3",
          "COMPLEX_DELIMITER_LEVEL_4");

  private static final long serialVersionUID = 1;

  private final boolean header;
  private final List<String> fileHeader;
  private final List<CsvDialect> syntaxes;
  private final String encoding;
  private final ValueFormat valueFormat;
  private final Set<String> ignoredFields;

  private CsvOptions(OptionValues values, ZoneId zone) {
    header = values.flag("HEADER", !values.has("FILEHEADER"));
    if (header && values.has("FILEHEADER")) {
      throw values.refuse(
          "HEADER", "FILEHEADER names the fields of files that have no header. Give only one.");
    }
    syntaxes = CsvDialect.candidates(values);
    fileHeader = values.has("FILEHEADER") ? fieldNames(values, syntaxes.get(0)) : List.of();
    encoding = values.encoding("ENCODING").name();
    valueFormat = ValueFormat.parse(values, zone);
    ignoredFields = values.ignoredFields();
  }

  /**
   * Reads the options in {@link #NAMES} and IGNORE_FIELDS, and ignores any others.
   *
   * @param zone the time zone of timestamps that have none of their own
   */
  public static CsvOptions parse(Map<String, String> upperCaseOptions, ZoneId zone) {
    return new CsvOptions(new OptionValues(upperCaseOptions), zone);
  }

  private static List<String> fieldNames(OptionValues values, CsvDialect syntax) {
    String names = values.text("FILEHEADER", "");
    if (names.isBlank()) {
      throw values.refuse("FILEHEADER", "List the file's fields in order, with commas between.");
    }
    String separator = names.contains(",") ? "," : syntax.delimiter().text();
    return List.of(names.split(Pattern.quote(separator), -1));
  }

  boolean header() {
    return header;
  }

  /** The field names that FILEHEADER lists, or an empty list if it is not set. */
  List<String> fileHeader() {
    return fileHeader;
  }

  /** One dialect for each delimiter that a header may use. Files with no header use the first. */
  List<CsvDialect> syntaxes() {
    return syntaxes;
  }

  /**
   * Chooses the dialect for records of this many fields. A file of one field shows no delimiter, so
   * if the comma is the decimal point, it must not be taken for the delimiter.
   */
  CsvDialect syntaxFor(int fieldCount, CsvDialect usual) {
    if (fieldCount > 1 || valueFormat.decimalSeparator() != ',') {
      return usual;
    }
    return syntaxes.stream()
        .filter(s -> !s.delimiter().text().equals(","))
        .findFirst()
        .orElse(usual);
  }

  Charset encoding() {
    return Charset.forName(encoding);
  }

  public Set<String> ignoredFields() {
    return ignoredFields;
  }

  ValueFormat valueFormat() {
    return valueFormat;
  }
}
