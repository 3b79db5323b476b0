package io.carbyne.core.manifest;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbyne.core.meta.DeletionVector;
import io.carbyne.core.meta.Segment;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.testing.TableFuzzContract;
import io.carbyne.format.storage.Checksums;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.roaringbitmap.RoaringBitmap;

/** An input is the count of rows that the log has, in two bytes, and then a bitmap. */
class DeletionVectorFuzzTest extends TableFuzzContract {
  private static final String PATH = "data/deletes";

  private final Snapshot snapshot = open().snapshot();

  @Override
  protected List<byte[]> seeds() {
    return Stream.of(
            RoaringBitmap.bitmapOf(1, 5, 70, 70_000),
            RoaringBitmap.bitmapOfRange(10, 60),
            RoaringBitmap.bitmapOf(IntStream.range(0, 5000).map(i -> 2 * i).toArray()))
        .map(DeletionVectorFuzzTest::input)
        .toList();
  }

  private static byte[] input(RoaringBitmap rows) {
    ByteBuffer input = ByteBuffer.allocate(Character.BYTES + rows.serializedSizeInBytes());
    rows.serialize(input.putChar((char) rows.getCardinality()));
    return input.array();
  }

  @Override
  protected void parse(byte[] input) throws IOException {
    if (input.length < Character.BYTES) {
      return;
    }
    Files.write(folder.resolve(PATH), input);
    int length = input.length - Character.BYTES;
    DeletionVector vector =
        new DeletionVector(
            PATH,
            Character.BYTES,
            length,
            Checksums.of(input, Character.BYTES, length),
            ByteBuffer.wrap(input).getChar());
    Segment sound = snapshot.liveSegments().get(0);
    query(snapshot, sound.without(List.of(), Map.of(0, vector)));
  }

  @Override
  protected boolean isClear(Exception refusal) {
    return super.isClear(refusal) && refusal.getMessage().contains(PATH);
  }

  @Test
  void aLengthPastTheFileIsNotAllocated() {
    String path = snapshot.liveSegments().get(0).deletesOf(0).path();
    assertThatThrownBy(
            () ->
                DeletionVectors.read(
                    open().storage(), new DeletionVector(path, 0, Integer.MAX_VALUE, 0, 1)))
        .hasMessageContainingAll(path, "cut short");
  }

  @Test
  void aBitmapIsHeldToTheLogsCount() {
    byte[] input = input(RoaringBitmap.bitmapOf(1, 5));
    input[1]++;
    assertThatThrownBy(() -> parse(input)).hasMessageContainingAll(PATH, "the 3 positions");
  }
}
