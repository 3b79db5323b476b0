package io.carbyne.load.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import io.carbyne.format.vector.Batch;
import io.carbyne.load.source.BadRecordAction;
import io.carbyne.load.source.SourceFile;
import io.carbyne.load.source.TextReader;
import io.carbyne.load.text.Limits;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LimitsTest {
  private static final Load NOTES = Load.into(Type.INT, Type.STRING);
  private static final long GIGABYTE = 1L << 30;

  @Test
  void anUnclosedQuoteInAGigabyteFailsEarlyAndNamesItsLine() {
    String row = "3," + "text ".repeat(20) + "\n";
    RepeatingSource file = new RepeatingSource("a,b\n1,x\n2,\"y\n", row, GIGABYTE);
    NOTES.refuses(file, "large.csv, line 3:", "quote", "limit of 64 MB");
    assertThat(file.bytesRead()).isLessThan(65 << 20);
    NOTES.splitEvery(128 << 20).refuses(file, "large.csv, line 3:", "quote", "limit of 64 MB");
  }

  @Test
  void anEndlessLineIsRefused() {
    RepeatingSource file = new RepeatingSource("a,b\n1,x\n2,", "y", GIGABYTE);
    NOTES.refuses(file, "line 3:", "limit of 64 MB");
    NOTES.splitEvery(128 << 20).refuses(file, "line 3:", "limit of 64 MB");
  }

  @Test
  void aRecordOfTheLimitLoads() {
    SourceFile file = new RepeatingSource("a,b\n1,", "y", "a,b\n".length() + Limits.RECORD_BYTES);
    assertThat(batchSizes(NOTES, file)).containsExactly(1);
  }

  @Test
  void tooManyFieldsAreRefused() {
    NOTES.on(BadRecordAction.IGNORE).refuses("a,b\n" + "1,".repeat(20_000), "line 2", "20000");
    List<Field> wide =
        IntStream.range(0, 20_000).mapToObj(i -> Field.of(i, "c" + i, Type.INT)).toList();
    assertThat(Load.into(new Schema(wide)).headerless().rows("1,".repeat(19_999) + "1")).hasSize(1);
  }

  @Test
  void nestingPastTheDelimitersIsRefused() {
    Type type = Type.INT;
    for (int id = 10; id < 15; id++) {
      type = Type.array(Field.of(id, "element", type));
    }
    Load.into(type).refuses("a\n1\n", "Column a", "limit of 4");
  }

  @Test
  void batchesHaveFewerRowsWhenValuesAreLarge() {
    assertThat(batchSizes(NOTES, MemorySource.of("a,b\n" + "1,x\n".repeat(5000))))
        .containsExactly(4096, 904);
    String large = "1," + "x".repeat(1 << 20) + "\n";
    assertThat(batchSizes(NOTES, MemorySource.of("a,b\n" + large.repeat(20))))
        .containsExactly(8, 8, 4);
    Load padded = Load.into(Type.fixedChar(1 << 20));
    assertThat(batchSizes(padded, MemorySource.of("a\n" + "x\n".repeat(20))))
        .containsExactly(8, 8, 4);
  }

  private static List<Integer> batchSizes(Load load, SourceFile file) {
    List<Integer> sizes = new ArrayList<>();
    try (TextReader reader = load.plan(file).get(0).open(BadRecordAction.FAIL, bad -> {})) {
      for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
        sizes.add(batch.rowCount());
      }
    }
    return sizes;
  }

  @Test
  void aFileThatHasShrunkOrGrownIsRefused() {
    record Changed(String name, long length, boolean compressed) implements SourceFile {
      @Override
      public InputStream open(long offset) {
        return new ByteArrayInputStream("a,b\n1,x\n2,y".getBytes(UTF_8));
      }
    }
    for (Load load : List.of(NOTES, NOTES.with("ENCODING", "windows-1252"))) {
      load.refuses(new Changed("short.csv", 100, false), "short.csv", "before the 100 bytes");
      load.refuses(new Changed("long.csv", 8, false), "long.csv", "grown past the 8 bytes");
    }
  }

  @Test
  void arraysThatWouldFillTheHeapAreRefusedUnderEveryAction() {
    Load numbers = Load.into(Type.array(Field.of(9, "element", Type.BIGINT)));
    numbers.refuses(new RepeatingSource("a\n", "\001", 60 << 20), "line 2", "arrays and maps");

    Type padded = Type.array(Field.of(9, "element", Type.fixedChar(1 << 20)));
    String forty = "x\001".repeat(39) + "x";
    assertThat(batchSizes(Load.into(padded), MemorySource.of("a\n" + forty + "\n" + forty)))
        .containsExactly(1, 1);
    for (BadRecordAction action : BadRecordAction.values()) {
      Load.into(padded).on(action).refuses("a\n" + forty + forty, "line 2", "limit of 64 MB");
    }
  }
}
