package io.carbyne.load.csv;

import static io.carbyne.load.csv.Load.row;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import io.carbyne.load.source.BadRecord;
import io.carbyne.load.source.BadRecordAction;
import io.carbyne.load.source.BadRecordWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.junit.jupiter.api.Test;

class BadRecordsTest {
  private static final Load LOAD = Load.into(Type.STRING, Type.TINYINT, Type.INT);
  private static final String TEXT = "a,b,c\np,1,1\n\"q\"\"\",300,2\nr,3\ns,4,4,4\nt,5,5\n";

  @Test
  void failNamesFileLineColumnValueAndRemedy() {
    LOAD.refuses(TEXT, "in.csv, line 3", "Column b", "'300'", "-128 to 127", "BAD_RECORDS_ACTION");
    LOAD.refuses("a,b,c\np,1\n", "line 2", "2 fields, not 3");
  }

  @Test
  void aLongValueIsCutInTheMessage() {
    LOAD.refuses("a,b,c\np,1," + "z".repeat(5000), "'" + "z".repeat(100) + "...'");
  }

  @Test
  void forceKeepsRowsWithNullsInTheirBadCells() {
    Load.Outcome outcome = LOAD.on(BadRecordAction.FORCE).run(TEXT.replace("4,4,4", "4,4, "));
    assertThat(outcome.rows())
        .containsExactly(
            row("p", 1, 1), row("q\"", null, 2), row("r", 3, null), row("s", 4, 4), row("t", 5, 5));
    assertThat(outcome.bad()).isEqualTo(3);
    assertThat(outcome.redirected()).isEmpty();
  }

  @Test
  void ignoreDropsRows() {
    assertThat(LOAD.on(BadRecordAction.IGNORE).run(TEXT))
        .isEqualTo(new Load.Outcome(List.of(row("p", 1, 1), row("t", 5, 5)), List.of(), 3, 0));
  }

  @Test
  void redirectHandsOverWhatItDrops() {
    Load.Outcome outcome = LOAD.on(BadRecordAction.REDIRECT).run(TEXT);
    assertThat(outcome.rows()).containsExactly(row("p", 1, 1), row("t", 5, 5));
    assertThat(outcome.redirected()).extracting(BadRecord::line).containsExactly(3L, 4L, 5L);
    assertThat(outcome.redirected().get(0))
        .isEqualTo(
            new BadRecord(
                "in.csv",
                3,
                List.of("q\"", "300", "2"),
                "Column b (tinyint): '300' does not fit: the range is -128 to 127."));
  }

  @Test
  void notNullHoldsUnderForceToo() {
    Field required = new Field(2, "b", Type.INT, false, Map.of());
    Load load = Load.into(Schema.of(Field.of(1, "a", Type.INT), required)).headerless();
    load.refuses("1,\n", "Column b", "NOT NULL");
    for (String text : List.of("1,\n", "1,x\n", "1\n", "x,\\N\n")) {
      load.on(BadRecordAction.FORCE).refuses(text, "line 1", "Column b", "NOT NULL");
      assertThat(load.on(BadRecordAction.IGNORE).rows(text + "2,2")).containsExactly(row(2, 2));
    }
  }

  @Test
  void theWriterOpensNothingUntilItHasARecord() {
    new BadRecordWriter(
            () -> {
              throw new AssertionError("Opened");
            })
        .close();
  }

  @Test
  void noWrittenCellIsAFormula() throws IOException {
    List<String> cells =
        List.of("=1+1", " +1", "-1", "@A1", "\t=1", "x;=1", "x\n\"=1", "a=b, \"深\"", "");
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (BadRecordWriter writer = new BadRecordWriter(() -> bytes)) {
      writer.accept(new BadRecord("=in.csv", 7, cells, "Why"));
      writer.accept(new BadRecord("in.csv", 8, List.of(), "Because"));
    }
    try (CSVParser parser = CSVParser.parse(bytes.toString(UTF_8), CSVFormat.RFC4180)) {
      assertThat(parser.stream().map(CSVRecord::toList))
          .containsExactly(
              List.of("\uFEFFfile", "line", "reason", "cells"),
              List.of(
                  "'=in.csv",
                  "7",
                  "Why",
                  "'=1+1",
                  " '+1",
                  "'-1",
                  "'@A1",
                  "\t'=1",
                  "x;'=1",
                  "x\n\"'=1",
                  "a=b, \"深\"",
                  ""),
              List.of("in.csv", "8", "Because"));
    }
  }

  @Test
  void forceStoresNoRowWhoseValuesMayHaveShifted() {
    Load.into(Type.INT, Type.STRING, Type.STRING)
        .on(BadRecordAction.FORCE)
        .refuses("a,b,c\n1,Smith, John,NY\n", "line 2", "4 fields, not 3", "REDIRECT");
  }
}
