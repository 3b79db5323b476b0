package io.carbyne.format.file;

import static io.carbyne.format.file.TestFiles.column;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.filter.Filter;
import io.carbyne.format.proto.BlockletProto;
import io.carbyne.format.proto.ChunkProto;
import io.carbyne.format.proto.ColumnIndexProto;
import io.carbyne.format.proto.FooterProto;
import io.carbyne.format.proto.StatisticsProto;
import io.carbyne.format.testing.FuzzContract;
import io.carbyne.format.testing.PlainRows;
import io.carbyne.format.testing.ProtoDamage;
import io.carbyne.format.testing.RandomData;
import io.carbyne.format.testing.UnsealedFile;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Kind;
import io.carbyne.format.type.Layout;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.BatchReader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class DataFileFuzzTest extends FuzzContract {
  /** A file may well hold more than this, and then rightly takes more memory. */
  private static final long MAX_CONTENT = 100_000;

  private static final Type LONGS = Type.array(Field.of(2, "element", Type.BIGINT));

  @Override
  protected List<byte[]> seeds() {
    List<byte[]> files = new ArrayList<>();
    for (int seed = 0; seed < 12; seed++) {
      RandomData data = new RandomData(seed);
      Schema schema = data.schema(seed % 3);
      files.add(
          TestFiles.write(
              schema, data.rows(schema, 70), new WriteOptions(1 << 20, 40, 1 << 20, true)));
    }
    files.add(column(LONGS, 70, row -> Collections.nCopies(row % 3, List.of((long) row))));
    files.add(
        column(
            Type.map(Field.of(2, "key", Type.STRING), Field.of(3, "value", Type.BIGINT)),
            70,
            row -> List.of(List.of(Value.of("k" + row % 3), (long) row))));
    files.add(compressed());
    return files.stream().map(file -> UnsealedFile.of(file).toInput()).toList();
  }

  private static byte[] compressed() {
    return column(Type.STRING, 40, row -> Value.of(row + " and so on".repeat(9)));
  }

  @Override
  protected List<byte[]> variantsOf(byte[] seed) {
    return ProtoDamage.variantsOf(seed);
  }

  @Override
  protected int tries() {
    return 1500;
  }

  @Override
  protected void parse(byte[] input) {
    UnsealedFile parts = UnsealedFile.fromInput(input);
    if (parts.indexes().stream().mapToDouble(DataFileFuzzTest::content).sum() <= MAX_CONTENT) {
      read(parts);
    }
  }

  /** What an index's chunks and its pages agree that they hold. */
  private static double content(ByteString index) {
    try {
      return ColumnIndexProto.parseFrom(index).getChunksList().stream()
          .mapToDouble(
              chunk ->
                  Math.min(
                      content(chunk.getStatistics()),
                      chunk.getPagesList().stream()
                          .mapToDouble(page -> content(page.getStatistics()))
                          .sum()))
          .sum();
    } catch (InvalidProtocolBufferException e) {
      return 0;
    }
  }

  private static double content(StatisticsProto statistics) {
    return Math.abs((double) statistics.getValueCount())
        + Math.abs((double) statistics.getPlainBytes());
  }

  private static void read(UnsealedFile parts) {
    try (DataFileReader file = TestFiles.open(parts.seal())) {
      Schema schema = file.schema();
      List<List<Object>> rows = firstRows(file.scan(schema));
      if (!schema.fields().isEmpty() && !schema.byId().containsKey(DataFileReader.POSITION_ID)) {
        for (Filter filter : filters(schema, rows)) {
          firstRows(file.scan(schema, filter, RowRange.ALL, new ScanMetrics()));
        }
      }
      file.layout();
    }
  }

  private static List<List<Object>> firstRows(BatchReader batches) {
    List<List<Object>> rows = new ArrayList<>();
    for (Batch batch = batches.next();
        batch != null && rows.size() < 1000;
        batch = batches.next()) {
      rows.addAll(PlainRows.of(batch));
    }
    return rows;
  }

  private static List<Filter> filters(Schema schema, List<List<Object>> rows) {
    RandomData data = new RandomData(0);
    List<Filter> filters =
        new ArrayList<>(List.of(data.filter(schema, rows), data.filter(schema, rows)));
    for (Field column : schema.fields()) {
      List<Field> inner = column.type().children();
      if (column.type().kind() == Kind.ARRAY && inner.get(0).type().layout() == Layout.INTEGRAL) {
        filters.add(
            new Filter.Contains(
                column.id(), new Filter.In(inner.get(0).id(), List.of(Value.of(5)), false), false));
      } else if (column.type().kind() == Kind.MAP && inner.get(0).type().layout() == Layout.BYTES) {
        filters.add(
            new Filter.AtKey(
                column.id(),
                inner.get(0).id(),
                Value.of("k1"),
                new Filter.IsNull(inner.get(1).id(), true)));
      }
    }
    return filters;
  }

  @Override
  protected boolean isClear(Exception refusal) {
    return refusal instanceof CarbyneException named
        && Set.of(ErrorCode.CORRUPT, ErrorCode.FORMAT_TOO_NEW).contains(named.code())
        && named.getMessage().contains(TestFiles.NAME);
  }

  @Test
  void aListLongerThanItsEntriesTakesNoMemory() throws Exception {
    // The list's page is a constant, which becomes 2^24 for each row.
    UnsealedFile file = UnsealedFile.of(column(LONGS, 70, row -> List.of()));
    assertRefused(withPage(file, "0180808010"), "has 0 values where 1174405120 are due");
  }

  @Test
  void aCodeOutsideTheDictionaryNeverReachesTheEngine() throws Exception {
    UnsealedFile file = UnsealedFile.of(column(Type.STRING, 70, row -> Value.of("same")));
    ByteString pages =
        file.pages().substring(0, file.pages().size() - 1).concat(ByteString.fromHex("02"));
    assertRefused(
        new UnsealedFile(file.schema(), pages, file.footer(), file.indexes()),
        "outside its dictionary");
  }

  @Test
  void aCompressedPageIsHeldToItsFramesLength() throws Exception {
    assertRefused(
        withChunk(
            UnsealedFile.of(compressed()),
            chunk ->
                chunk.setPages(
                    0, chunk.getPages(0).toBuilder().setUncompressedLength(Integer.MAX_VALUE))),
        "has the wrong length");
  }

  @Test
  void aPageOfTooManyRowsIsRefused() throws Exception {
    UnsealedFile file = UnsealedFile.of(compressed());
    FooterProto footer =
        FooterProto.parseFrom(file.footer()).toBuilder()
            .setBlocklets(0, BlockletProto.newBuilder().addPageRows(1 << 30))
            .build();
    assertRefused(
        new UnsealedFile(file.schema(), file.pages(), footer.toByteString(), file.indexes()),
        "a page of 1073741824 rows");
  }

  private static UnsealedFile withPage(UnsealedFile file, String hex) throws Exception {
    ByteString page = ByteString.fromHex(hex);
    return withChunk(
        new UnsealedFile(file.schema(), page, file.footer(), file.indexes()),
        chunk -> chunk.setPages(0, chunk.getPages(0).toBuilder().setLength(page.size())));
  }

  private static UnsealedFile withChunk(UnsealedFile file, UnaryOperator<ChunkProto.Builder> change)
      throws Exception {
    List<ByteString> indexes = new ArrayList<>(file.indexes());
    ColumnIndexProto first = ColumnIndexProto.parseFrom(indexes.get(0));
    indexes.set(
        0,
        first.toBuilder()
            .setChunks(0, change.apply(first.getChunks(0).toBuilder()))
            .build()
            .toByteString());
    return new UnsealedFile(file.schema(), file.pages(), file.footer(), indexes);
  }

  private static void assertRefused(UnsealedFile file, String words) {
    assertThatThrownBy(() -> read(file))
        .isInstanceOf(CarbyneException.class)
        .hasMessageContainingAll(TestFiles.NAME, words);
  }
}
