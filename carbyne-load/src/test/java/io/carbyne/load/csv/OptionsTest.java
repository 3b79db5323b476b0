package io.carbyne.load.csv;

import static io.carbyne.load.csv.Load.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import io.carbyne.load.source.BadRecordAction;
import java.time.ZoneOffset;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OptionsTest {
  private static final Load PAIRS = Load.into(Type.STRING, Type.STRING).headerless();

  @ParameterizedTest
  @CsvSource({
    "HEADER, maybe",
    "FILEHEADER, ' '",
    "DELIMITER, ''",
    "DELIMITER, \"",
    "DELIMITER, \\012",
    "QUOTECHAR, ab",
    "QUOTECHAR, «",
    "ESCAPECHAR, \\\\",
    "COMMENTCHAR, \"",
    "MULTILINE, 1",
    "ENCODING, klingon",
    "BINARY_DECODER, rot13",
    "SKIP_EMPTY_LINE, never",
    "ENCODING, ''",
    "DATEFORMAT, yyyy-mm-dd",
    "DATEFORMAT, YYYY-MM-dd",
    "DATEFORMAT, dd/MM",
    "DATEFORMAT, yyyy-MM-dd {",
    "TIMESTAMPFORMAT, yyyy-MM-dd hh:mm",
    "DECIMAL_SEPARATOR, ;",
    "COMPLEX_DELIMITER_LEVEL_1, \\002",
    "COMPLEX_DELIMITER_LEVEL_4, ''"
  })
  void aBadValueIsRefusedByName(String option, String value) {
    assertThatThrownBy(() -> CsvOptions.parse(Map.of(option, value), ZoneOffset.UTC))
        .isInstanceOfSatisfying(
            CarbyneException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.INVALID_ARGUMENT))
        .hasMessageContaining(option);
  }

  @Test
  void otherOptionsAreLeftAloneAndContradictionsAreRefused() {
    assertThat(PAIRS.with("LABEL", "x").rows("p,q")).hasSize(1);
    PAIRS.with("HEADER", "TRUE").with("FILEHEADER", "a,b").refuses("p,q", "FILEHEADER");
  }

  @Test
  void delimitersMayBeSpeltOrLong() {
    Map.of("\\t", "\t", "\\001", "\1", "\\u0001", "\1", "\\", "\\", "||", "||", "，", "，")
        .forEach(
            (typed, delimiter) ->
                assertThat(PAIRS.with("DELIMITER", typed).rows("p|！" + delimiter + "\"q\""))
                    .containsExactly(row("p|！", "q")));
  }

  @Test
  void quotesCountOnlyAtTheStartOfAField() {
    assertThat(PAIRS.rows("5\" disk,\"x\" \n")).containsExactly(row("5\" disk", "x"));
    assertThat(PAIRS.with("QUOTECHAR", "'").rows("'p,''',\"")).containsExactly(row("p,'", "\""));
    assertThat(PAIRS.with("QUOTECHAR", "").rows("\"p,q\"")).containsExactly(row("\"p", "q\""));
    PAIRS.refuses("p,\"q\"r\n", "line 1", "Column b", "after its closing quote", "ESCAPECHAR");
  }

  @Test
  void anEscapeMakesMarksPlainAndIsOtherwiseKept() {
    Load load = PAIRS.with("ESCAPECHAR", "\\");
    assertThat(load.rows("p\\,\\\r\nq,\"a \\\"b\\\" \\\\\"\nC:\\temp,\\N\n\\\\N,\\\"\n"))
        .containsExactly(row("p,\r\nq", "a \"b\" \\"), row("C:\\temp", null), row("\\N", "\""));
    load.refuses("p,q\nr,s\\", "line 2", "ESCAPECHAR");
    assertThat(PAIRS.with("ESCAPECHAR", "\"").rows("\"p\"\"\",q")).containsExactly(row("p\"", "q"));
  }

  @Test
  void commentsExistOnlyWhenAsked() {
    String text = "#1,x\np,#q\n\"r\n#s\",t\n";
    assertThat(PAIRS.rows(text)).hasSize(3);
    assertThat(PAIRS.with("COMMENTCHAR", "#").rows(text))
        .containsExactly(row("p", "#q"), row("r\n#s", "t"));
  }

  @Test
  void aBrokenPromiseOfSingleLinesIsABadRecord() {
    Load load = PAIRS.with("MULTILINE", "false");
    load.refuses("p,q\nr,\"s\nt\"\n", "line 2", "MULTILINE");
    load.refuses("\"p,q\n", "line 1", "MULTILINE");
    assertThat(load.on(BadRecordAction.IGNORE).rows("p,\"q\nr,s\n")).containsExactly(row("r", "s"));
  }

  @Test
  void quotesKeepTextFromBeingNull() {
    Load load = Load.into(Type.STRING, Type.INT).headerless();
    assertThat(load.rows("\\N,\n\"\",\"\"\n\"\\N\", \n,\"\\N\"\n"))
        .containsExactly(row(null, null), row("", null), row("\\N", null), row(null, null));
    assertThat(load.with("SERIALIZATION_NULL_FORMAT", "NULL").rows("NULL,NULL\n\\N,1\n"))
        .containsExactly(row(null, null), row("\\N", 1));
  }

  @Test
  void aBadLineThatLooksLikeACommentNamesTheOption() {
    PAIRS.refuses("# Exported on Monday\np,q\n", "line 1", "COMMENTCHAR");
  }

  @Test
  void emptyLinesAreRecordsIfAsked() {
    assertThat(Load.into(Type.INT).with("SKIP_EMPTY_LINE", "false").rows("a\n1\n\n2\n"))
        .containsExactly(row(1), row((Object) null), row(2));
    Load load = PAIRS.with("SKIP_EMPTY_LINE", "false");
    assertThat(load.rows(",\np,q\n")).containsExactly(row(null, null), row("p", "q"));
    load.refuses("p,q\n\n", "line 2", "1 field, not 2");
  }

  @Test
  void anEmptyValueIsBadIfAskedUnlessItIsText() {
    Load load =
        Load.into(Type.STRING, Type.INT).headerless().with("IS_EMPTY_DATA_BAD_RECORD", "true");
    assertThat(load.rows(",1\nx,\\N\n")).containsExactly(row(null, 1), row("x", null));
    load.refuses("x,\n", "Column b", "IS_EMPTY_DATA_BAD_RECORD");
  }

  @Test
  void binaryIsDecodedIfAsked() {
    Load load = Load.into(Type.BINARY);
    assertThat(load.with("BINARY_DECODER", "base64").value("aGk=")).isEqualTo(Value.of("hi"));
    assertThat(load.with("BINARY_DECODER", "HEX").value("6869")).isEqualTo(Value.of("hi"));
    load.with("BINARY_DECODER", "hex").refusesValue("686", "is not hex");
  }

  @Test
  void aBadNumberNamesOnlyAnOptionThatWouldHelp() {
    Load load = Load.into(Type.DOUBLE);
    load.refusesValue("N/A", "SERIALIZATION_NULL_FORMAT to 'N/A'");
    load.refusesValue("1.210,50", "DECIMAL_SEPARATOR", "thousands");
    load.refusesValue("1,210.50", "is not a number. If it has thousands separators");
  }
}
