package io.carbyne.load.csv;

import static io.carbyne.load.csv.Load.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.carbyne.format.type.Type;
import io.carbyne.load.source.BadRecordAction;
import io.carbyne.load.source.SourceFile;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Inputs on which CSV loaders are known to lose or bend data. */
class HazardsTest {
  private static final Load NOTES = Load.into(Type.INT, Type.STRING);

  @Test
  void aByteOrderMarkLeavesTheFirstFieldClean() {
    assertThat(NOTES.rows("\uFEFF\"a\",\"b\"\n1,x\n")).containsExactly(row(1, "x"));
    assertThat(NOTES.headerless().rows("\uFEFF1,x\n")).containsExactly(row(1, "x"));
    SourceFile zipped = new MemorySource("in.csv.gz", MemorySource.gzip("\uFEFFa,b\n1,x\n"));
    assertThat(NOTES.splitEvery(2).run(zipped).rows()).containsExactly(row(1, "x"));
  }

  @Test
  void aQuotedLineBreakMayLieOnAnyBoundary() {
    String text = "a,b\n1,\"x\n2,y\n\"\n3,\"\r\n\"\"\n\"\n4,z\n";
    for (int bytes = 1; bytes <= text.length(); bytes++) {
      assertThat(NOTES.splitEvery(bytes).rows(text))
          .containsExactly(row(1, "x\n2,y\n"), row(3, "\r\n\"\n"), row(4, "z"));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"true", "false"})
  void crAndLfMayLieOnEitherSideOfABoundary(String multiline) {
    String text = "a,b\r\n1,x\r\n2,y\r3,z\n4,w";
    for (int bytes = 1; bytes <= text.length(); bytes++) {
      Load.Outcome outcome = NOTES.with("MULTILINE", multiline).splitEvery(bytes).run(text);
      assertThat(outcome.rows())
          .containsExactly(row(1, "x"), row(2, "y"), row(3, "z"), row(4, "w"));
      assertThat(outcome.skipped()).isZero();
    }
  }

  @Test
  void aBackslashEscapesNothingUnlessAsked() {
    Load load = Load.into(Type.STRING, Type.STRING, Type.STRING).headerless();
    assertThat(load.rows("\"a\"\"b\",\"C:\\\",\"x\n\""))
        .containsExactly(row("a\"b", "C:\\", "x\n"));
  }

  @Test
  void valuesNeverChooseTheDelimiter() {
    Load load = Load.into(Type.STRING);
    assertThat(load.rows("a\nx\np;q\n")).containsExactly(row("x"), row("p;q"));
    load.refuses("a\nx\np,q\n", "line 3", "DELIMITER");
  }

  @ParameterizedTest
  @EnumSource(BadRecordAction.class)
  void aQuoteThatIsNotClosedFailsUnderEveryAction(BadRecordAction action) {
    NOTES.on(action).refuses("a,b\n1,x\n2,\"y\n3,z\n", "in.csv, line 3", "never closed");
    NOTES.on(action).refuses("a,b\n1,\"x\n2,y\n3,\"z\"\n", "in.csv, line 2", "line 4", "QUOTECHAR");
  }

  @Test
  void aCompressedFileThatIsCutShortFails() {
    byte[] whole = MemorySource.gzip("a,b\n" + "1,some text\n".repeat(5000));
    for (int length = 0; length < whole.length; length += 7) {
      SourceFile cut = new MemorySource("cut.csv.gz", Arrays.copyOf(whole, length));
      NOTES.on(BadRecordAction.IGNORE).refuses(cut, "cut.csv.gz");
    }
  }

  @Test
  void eachFileIsMatchedByItsOwnHeader() {
    assertThat(NOTES.run(MemorySource.of("a,b\n1,x\n"), MemorySource.of("b;a\ny;2\n")).rows())
        .containsExactly(row(1, "x"), row(2, "y"));
  }

  @ParameterizedTest
  @EnumSource(BadRecordAction.class)
  void strayQuotesThatJoinRowsFailUnderEveryAction(BadRecordAction action) {
    Load.into(Type.INT, Type.STRING, Type.INT)
        .on(action)
        .refuses("a,b,c\n1,\"x,1\n2,y,2\n3,z,3\n4,w,4\"\n5,v,5\n", "lines 2 to 5", "MULTILINE");
    Load.into(Type.INT, Type.INT).on(action).refuses("a,b\n1,\"1\n2,2\n3,3\"\n", "lines 2 to 4");
  }

  @Test
  void aBadRecordMayStillHaveLineBreaksInItsText() {
    assertThat(NOTES.on(BadRecordAction.IGNORE).rows("a,b\nbad,\"x\ny\"\n2,z\n"))
        .containsExactly(row(2, "z"));
  }

  @Test
  void aRepeatedHeaderIsNoRow() {
    Load texts = Load.into(Type.STRING, Type.STRING);
    texts.refuses("a,b\nx,y\nA,B\n", "repeats the header");
    assertThat(texts.on(BadRecordAction.IGNORE).rows("a,b\nx,b\n\uFEFFa,b\n"))
        .containsExactly(row("x", "b"));
    assertThat(Load.into(Type.STRING).rows("a\na\n")).containsExactly(row("a"));
  }
}
