package io.carbyne.core.scan;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbyne.core.manifest.BitmapMask;
import io.carbyne.core.meta.DeletionVector;
import io.carbyne.core.meta.SchemaMapping;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.file.RowRange;
import io.carbyne.format.filter.Filter;
import io.carbyne.format.filter.Operator;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.roaringbitmap.RoaringBitmap;

class FirstReleaseSplitsTest {
  /** A split in the form of release 0.1.0, which holds every class that has been renamed. */
  private static byte[] saved() throws IOException {
    return Files.readAllBytes(Path.of("src/test/fixtures/0.1.0/split.ser"));
  }

  @Test
  void everyPartOfASavedSplitIsKept() throws IOException {
    Field name = Field.of(2, "name", Type.STRING);
    Schema stored = Schema.of(Field.of(1, "id", Type.INT), name);
    Schema current =
        Schema.of(Field.of(1, "id", Type.BIGINT), name, Field.of(3, "score", Type.DOUBLE));
    SchemaMapping mapping = new SchemaMapping(stored, current, Map.of(3, Value.of(1.5)));
    Filter filter =
        Filter.and(
            List.of(
                new Filter.Compare(1, Operator.LESS, Value.of(10)),
                Filter.or(
                    List.of(
                        new Filter.IsNull(2, false),
                        new Filter.In(2, List.of(Value.of("a"), Value.of("b")), true),
                        Filter.Constant.UNKNOWN)),
                new Filter.Rows(new BitmapMask(RoaringBitmap.bitmapOf(3, 5), true))));
    RowSplit.Part filtered =
        new RowSplit.Part(
            "data/a.carbyne",
            1000,
            -7,
            4,
            RowChoice.allBut(new DeletionVector("data/deletes.roaring", 8, 15, -9, 2)),
            RoaringBitmap.bitmapOf(3, 5, 70_000),
            new RowRange(2, 80_000),
            mapping,
            filter,
            Long.MAX_VALUE);
    RowSplit.Part limited =
        new RowSplit.Part(
            "data/b.carbyne",
            2000,
            11,
            5,
            RowChoice.allBut(null),
            null,
            new RowRange(0, 6),
            mapping,
            Filter.Constant.TRUE,
            3);

    assertThat(FirstReleaseSplits.read(saved()))
        .isEqualTo(RowSplitCodec.encode(current, List.of(filtered, limited), 100));
  }

  @Test
  void aSplitThatIsCutShortIsRefused() throws IOException {
    assertRefused(Arrays.copyOf(saved(), saved().length / 2), "cannot be read");
  }

  @Test
  void aClassWhoseSuccessorHasOtherFieldsIsRefused() throws IOException {
    String changed = new String(saved(), ISO_8859_1).replace("footerChecksum", "headerChecksum");
    assertRefused(changed.getBytes(ISO_8859_1), "its fields are not");
  }

  @Test
  void aClassThatNoSplitHoldsIsRefused() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(URI.create("file:/table"));
    }
    assertRefused(bytes.toByteArray(), "REJECTED");
  }

  private static void assertRefused(byte[] bytes, String reason) {
    assertThatThrownBy(() -> FirstReleaseSplits.read(bytes))
        .isInstanceOf(CarbyneException.class)
        .hasMessageContaining(reason);
  }
}
