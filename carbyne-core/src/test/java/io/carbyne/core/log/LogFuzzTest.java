package io.carbyne.core.log;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.carbyne.core.maintain.Verifier;
import io.carbyne.core.meta.Segment;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.proto.EntryProto;
import io.carbyne.core.proto.SegmentProto;
import io.carbyne.core.testing.TableFuzzContract;
import io.carbyne.core.txn.Table;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.storage.Checksums;
import io.carbyne.format.testing.ProtoDamage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** An input is all the entries, or else one part: the checkpoint at which the log starts. */
class LogFuzzTest extends TableFuzzContract {
  private final Snapshot latest;
  private final List<ByteString> entries;

  LogFuzzTest() {
    super("bitmap");
    Table table = open();
    latest = table.snapshot();
    entries =
        LongStream.rangeClosed(0, latest.version())
            .mapToObj(version -> table.log().entries.require(version).toByteString())
            .toList();
  }

  @Override
  protected List<byte[]> seeds() {
    return List.of(
        ProtoDamage.join(entries),
        ProtoDamage.join(List.of(Replay.checkpoint(latest).toByteString())));
  }

  @Override
  protected List<byte[]> variantsOf(byte[] seed) {
    return ProtoDamage.variantsOf(seed);
  }

  @Override
  protected void parse(byte[] input) throws IOException {
    List<ByteString> parts = ProtoDamage.split(input);
    LogReader log = open().log();
    Path start = Path.of(log.checkpoints.starts().describe(latest.version()));
    Files.deleteIfExists(start);
    open().storage().delete(Hint.PATH);
    if (parts.size() == 1) {
      write(start, parts.get(0));
      parts = entries;
    }
    for (int version = 0; version < entries.size(); version++) {
      Path file = Path.of(log.entries.flat().describe(version));
      Files.deleteIfExists(file);
      if (version < parts.size()) {
        write(file, parts.get(version));
      }
    }
    Table table = open();
    Snapshot snapshot = table.snapshot();
    snapshot.segments().values().stream()
        .sorted(Segment.BY_ID)
        .forEach(segment -> segment.statistics().all());
    query(table, snapshot);
    table.log().history().commits(10);
    Verifier.verify(table);
  }

  private static void write(Path file, ByteString entry) throws IOException {
    byte[] body = entry.toByteArray();
    ByteBuffer bytes = ByteBuffer.allocate(12 + body.length).order(ByteOrder.LITTLE_ENDIAN);
    bytes.put(new byte[] {'C', 'R', 'B', 'L'}).putInt(1).putInt(Checksums.of(body)).put(body);
    Files.createDirectories(file.getParent());
    Files.write(file, bytes.array());
  }

  @Test
  void damagedStatisticsNameTheirFileAndColumn() {
    assertRefused(
        segment -> segment.setStatistics(ByteString.fromHex("0101FF" + "0200" + "0300")),
        "has damaged statistics of column id");
  }

  @Test
  void aSegmentsCountsAreHeldToEachOther() {
    assertRefused(segment -> segment.setFileCount(Integer.MAX_VALUE), "more files than rows");
    assertRefused(segment -> segment.setIndexPath("../other"), "not a path inside the table");
  }

  @Test
  void aSegmentThatWasMergedIntoItselfIsNotFollowedForEver() {
    Snapshot snapshot =
        new Replay(null)
            .apply(withFirstSegment(segment -> segment.setStatus("COMPACTED").setMergedTo("0")), "")
            .snapshot();
    assertThatThrownBy(() -> snapshot.liveSegments(List.of("0")))
        .hasMessageContaining("no live segment 0");
  }

  private EntryProto withFirstSegment(UnaryOperator<SegmentProto.Builder> change) {
    EntryProto saved = Replay.checkpoint(latest);
    return saved.toBuilder().setSegments(0, change.apply(saved.getSegments(0).toBuilder())).build();
  }

  private void assertRefused(UnaryOperator<SegmentProto.Builder> change, String words) {
    assertThatThrownBy(
            () -> parse(ProtoDamage.join(List.of(withFirstSegment(change).toByteString()))))
        .isInstanceOf(CarbyneException.class)
        .hasMessageContainingAll(latest.version() + ".start", words);
  }
}
