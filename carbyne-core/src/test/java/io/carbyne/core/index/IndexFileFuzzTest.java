package io.carbyne.core.index;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbyne.core.meta.DataMap;
import io.carbyne.core.meta.DerivedData;
import io.carbyne.core.meta.DerivedFile;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.scan.TableScan;
import io.carbyne.core.testing.TableFuzzContract;
import io.carbyne.core.txn.Table;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.file.ReadCache;
import io.carbyne.format.filter.Filter;
import io.carbyne.format.filter.Operator;
import io.carbyne.format.testing.PlainRows;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Value;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * An input is a kind's number, and then what its provider wrote. Of a text index that is only the
 * table of contents, since the files before it are Lucene's to parse.
 */
class IndexFileFuzzTest extends TableFuzzContract {
  private static final String[] KINDS = {"lookup", "bitmap", "bloomfilter", "lucene"};
  private static final int TEXT = 3;
  private static final String PATH = "data/derived";

  private final Snapshot snapshot;
  private final byte[] luceneFiles;
  private final Filter words;

  IndexFileFuzzTest() {
    super(KINDS);
    snapshot = open().snapshot();
    words = open().reader().indexes().parseText(snapshot, "town:7 OR town:1*");
    byte[] text = written(TEXT);
    int trailer = text.length - 2 * Integer.BYTES;
    luceneFiles = Arrays.copyOf(text, trailer - ByteBuffer.wrap(text).getInt(trailer));
  }

  private DataMap index(int kind) {
    return snapshot.derived().find(KINDS[kind]).orElseThrow();
  }

  private DerivedFile file(int kind) {
    return snapshot.derived().filesOf(index(kind)).get(0);
  }

  private byte[] written(int kind) {
    BlockFile blocks = new BlockFile(open().storage(), file(kind), ReadCache.NONE);
    try {
      return blocks.read(0, (int) blocks.length()).array();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  protected List<byte[]> seeds() {
    return IntStream.range(0, KINDS.length)
        .mapToObj(
            kind -> {
              byte[] bytes = written(kind);
              int from = kind == TEXT ? luceneFiles.length : 0;
              return ByteBuffer.allocate(1 + bytes.length - from)
                  .put((byte) kind)
                  .put(bytes, from, bytes.length - from)
                  .array();
            })
        .toList();
  }

  @Override
  protected int tries() {
    return 600;
  }

  @Override
  protected void parse(byte[] input) throws IOException {
    if (input.length == 0) {
      return;
    }
    int kind = Math.floorMod(input[0], KINDS.length);
    BlockOutput out = new BlockOutput(Files.newOutputStream(folder.resolve(PATH)), PATH);
    out.write(kind == TEXT ? luceneFiles : new byte[0]);
    out.write(input, 1, input.length - 1);
    DerivedFile sound = file(kind);
    DerivedFile damaged =
        new DerivedFile(
            PATH,
            sound.dataMapId(),
            sound.schema(),
            out.finish(),
            0,
            sound.entries(),
            sound.sources());
    Table table = open();
    TableScan all =
        table
            .reader()
            .scan(
                snapshot.withDerived(
                    DerivedData.NONE.with(index(kind)).withFiles(List.of(damaged))));
    Filter some = Filter.in(TOWN.id(), List.of(Value.of("town 1"), Value.of("town 7")), false);
    Filter range = new Filter.Compare(TOWN.id(), Operator.LESS, Value.of("town 12"));
    for (Filter filter : kind == TEXT ? List.of(words) : List.of(some, some.negate(), range)) {
      TableScan scan = all.where(filter);
      PlainRows.drain(scan.read(Schema.of(TOWN)));
      // A query goes on without the index, and only says so.
      String reason = scan.indexUses().get(0).reason();
      if (reason.contains("cannot be read")) {
        throw new CarbyneException(ErrorCode.CORRUPT, reason);
      }
    }
  }

  @Override
  protected boolean isClear(Exception refusal) {
    return super.isClear(refusal) && refusal.getMessage().contains("REBUILD DATAMAP");
  }

  @Test
  void hugeCountsAreNotAllocated() {
    // A directory of 2^31 - 1 leaves, and a stripe's directory of as many bytes.
    for (String hex :
        List.of("00" + "0000FFFFFFFF07" + "00000007", "01" + "01FFFFFFFF07" + "00000006")) {
      assertThatThrownBy(() -> parse(HexFormat.of().parseHex(hex + "00000001")))
          .hasMessageContainingAll(PATH, "cannot be read");
    }
  }
}
