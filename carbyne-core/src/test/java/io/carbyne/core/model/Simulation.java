package io.carbyne.core.model;

import static io.carbyne.core.testing.TestTables.bag;
import static org.assertj.core.api.Assertions.assertThat;

import io.carbyne.core.catalog.Tables;
import io.carbyne.core.log.Segment;
import io.carbyne.core.log.Snapshot;
import io.carbyne.core.maintain.CleanOptions;
import io.carbyne.core.maintain.Cleaner;
import io.carbyne.core.maintain.KeptFiles;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.meta.Transform;
import io.carbyne.core.scan.ChangeFeed;
import io.carbyne.core.testing.FaultyStorage;
import io.carbyne.core.txn.RowChange;
import io.carbyne.core.txn.Table;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.testing.PlainRows;
import io.carbyne.format.type.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** One run of some clients on one table, with at most one fault, checked against plain rows. */
final class Simulation {
  private static final int CLIENTS = 3;
  private static final int OPERATIONS_EACH = 2;

  /** What happens to the chosen call. */
  enum Fault {
    FAILS,
    LOSES_ITS_REPLY,
    /** It fails, as do all the client's later calls; if it is a put, it lands when all are done. */
    CUTS_OFF,
    /** A put times out, and lands when all are done. */
    LANDS_LATE;

    boolean delaysPuts() {
      return this == CUTS_OFF || this == LANDS_LATE;
    }
  }

  private final long seed;
  private final int faultyCall;
  private final Fault fault;
  private final ObjectStore store = new ObjectStore(new TreeMap<>());
  private final Turns turns;
  private final List<Set<List<Object>>> versions = new ArrayList<>(List.of(Set.of()));
  private final List<Supplier<Object>> latePuts = new ArrayList<>();
  private final List<String> story = new ArrayList<>();
  private final List<String> calls = new ArrayList<>();

  Simulation(long seed, int faultyCall, Fault fault) {
    this.seed = seed;
    this.faultyCall = faultyCall;
    this.fault = fault;
    this.turns = new Turns(seed);
  }

  /** Returns the storage calls that the clients made. */
  List<String> run() throws InterruptedException {
    try {
      Table table = observer();
      table.create(
          TableDefinition.of(Operation.SCHEMA)
              .partitionedBy("part", Transform.IDENTITY)
              .withProperty("SORT_COLUMNS", "id"));
      for (Operation first :
          List.of(
              Operation.load(Operation.rows(0, 8), false),
              Operation.load(Operation.rows(8, 14), false),
              Operation.change(RowChange.Kind.DELETE, 7, 8))) {
        first.run(table);
        observe(first);
      }
      Random random = new Random(seed * 7919);
      turns.runAll(
          IntStream.range(0, CLIENTS)
              .<Runnable>mapToObj(client -> new Client(client, random))
              .toList());
      latePuts.forEach(put -> story.add("a late put gave " + put.get()));
      checkEveryVersion();
      checkNothingIsLeftOver();
      return calls;
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError(
          "Seed %s, where call %s %s: %s".formatted(seed, faultyCall, fault, story), e);
    }
  }

  private final class Client implements Runnable {
    private final Table table = new Tables().at(new FaultyStorage(store, this::call));
    private final List<Operation> operations;
    private Operation current;
    private boolean hurt;
    private boolean cutOff;

    Client(int number, Random random) {
      operations =
          IntStream.range(0, OPERATIONS_EACH)
              .mapToObj(i -> Operation.random(random, 100 + 100 * number + 10 * i))
              .toList();
    }

    @Override
    public void run() {
      for (Operation operation : operations) {
        current = operation;
        hurt = cutOff;
        try {
          operation.run(table);
          assertThat(operation.commits)
              .as("commits of %s", operation)
              .isBetween(operation.mustCommit(versions) ? 1 : 0, 1);
        } catch (CarbyneException e) {
          story.add(operation + " failed with " + e.code());
          if (!hurt
              && !(e.code() == ErrorCode.VERSION_EXPIRED
                  && operation.toString().equals("restore"))) {
            throw e;
          }
          assertThat(operation.commits)
              .as("commits of %s", operation)
              .isBetween(0, e.code() == ErrorCode.COMMIT_UNKNOWN ? 1 : 0);
        }
        checkEveryVersion();
      }
    }

    private Object call(String method, String path, Supplier<Object> real) {
      boolean put = method.equals("createIfAbsent");
      turns.offer(put ? 0.5 : 0.05);
      Operation operation = current;
      Supplier<Object> observed =
          () -> {
            Object result = real.get();
            if (put) {
              observe(operation);
            }
            return result;
          };
      calls.add(method);
      if (calls.size() - 1 != faultyCall && !cutOff) {
        return observed.get();
      }
      if (fault == Fault.LOSES_ITS_REPLY) {
        var unused = observed.get();
      } else if (fault.delaysPuts() && put && !hurt) {
        latePuts.add(observed);
      }
      hurt = true;
      cutOff = fault == Fault.CUTS_OFF;
      throw FaultyStorage.failure();
    }
  }

  /** A reader with nothing cached, whose calls are neither counted nor interrupted. */
  private Table observer() {
    return new Tables().at(store);
  }

  private static List<List<Object>> rows(Table table, Snapshot snapshot) {
    return PlainRows.drain(table.reader().scan(snapshot).read(Operation.SCHEMA));
  }

  private void observe(Operation operation) {
    Table table = observer();
    Snapshot latest = table.snapshot();
    if (latest.version() == versions.size()) {
      story.add(latest.version() + ": " + operation);
      operation.commits++;
      versions.add(operation.apply(versions));
      assertThat(bag(rows(table, latest))).isEqualTo(bag(List.copyOf(Operation.newest(versions))));
    }
    assertThat(latest.version()).isEqualTo(versions.size() - 1);
  }

  private void checkEveryVersion() {
    Table table = observer();
    for (int version = (int) table.snapshot().horizon(); version < versions.size(); version++) {
      Snapshot snapshot = table.log().at(version);
      assertThat(bag(rows(table, snapshot)))
          .as("version %s", version)
          .isEqualTo(bag(List.copyOf(versions.get(version))));
      assertThat(snapshot.liveSegments().stream().mapToLong(Segment::rowCount).sum())
          .isEqualTo(versions.get(version).size());
    }
  }

  private void checkNothingIsLeftOver() {
    Table table = observer();
    for (int version = (int) table.snapshot().horizon() + 1; version < versions.size(); version++) {
      ChangeFeed feed = ChangeFeed.of(table.reader(), version, version);
      Map<List<Object>, Long> rows = new HashMap<>(bag(List.copyOf(versions.get(version - 1))));
      for (List<Object> change : PlainRows.drain(feed.scan().read(feed.schema()))) {
        rows.merge(
            change.subList(0, 3), change.get(3).equals(Value.of("insert")) ? 1L : -1L, Long::sum);
      }
      rows.values().removeIf(count -> count == 0);
      assertThat(rows)
          .as("the changes of version %s", version)
          .isEqualTo(bag(List.copyOf(versions.get(version))));
    }
    Cleaner.clean(table, Operation.TASKS, CleanOptions.FORCED);
    Snapshot cleaned = table.snapshot();
    Set<String> needed = KeptFiles.between(table, cleaned, cleaned.version()).paths();
    assertThat(store.files().keySet()).containsAll(needed).hasSize(needed.size() + 2);
  }
}
