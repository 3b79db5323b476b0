package io.carbyne.core.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbyne.core.catalog.Tables;
import io.carbyne.core.maintain.Cleaner;
import io.carbyne.core.meta.CleanOptions;
import io.carbyne.core.model.Simulation.Fault;
import io.carbyne.core.testing.FaultyStorage;
import io.carbyne.core.txn.Table;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Clients interleave at every storage call, some calls fail, and every version must be what a plain
 * model gives. {@code -Dseeds.factor=10} runs ten times as many seeds.
 */
class ModelTest {
  private static final int FACTOR = Integer.getInteger("seeds.factor", 1);
  private static final int SEEDS = 320;

  private final Tally tally = new Tally();
  private final Origins origins = new Origins(tally);

  @Test
  void manyInterleavings() throws InterruptedException {
    for (int seed = 0; seed < SEEDS * FACTOR; seed++) {
      runTwice(seed);
    }
    // This race is so rare that its workload may need more seeds than the others.
    for (int seed = SEEDS * FACTOR + List.of(Workload.values()).indexOf(Workload.PURGE_AND_CREATE);
        !tally.has(Tally.Event.STRAY_IN_THE_NEXT_TABLE) && seed < 20 * SEEDS * FACTOR;
        seed += Workload.values().length) {
      runTwice(seed);
    }
    tally.assertEverythingHappened();
  }

  /** A seed runs without a fault, and then with one at a call that the first run made. */
  private void runTwice(int seed) throws InterruptedException {
    List<String> calls = new Simulation(origins, seed, -1, Fault.FAILS).run();
    Random random = new Random(new SplittableRandom(-seed).nextLong());
    Fault fault = Kind.pick(random, List.of(Fault.values()));
    boolean atPut = random.nextInt(3) > 0;
    List<Integer> choices =
        IntStream.range(0, calls.size())
            .filter(call -> !atPut || calls.get(call).equals(Simulation.PUT))
            .boxed()
            .toList();
    if (!choices.isEmpty()) {
      new Simulation(origins, seed, Kind.pick(random, choices), fault).run();
    }
  }

  @Test
  void aCleanUpThatMeetsAnotherAndThenANewTableBlamesNoExpiredVersion() {
    Model origin = new Model(tally);
    Origins.runAlone(Lifecycle.create(Row.between(0, 2)), origin);
    Origins.runAlone(Loads.append(Row.between(2, 4)), origin);
    Set<ErrorCode> failures = new HashSet<>();
    int calls = cleanOvertaken(origin.copy(), -1, -1, failures);
    for (int cleanAt = 0; cleanAt < calls; cleanAt++) {
      int createAt = cleanAt;
      while (cleanOvertaken(origin.copy(), cleanAt, createAt, failures) > createAt) {
        createAt++;
      }
    }
    assertThat(failures).contains(ErrorCode.NOT_FOUND).doesNotContain(ErrorCode.VERSION_EXPIRED);
  }

  /**
   * Before one call another clean-up runs, and before another the table is made anew. Returns the
   * number of calls.
   */
  private static int cleanOvertaken(
      Model model, int cleanAt, int createAt, Set<ErrorCode> failures) {
    Table rival = new Tables().at(model.store());
    AtomicInteger calls = new AtomicInteger();
    FaultyStorage.Hook hook =
        (method, path, real) -> {
          int call = calls.getAndIncrement();
          if (call == cleanAt) {
            Cleaner.clean(rival, Operation.TASKS, CleanOptions.FORCED);
          }
          if (call == createAt) {
            rival.drop();
            rival.create(Columns.numberedFrom(1).newTable());
          }
          return real.get();
        };
    try {
      Cleaner.clean(
          new Tables().at(new FaultyStorage(model.store(), hook)),
          Operation.TASKS,
          new CleanOptions(false, false, Optional.empty()));
    } catch (CarbyneException e) {
      failures.add(e.code());
    }
    return calls.get();
  }

  @ParameterizedTest
  @EnumSource
  void eachCallInTurn(Fault fault) throws InterruptedException {
    for (int round = 0; round < FACTOR; round++) {
      long seed = (long) round * Fault.values().length + fault.name().length();
      List<String> calls = new Simulation(origins, seed, -1, fault).run();
      assertThat(calls).contains(Simulation.PUT);
      for (int call = 0; call < calls.size(); call++) {
        if (fault.appliesTo(calls.get(call))) {
          new Simulation(origins, seed, call, fault).run();
        }
      }
    }
  }
}
