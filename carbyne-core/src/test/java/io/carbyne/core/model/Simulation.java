package io.carbyne.core.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbyne.core.catalog.Tables;
import io.carbyne.core.meta.CleanOptions;
import io.carbyne.core.model.Tally.Event;
import io.carbyne.core.model.Tally.Outcome;
import io.carbyne.core.testing.FaultyStorage;
import io.carbyne.core.txn.Table;
import io.carbyne.format.CarbyneException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Supplier;

/** One run of some clients on one table, with at most one fault, checked against the model. */
final class Simulation {
  /** What happens to the chosen call. */
  enum Fault {
    FAILS,
    LOSES_ITS_REPLY,
    /** It fails, as do all the client's later calls; if it is a put, it lands when all are done. */
    CUTS_OFF,
    /** It takes effect, and all later calls fail except deletes, so that a wrong delete shows. */
    CUTS_OFF_AFTERWARDS,
    /** A put times out, and lands when all are done. */
    LANDS_LATE;

    /** At other calls, the fault comes to much the same as a plain failure. */
    boolean appliesTo(String method) {
      return switch (this) {
        case FAILS -> true;
        case LOSES_ITS_REPLY, CUTS_OFF_AFTERWARDS ->
            List.of(PUT, "create", "replace", "delete").contains(method);
        case CUTS_OFF, LANDS_LATE -> method.equals(PUT);
      };
    }

    boolean delaysPuts() {
      return this == CUTS_OFF || this == LANDS_LATE;
    }
  }

  static final String PUT = "createIfAbsent";
  private static final int MAX_CALLS = 5000;

  private final long seed;
  private final Workload workload;
  private final int faultyCall;
  private final Fault fault;
  private final Random random;
  private final Model model;
  private final int start;
  private final Turns turns;
  private final List<Supplier<Object>> latePuts = new ArrayList<>();
  private final List<String> story = new ArrayList<>();
  private final List<String> calls = new ArrayList<>();
  private long nextRowId = 100;

  /** The faulty call is counted from 0, over all clients. There is no fault if it is negative. */
  Simulation(Origins origins, long seed, int faultyCall, Fault fault) {
    this.seed = seed;
    this.workload = List.of(Workload.values()).get((int) (seed % Workload.values().length));
    this.faultyCall = faultyCall;
    this.fault = fault;
    this.random = new Random(new SplittableRandom(seed).nextLong());
    this.model = origins.draw(random, workload);
    this.start = model.now();
    this.turns = new Turns(random.nextLong());
  }

  /** Returns the storage calls that the clients made. */
  List<String> run() throws InterruptedException {
    try {
      turns.runAll(workload.draw(random).stream().<Runnable>map(Client::new).toList());
      latePuts.forEach(put -> story.add("a late put gave " + put.get()));
      checkTheEnd();
      return calls;
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError(
          "Seed %s of %s, where call %s %s: %s".formatted(seed, workload, faultyCall, fault, story),
          e);
    }
  }

  /** What comes before the fault has been checked by the same seed's run without a fault. */
  private boolean isPastTheFault() {
    return calls.size() > faultyCall;
  }

  private void checkTheEnd() {
    // A writer that dies beside its stray leaves a file that must be deleted by hand.
    assertThat(model.strays()).allSatisfy((path, writer) -> assertThat(writer.metFault).isTrue());
    model.strays().keySet().forEach(model.store()::delete);
    model.strays().clear();
    Checks.newest(model);
    if (model.newest().equals(Version.DROPPING) || model.newest().doomed) {
      model.tally().count(Event.DROP_INTERRUPTED);
      Origins.runAlone(Lifecycle.purge(), model);
    } else if (model.newest().dropped) {
      Origins.runAlone(Lifecycle.undrop(), model);
    }
    if (!model.newest().exists()) {
      Origins.runAlone(Lifecycle.create(List.of()), model);
    }
    Checks.keptVersions(model);
    Checks.changeFeed(model);
    Origins.runAlone(Statements.clean(CleanOptions.FORCED), model);
    Checks.newest(model);
    if (!model.newest().tags.isEmpty()) {
      Checks.keptVersions(model);
      Tagging.NAMES.forEach(name -> Origins.runAlone(Tagging.drop(name), model));
      Origins.runAlone(Statements.clean(CleanOptions.FORCED), model);
    }
    Checks.nothingIsLeftOver(model, model.since(start).contains(Version.DROPPING));
  }

