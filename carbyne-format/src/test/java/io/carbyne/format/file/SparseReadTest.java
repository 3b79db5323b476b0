package io.carbyne.format.file;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbyne.format.filter.Filter;
import io.carbyne.format.storage.ByteRange;
import io.carbyne.format.storage.ReadAhead;
import io.carbyne.format.storage.ReadMemory;
import io.carbyne.format.testing.CountedSource;
import io.carbyne.format.testing.PlainRows;
import io.carbyne.format.testing.Seeds;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** A few rows of a remote file, read through its pages' outlines. */
class SparseReadTest {
  private static final Schema SCHEMA =
      Schema.of(Field.of(1, "number", Type.BIGINT), Field.of(2, "code", Type.BINARY));
  private static final int PAGE_ROWS = 8_000;
  private static final List<List<Object>> ROWS = rows(2 * PAGE_ROWS);

  private record Chosen(BitSet rows) implements RowMask {
    static Chosen of(int... positions) {
      BitSet rows = new BitSet();
      Arrays.stream(positions).forEach(rows::set);
      return new Chosen(rows);
    }

    @Override
    public boolean hasAny(int from, int to) {
      return !rows.get(from, to).isEmpty();
    }

    @Override
    public void narrow(int from, int to, long[] bits) {
      long[] words = Arrays.copyOf(rows.get(from, to).toLongArray(), bits.length);
      Arrays.setAll(bits, word -> bits[word] & words[word]);
    }

    @Override
    public boolean isSelective() {
      return true;
    }
  }

  /** Values that do not compress. */
  private static List<List<Object>> rows(int count) {
    Random random = new Random(1);
    List<List<Object>> rows = new ArrayList<>();
    for (int row = 0; row < count; row++) {
      byte[] code = new byte[3 + random.nextInt(4)];
      random.nextBytes(code);
      rows.add(
          Arrays.asList(row % 50 == 0 ? null : (long) random.nextInt(1 << 20), Value.of(code)));
    }
    return rows;
  }

  private static WriteOptions outlined(long blockletBytes, int pageRows, boolean zstd) {
    return new WriteOptions(blockletBytes, pageRows, 32 << 20, zstd, /* outlines= */ true);
  }

  private static List<List<Object>> read(
      CountedSource source, Schema schema, Filter filter, Chosen chosen) {
    try (DataFileReader file = DataFileReader.open(new ReadAhead(source, new ReadMemory()))) {
      return PlainRows.drain(
          file.scanEagerly(schema, filter, RowRange.ALL, chosen, new ScanMetrics()));
    }
  }

  @Test
  void chosenRowsOfEveryTypeAreThoseOfALocalScan() {
    Seeds.forAll(
        12,
        data -> {
          Schema schema = data.schema(1);
          List<List<Object>> rows = data.rows(schema, 30_000);
          byte[] bytes =
              TestFiles.write(
                  schema,
                  rows,
                  outlined(data.pick(List.of(1L, 1L << 26)), 12_000, data.random().nextBoolean()));
          TestFiles.open(bytes).layout();
          for (int count : List.of(1, 5, 16, 200)) {
            Chosen chosen = Chosen.of(data.random().ints(count, 0, rows.size()).toArray());
            for (Filter filter : List.of(Filter.alwaysTrue(), data.filter(schema, rows))) {
              List<List<Object>> expected =
                  PlainRows.drain(
                      TestFiles.open(bytes)
                          .scan(schema, filter, RowRange.ALL, chosen, new ScanMetrics()));
              assertThat(read(new CountedSource(bytes), schema, filter, chosen))
                  .isEqualTo(expected);
            }
          }
        });
  }

  @Test
  void aFewRowsTakeASmallShareOfTheirPages() {
    List<List<Object>> rows = rows(160_000);
    CountedSource source =
        new CountedSource(TestFiles.write(SCHEMA, rows, outlined(1 << 26, 32_000, true)));
    Chosen chosen = Chosen.of(5, 40_001, 70_000, 100_000, 130_000);
    assertThat(read(source, SCHEMA, Filter.alwaysTrue(), chosen))
        .isEqualTo(chosen.rows.stream().mapToObj(rows::get).toList());
    assertThat(source.bytesRequested()).isLessThan(source.length() / 8);
  }

