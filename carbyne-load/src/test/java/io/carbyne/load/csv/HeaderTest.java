package io.carbyne.load.csv;

import static io.carbyne.load.csv.Load.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.carbyne.format.type.Type;
import io.carbyne.load.source.BadRecord;
import io.carbyne.load.source.BadRecordAction;
import io.carbyne.load.source.SourceFile;
import io.carbyne.load.source.TextReader;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HeaderTest {
  private static final Load NOTES = Load.into(Type.INT, Type.STRING);

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a,b\n1,x\n",
        "a;b\r\n1;x\r\n;\r\n;\r\n",
        "a\tb\r1\tx\r",
        "a|b|\n1|x|\n",
        "a|b\n1|x|\n",
        "a|b|\n1|x\n",
        "a,b,\n1,x,,\n",
        "a, b,\n1, x\n",
        " B , A\u00A0\nx,1",
        "\"a\", \"b\"\n1,x\n",
        "other,b,other,a\n?,x,?,1\n",
        "a,\"two\nlines\",b\n1,,x\n",
        "Notes; a list\n\na,b\n\n1,x\n  \n",
        "\"Notes\na,b\n1,x\n",
        "sep=;\na;b\n1;x\n"
      })
  void filesLoadAsPeopleSaveThem(String text) {
    assertThat(NOTES.rows(text)).containsExactly(row(1, "x"));
  }

  @Test
  void titleAndBlankLinesAreCountedAndCommentsAreNot() {
    Load load = NOTES.with("COMMENTCHAR", "#").on(BadRecordAction.REDIRECT);
    Load.Outcome outcome = load.run("Title\n#a,b\n\na,b,\"c\nd\"\n,,\n#\"\n\nbad,x,\n");
    assertThat(outcome.skipped()).isEqualTo(4);
    assertThat(outcome.redirected()).extracting(BadRecord::line).containsExactly(9L);
  }

  @Test
  void aFileWithNothingInItHasNoRows() {
    for (String text : List.of("", "\uFEFF", "\n \r\n", "a,b", "a,b\n")) {
      assertThat(NOTES.rows(text)).isEmpty();
    }
  }

  @Test
  void aMissingOrRepeatedColumnIsNamed() {
    NOTES.refuses("Title\na;c\n1;x\n", "in.csv, line 2", "lacks the column b");
    NOTES.refuses("a,b,B\n1,x,y\n", "line 1", "repeats the column b");
    NOTES.refuses("1,x\n", "in.csv", "HEADER", "FILEHEADER", "DELIMITER");
  }

  @Test
  void theSearchStopsAtItsLimit() {
    assertThat(NOTES.rows("title\n".repeat(99) + "a,b\n1,x\n")).hasSize(1);
    NOTES.refuses("title\n".repeat(100) + "a,b\n1,x\n", "limit", "100 lines");
  }

  @Test
  void fileHeaderNamesTheFields() {
    assertThat(NOTES.with("FILEHEADER", "B, skip, a").rows("x,?,1\n")).containsExactly(row(1, "x"));
    Load piped = NOTES.with("DELIMITER", "|");
    assertThat(piped.with("FILEHEADER", "b|a").rows("x|1\n")).containsExactly(row(1, "x"));
    assertThat(piped.with("FILEHEADER", "a,b,").rows("1|x|\n")).containsExactly(row(1, "x"));
    assertThat(piped.with("FILEHEADER", "a,b,").rows("1|x\n")).containsExactly(row(1, "x"));
    assertThat(piped.with("FILEHEADER", "a,b").rows("1|x|\n")).containsExactly(row(1, "x"));
    NOTES.with("FILEHEADER", "a,c").refuses("1,x\n", "FILEHEADER lacks the column b");
  }

  @Test
  void rowsAboveALineThatNamesTheColumnsAreNoTitle() {
    NOTES.refuses("a,bb\n1,x\n2,y\na,b\n3,z\n", "line 2:", "is line 4", "lacks the column b");
    NOTES.on(BadRecordAction.IGNORE).refuses("1;\na;b\n3;z\n", "line 1:", "reads as a row");
    Load.into(Type.STRING, Type.STRING).refuses("p,q\na,b\nr,s\n", "line 1:", "HEADER");
    Load.into(Type.STRING).refuses("x\ny\nA\nz\n", "line 1:", "is line 3");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Notes\n",
        "Notes,\n,\n",
        ",\"Notes, 2024\"\n \n",
        "Notes, May, 2024\n",
        "#p,q\nNotes\n"
      })
  void aTitleLoadsEvenWhereEveryColumnTakesText(String title) {
    Load load = Load.into(Type.STRING, Type.STRING).with("COMMENTCHAR", "#");
    assertThat(load.rows(title + "a,b\np,q\n")).containsExactly(row("p", "q"));
  }

  @Test
  void aTitleMayHaveAsManyFieldsAsTheHeaderIfItIsNoRow() {
    assertThat(NOTES.rows("Exported by,Ann\na,b\n1,x\n")).containsExactly(row(1, "x"));
  }

  @Test
  void aQuoteAfterASpaceIsPaddingInANameAndTextInAValue() {
    assertThat(NOTES.with("DELIMITER", ",").rows("\"a\", \"b\"\n1, \"x\"\n"))
        .containsExactly(row(1, " \"x\""));
  }

  @Test
  void aSpaceAfterEachDelimiterOfTheHeaderIsNoPartOfTheValues() {
    assertThat(NOTES.rows("a, b\n1, x\n2,  y\n3,\" z\"\n4, \n"))
        .containsExactly(row(1, "x"), row(2, " y"), row(3, " z"), row(4, null));
    assertThat(NOTES.with("DELIMITER", ",").rows("a, b\n1, x\n")).containsExactly(row(1, " x"));
    NOTES.refuses("a, b\n1, \"x\"\n", "line 2", "DELIMITER");
    assertThat(NOTES.with("DELIMITER", ", ").rows("a, b\n1, \"x\"\n")).containsExactly(row(1, "x"));
  }

  @Test
  void linesMayEndInADelimiterHoweverTheFileIsCut() {
    String text = "1|x|\n2||\n3|\"y\nz\"|\n4|w";
    for (int bytes = 1; bytes <= text.length(); bytes++) {
      assertThat(NOTES.headerless().with("DELIMITER", "|").splitEvery(bytes).rows(text))
          .containsExactly(row(1, "x"), row(2, null), row(3, "y\nz"), row(4, "w"));
    }
  }

  @Test
  void aRowThatEndsUnlikeTheOthersMayHaveShifted() {
    Load people = Load.into(Type.INT, Type.STRING, Type.STRING);
    people.refuses("a,b,c\n1,Smith, John,\n2,Jones,NY\n", "line 2", "4 fields, not 3");
    people.refuses("a,b,c\n1,x,y,\n2,x,y,\n3,NY,\n", "line 4", "2 fields, not 3");
    people.refuses("a,b,c\n1,x,y,\n2,x,y,\n3,x,y,z\n", "line 4", "4 fields, not 3");
    people.refuses("1,x,y\na,b,c\n2,x,y,\n", "line 1", "reads as a row");
  }

  @Test
  void theFieldsThatAreLeftOutAreNamed() {
    SourceFile file = MemorySource.of(",a,colour,b,Size,\n0,1,red,x,9,\n");
    try (TextReader reader =
        NOTES.with("IGNORE_FIELDS", "size").plan(file).get(0).open(BadRecordAction.FAIL, null)) {
      assertThat(reader.fields().leftOut()).containsOnly("field 1", "colour");
    }
  }
}
