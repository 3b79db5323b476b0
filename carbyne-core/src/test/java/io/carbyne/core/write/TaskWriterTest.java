package io.carbyne.core.write;

import static io.carbyne.core.testing.TestTables.*;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbyne.core.catalog.Tables;
import io.carbyne.core.meta.DataFile;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.meta.Transform;
import io.carbyne.core.testing.FaultyStorage;
import io.carbyne.core.txn.Table;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Kind;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TaskWriterTest {
  @TempDir Path folder;

  @Test
  void filesComeOutNearTheirTargetSize() {
    Schema schema = Schema.of(ID, Field.of(2, "town", Type.STRING));
    Table table = create(folder, TableDefinition.of(schema).withProperty("TABLE_BLOCKSIZE", "1"));
    Random random = new Random(1);
    append(
        table,
        Stream.generate(
                () -> List.<Object>of((long) random.nextInt(), Value.of("t" + random.nextInt(9))))
            .limit(1_000_000)
            .toList());
    List<DataFile> files = table.liveFiles(table.snapshot().liveSegments().get(0));
    assertThat(files.subList(0, files.size() - 1))
        .hasSizeGreaterThan(2)
        .allSatisfy(file -> assertThat(file.length()).isBetween(900_000L, 1_250_000L));
  }

  @Test
  void aNullInANotNullColumnFailsTheWriteAndLeavesNoFile() {
    Table table = create(folder, TableDefinition.of(Schema.of(ID.withNullable(false))));
    List<List<Object>> rows = new ArrayList<>(ids(0, 5000));
    rows.add(Arrays.asList((Object) null));
    assertThatThrownBy(() -> append(table, rows)).hasMessageContaining("id is NOT NULL");
    assertThat(files(table)).hasSize(2);
  }

  @Test
  void tooManyPartitionsAreRefusedBeforeAnyFileIsWritten() {
    Table table = create(folder, TableDefinition.of(IDS).partitionedBy("id", Transform.IDENTITY));
    // Rows that came in order would be written as they came.
    List<List<Object>> rows = new ArrayList<>(ids(0, 101_000));
    Collections.reverse(rows);
    assertThatThrownBy(() -> append(table, rows))
        .hasMessageContaining("limit of 100000 partitions");
  }

  @Test
  void timesBefore1970FallInTheRightUnits() {
    assertThat(
            Stream.of(Transform.HOURS, Transform.DAYS, Transform.MONTHS, Transform.YEARS)
                .map(unit -> unit.format(unit.unitOf(-1, Kind.TIMESTAMP))))
        .containsExactly("1969-12-31-23", "1969-12-31", "1969-12", "1969");
  }

  @Test
  void aTaskHasOneFileOpenHoweverItsPartitionsAreMixed() {
    Table table = create(folder, TableDefinition.of(IDS).partitionedBy("id", Transform.IDENTITY));
    AtomicInteger open = new AtomicInteger();
    List<Integer> openAtEachCreation = new ArrayList<>();
    FaultyStorage.Hook counting =
        (method, path, real) -> {
          if (!method.equals("create")) {
            return real.get();
          }
          openAtEachCreation.add(open.incrementAndGet());
          return new BufferedOutputStream((OutputStream) real.get()) {
            private boolean closed;

            @Override
            public void close() throws IOException {
              open.addAndGet(closed ? 0 : -1);
              closed = true;
              super.close();
            }
          };
        };
    List<List<Object>> rows =
        Stream.generate(() -> ids(0, 200)).limit(20).flatMap(List::stream).toList();

    append(new Tables().at(new FaultyStorage(table.storage(), counting)), rows);

    assertThat(openAtEachCreation).hasSizeGreaterThanOrEqualTo(200).containsOnly(1);
    assertThat(bag(rows(table))).isEqualTo(bag(rows));
  }
}