  @Test
  void damageToAnOutlineOrAHoleIsAnError() {
    byte[] bytes = TestFiles.write(SCHEMA, rows(96_000), outlined(1 << 26, 32_000, true));
    CountedSource sound = new CountedSource(bytes);
    Chosen chosen = Chosen.of(50_000);
    read(sound, SCHEMA, Filter.alwaysTrue(), chosen);
    List<ByteRange> holes =
        sound.requests.stream()
            .filter(range -> range.position() > 0 && range.end() < bytes.length)
            .toList();
    assertThat(holes).hasSizeGreaterThan(2);
    for (ByteRange hole : holes) {
      byte[] damaged = bytes.clone();
      damaged[(int) hole.position()] ^= 1;
      assertThatThrownBy(
              () -> read(new CountedSource(damaged), SCHEMA, Filter.alwaysTrue(), chosen))
          .hasMessageContaining("does not match its checksum");
    }
    int firstOutline = 200;
    bytes[firstOutline] ^= 1;
    assertThatThrownBy(() -> TestFiles.open(bytes).layout()).hasMessageContaining("the outline");
  }

  /** The fixture holds {@link #ROWS}, and is never written again. */
  @Test
  void theStoredFormOfOutlinesStaysReadable() throws IOException {
    try (InputStream fixture = SparseReadTest.class.getResourceAsStream("/outlines.carbyne")) {
      CountedSource source = new CountedSource(requireNonNull(fixture).readAllBytes());
      ScanMetrics metrics = new ScanMetrics();
      Chosen chosen = Chosen.of(1, 3, PAGE_ROWS + 4_000);
      try (DataFileReader file = DataFileReader.open(new ReadAhead(source, new ReadMemory()))) {
        assertThat(
                PlainRows.drain(
                    file.scan(SCHEMA, Filter.alwaysTrue(), RowRange.ALL, chosen, metrics)))
            .isEqualTo(chosen.rows.stream().mapToObj(ROWS::get).toList());
      }
      assertThat(metrics.bytesRead).isLessThan(source.length() / 4);
    }
  }

  /** A page of structs that are never null has no bytes, so it starts where the next page does. */
  @Test
  void anEmptyPageIsNotTakenForTheNext() {
    Schema schema =
        Schema.of(Field.of(1, "point", Type.struct(List.of(Field.of(2, "x", Type.BIGINT)))));
    List<List<Object>> rows = new ArrayList<>();
    for (long row = 0; row < 64_000; row++) {
      rows.add(Collections.singletonList(row >= 32_000 && row % 3 == 0 ? null : List.of(row)));
    }
    byte[] bytes = TestFiles.write(schema, rows, outlined(1 << 26, 32_000, true));
    Chosen chosen = Chosen.of(5, 32_002, 32_004);
    int checksum =
        FileFormat.littleEndian(bytes).getInt(bytes.length - FileFormat.TRAILER_BYTES + 4);
    try (DataFileReader file =
        DataFileReader.open(
            new ReadAhead(new CountedSource(bytes), new ReadMemory()),
            checksum,
            new KeepingCache())) {
      assertThat(
              PlainRows.drain(
                  file.scan(schema, Filter.alwaysTrue(), RowRange.ALL, chosen, new ScanMetrics())))
          .isEqualTo(chosen.rows.stream().mapToObj(rows::get).toList());
    }
  }

  private static final class KeepingCache implements ReadCache {
    private final Map<Long, Object> parts = new HashMap<>();

    @Override
    public @Nullable Object get(String file, long part) {
      return parts.get(part);
    }

    @Override
    public void put(String file, long part, Object value, long bytes) {
      parts.put(part, value);
    }
  }

  @Test
  void aFrontCodedBlockIsFetchedInOneRequest() {
    Schema schema = Schema.of(Field.of(1, "key", Type.BINARY));
    Random random = new Random(1);
    List<List<Object>> rows = new ArrayList<>();
    byte[] key = new byte[100];
    for (int row = 0; row < 32_000; row++) {
      byte[] tail = new byte[row % 16 == 0 ? key.length : key.length / 2];
      random.nextBytes(tail);
      System.arraycopy(tail, 0, key, key.length - tail.length, tail.length);
      rows.add(List.of(Value.of(key.clone())));
    }
    CountedSource source =
        new CountedSource(TestFiles.write(schema, rows, outlined(1 << 26, 32_000, true)));
    assertThat(read(source, schema, Filter.alwaysTrue(), Chosen.of(10_000)))
        .containsExactly(rows.get(10_000));
    assertThat(source.bytesRequested()).isLessThan(source.length() / 8);
    assertThat(source.requests).hasSizeLessThan(8);
  }
}