  private final class Client implements Runnable {
    private final Table table = new Tables().at(new FaultyStorage(model.store(), this::call));
    private final List<Kind> kinds;
    private final List<Operation> operations = new ArrayList<>();
    private Operation current;
    private boolean cutOff;
    private boolean justPut;
    private boolean hasDeleted;
    private int lastLookAtLog;

    Client(List<Kind> kinds) {
      this.kinds = kinds;
      for (Kind kind : kinds) {
        operations.add(kind.draw(random, nextRowId));
        nextRowId += 11;
      }
    }

    @Override
    public void run() {
      for (int i = 0; i < kinds.size() && !cutOff; i++) {
        current = operations.get(i);
        hasDeleted = false;
        story.add(kinds.get(i) + " began");
        Verdict verdict = new Verdict(current, model);
        Outcome outcome;
        try {
          current.run(table, model);
          outcome = verdict.onReturn();
        } catch (CarbyneException e) {
          story.add(kinds.get(i) + " failed with " + e.code());
          outcome = verdict.onFailure(e);
        }
        story.add(kinds.get(i) + " " + outcome + " " + current.commits);
        model.tally().count(kinds.get(i), outcome);
        if (hasDeleted && current.cleans() && isPastTheFault()) {
          Checks.keptVersions(model);
        }
      }
    }

    private Object call(String method, String path, Supplier<Object> real) {
      boolean put = method.equals(PUT);
      turns.offer(put ? 0.5 : justPut ? 0.25 : 0.04);
      justPut = put;
      Operation operation = current;
      Supplier<Object> followed = () -> follow(operation, method, path, real);
      calls.add(method);
      assertThat(calls.size())
          .as("the calls so far, in case a loop never ends")
          .isLessThan(MAX_CALLS);
      boolean getsThrough = fault == Fault.CUTS_OFF_AFTERWARDS && method.equals("delete");
      if (calls.size() - 1 != faultyCall && (!cutOff || getsThrough)) {
        return followed.get();
      }
      if (!cutOff && (fault == Fault.LOSES_ITS_REPLY || fault == Fault.CUTS_OFF_AFTERWARDS)) {
        var unused = followed.get();
      } else if (!cutOff && fault.delaysPuts() && put) {
        latePuts.add(followed);
      }
      operation.metFault = true;
      cutOff = fault == Fault.CUTS_OFF || fault == Fault.CUTS_OFF_AFTERWARDS;
      throw FaultyStorage.failure();
    }

    private Object follow(Operation operation, String method, String path, Supplier<Object> real) {
      if (method.equals("open") && Model.ENTRY.test(path)) {
        lastLookAtLog = model.now();
      } else if (method.equals("delete")) {
        hasDeleted = true;
        if (operation.cleans() && wouldHitTheNextTable(path)) {
          return path;
        }
      }
      int before = model.now();
      Object result = model.call(operation, method, path, real);
      if (model.now() != before && isPastTheFault()) {
        Checks.newest(model);
      }
      return result;
    }

    /**
     * The format's known gap: a storage cannot check and delete in one step, so a table that is
     * created after a clean-up's last check can lose log files. Only those deletes are left out.
     */
    private boolean wouldHitTheNextTable(String path) {
      return path.startsWith("_log/")
          && !model.strays().containsKey(path)
          && model.since(lastLookAtLog).stream().skip(1).anyMatch(version -> version.number == 0);
    }
  }
}
