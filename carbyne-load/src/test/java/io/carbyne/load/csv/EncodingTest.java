package io.carbyne.load.csv;

import static io.carbyne.load.csv.Load.row;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.carbyne.format.testing.Seeds;
import io.carbyne.format.type.Type;
import io.carbyne.load.source.BadRecordAction;
import io.carbyne.load.source.SourceFile;
import io.carbyne.load.text.Swar;
import io.carbyne.load.text.Utf8;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EncodingTest {
  private static final Load NOTES = Load.into(Type.INT, Type.STRING);

  @ParameterizedTest
  @ValueSource(strings = {"GB18030", "UTF-16", "UTF-16LE", "x-UTF-16LE-BOM", "UTF-32"})
  void anotherEncodingLoadsOnlyWhenNamed(String encoding) {
    // Odd lengths move the surrogate pairs across every edge of the reader's buffer.
    String value = "深圳Köln" + "😀".repeat(51);
    String text = "a,b\n" + ("1," + value + "\n").repeat(3000);
    SourceFile file = MemorySource.of(text.getBytes(Charset.forName(encoding)));
    NOTES.on(BadRecordAction.IGNORE).refuses(file, "in.csv", "ENCODING");
    assertThat(NOTES.with("ENCODING", encoding).splitEvery(1000).run(file).rows())
        .isEqualTo(Collections.nCopies(3000, row(1, value)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "US-ASCII", "GB18030", "windows-1252"})
  void badBytesAreNamedByTheirLine(String encoding) {
    String text = "a,b\r\n" + "1,x\r\n".repeat(9000) + "2,\"y\n\u0081 \"\n";
    SourceFile file = MemorySource.of(text.getBytes(ISO_8859_1));
    NOTES.with("ENCODING", encoding).splitEvery(999).refuses(file, "line 9003:", "ENCODING");
  }

  @Test
  void utf8IsValidExactlyWhenTheJdkSaysSo() {
    List<Integer> edges =
        List.of(
            0x41, 0x41, 0x41, 0x7F, 0x80, 0x8F, 0x90, 0x9F, 0xA0, 0xBF, 0xC0, 0xC1, 0xC2, 0xDF,
            0xE0, 0xE1, 0xED, 0xEF, 0xF0, 0xF1, 0xF4, 0xF5, 0xFF);
    Seeds.forAll(
        50_000,
        data -> {
          byte[] bytes = new byte[16 + Swar.SLACK];
          int start = data.random().nextInt(12);
          for (int i = start; i < bytes.length; i++) {
            bytes[i] = data.pick(edges).byteValue();
          }
          int length = start + data.random().nextInt(5);
          ByteBuffer decoded = ByteBuffer.wrap(bytes, 0, length);
          UTF_8.newDecoder().decode(decoded, CharBuffer.allocate(length), true);
          assertThat(Utf8.firstInvalid(bytes, 0, length)).isEqualTo(decoded.position());
        });
  }
}
