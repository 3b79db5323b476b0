package io.carbyne.core.txn;

import static io.carbyne.core.testing.TestTables.*;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.carbyne.core.maintain.Cleaner;
import io.carbyne.core.maintain.Compactor;
import io.carbyne.core.maintain.KeptFiles;
import io.carbyne.core.maintain.Verifier;
import io.carbyne.core.meta.CleanOptions;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.testing.LocalTasks;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real processes on one folder, some of which die with no warning. */
class KilledWritersTest {
  private static final int ROWS = 10;
  private static final long IDS_EACH = 1_000_000;

  @TempDir Path folder;

  /**
   * Loads ids ten at a time. A busy one also deletes the first five of each load, and does upkeep.
   * It prints what it has done once that is acknowledged.
   */
  static final class Writer {
    public static void main(String[] arguments) {
      Table table = open(Path.of(arguments[0]));
      long first = Long.parseLong(arguments[1]);
      boolean busy = Boolean.parseBoolean(arguments[3]);
      for (int round = 0; round < Integer.parseInt(arguments[2]); round++) {
        long from = first + (long) round * ROWS;
        Transaction.run(
            table,
            table.snapshot(),
            transaction -> commit(new Load(transaction), ids(from, from + ROWS)));
        System.out.println("loaded " + from);
        if (busy) {
          delete(table, between(from, from + ROWS / 2));
          System.out.println("halved " + from);
          if (round % 3 == 1) {
            new Compactor(table, new LocalTasks(1, false), Map.of()).minor();
          } else if (round % 3 == 2) {
            Cleaner.clean(table, new LocalTasks(1, false), CleanOptions.FORCED);
          }
        }
      }
    }
  }

  private static Process writer(Table table, int number, int rounds, boolean busy)
      throws IOException {
    return start(
        Writer.class,
        "96m",
        table.storage().location(),
        "" + number * IDS_EACH,
        "" + rounds,
        "" + busy);
  }

  @Test
  void eightWritersThatAppendAtOnceAllSucceed() throws Exception {
    Table table = create(folder, TableDefinition.of(IDS));
    List<Process> writers = new ArrayList<>();
    for (int number = 0; number < 8; number++) {
      writers.add(writer(table, number, 15, false));
    }
    for (Process writer : writers) {
      assertSucceeds(writer);
    }
    assertThat(loads(table))
        .hasSize(8 * 15)
        .allSatisfy((from, rows) -> assertThat(rows).hasSize(ROWS));
  }

  @Test
  void whatWasAcknowledgedIsThereAndNothingIsThereInPart() throws Exception {
    Table table = create(folder, TableDefinition.of(IDS));
    List<String> acknowledged = new CopyOnWriteArrayList<>();
    ExecutorService threads = Executors.newFixedThreadPool(3);
    List<Future<?>> lanes = new ArrayList<>();
    for (int lane = 0; lane < 3; lane++) {
      int first = lane * 4;
      lanes.add(
          threads.submit(
              () -> {
                for (int number = first; number < first + 4; number++) {
                  killSoon(writer(table, number, 10_000, true), new Random(number), acknowledged);
                }
                return null;
              }));
    }
    while (!lanes.stream().allMatch(Future::isDone)) {
      readWhileTheyWrite(table);
      Thread.sleep(20);
    }
    for (Future<?> lane : lanes) {
      lane.get();
    }
    threads.shutdown();

    Map<Long, List<Long>> loads = loads(table);
    for (String line : acknowledged) {
      assertThat(line).matches("(loaded|halved) \\d+");
      List<Long> rows = loads.get(Long.valueOf(line.substring(7)));
      assertThat(rows)
          .as(line)
          .hasSizeBetween(ROWS / 2, line.startsWith("halved") ? ROWS / 2 : ROWS);
    }
    assertSucceeds(writer(table, 99, 3, true));
    assertThat(Verifier.verify(table).problems()).isEmpty();
    Snapshot cleaned = table.snapshot();
    Map<Boolean, List<Path>> byLog =
        files(table).stream()
            .collect(Collectors.partitioningBy(file -> file.toString().contains("/_log/")));
    assertThat(byLog.get(false))
        .hasSameSizeAs(KeptFiles.between(table, cleaned, cleaned.version()).paths());
    // Its entry and its start, and on some versions an ordinary checkpoint too.
    assertThat(byLog.get(true))
        .allMatch(
            file ->
                file.getFileName()
                    .toString()
                    .matches("latest|0*" + cleaned.version() + "(\\.start)?"));
  }

  private static void killSoon(Process process, Random random, List<String> acknowledged)
      throws Exception {
    try (BufferedReader lines =
        new BufferedReader(new InputStreamReader(process.getInputStream(), UTF_8))) {
      for (int left = 1 + random.nextInt(12); left > 0; left--) {
        acknowledged.add(String.valueOf(lines.readLine()));
      }
      Thread.sleep(random.nextInt(150));
      assertThat(process.isAlive()).as("the writer is at work").isTrue();
      // SIGKILL. Unlike the process's own method, the handle's leaves its output readable.
      process.toHandle().destroyForcibly();
      lines.lines().forEach(acknowledged::add);
    } finally {
      process.destroyForcibly().waitFor();
    }
  }

  private static void readWhileTheyWrite(Table table) {
    long version = table.snapshot().version();
    try {
      loads(table);
    } catch (CarbyneException e) {
      // Only a forced clean-up may take a reader's files.
      assertThat(e.code()).isEqualTo(ErrorCode.NOT_FOUND);
      assertThat(table.snapshot().horizon()).isGreaterThan(version);
    }
  }

  /** The ids of each load, which must be all of it or exactly its second half. */
  private static Map<Long, List<Long>> loads(Table table) {
    Map<Long, List<Long>> loads =
        rows(table).stream()
            .map(row -> (Long) row.get(0))
            .sorted()
            .collect(Collectors.groupingBy(id -> id - id % ROWS));
    loads.forEach(
        (from, ids) ->
            assertThat(ids)
                .isEqualTo(
                    LongStream.range(ids.size() == ROWS ? from : from + ROWS / 2, from + ROWS)
                        .boxed()
                        .toList()));
    return loads;
  }
}
