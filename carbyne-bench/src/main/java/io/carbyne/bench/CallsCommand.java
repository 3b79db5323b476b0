package io.carbyne.bench;

import io.carbyne.cli.console.Console;
import io.carbyne.cli.race.Contender;
import io.carbyne.cli.race.QueryWorkload;
import io.carbyne.cli.race.Race;
import io.carbyne.cli.race.RaceSpark;
import io.carbyne.cli.race.Rounds;
import io.carbyne.cli.race.Scoreboard;
import io.carbyne.cli.race.Workload;
import io.carbyne.tpch.Answer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "calls",
    description = "Look-ups, joins and text search in call records: 20 million at scale 1.")
final class CallsCommand implements Callable<Integer> {
  static final long ROWS_PER_SCALE = 20_000_000;

  private static final int CLIENTS = 20;

  private static final int GROWTH = 5;

  enum Question {
    NUMBER,
    JOIN,
    WATCHED,
    CONTACTS,
    CLIENTS,
    WORD,
    TRAFFIC,
    TOP,
    GROWTH
  }

  enum IndexKind {
    LOOKUP,
    BLOOMFILTER
  }

  private final Console console;

  @Mixin final RaceOptions options = new RaceOptions(30, 31, Store.generated());
  @Mixin final PeerOptions peers = new PeerOptions(2, 2_000);

  @Option(
      names = "--segments",
      paramLabel = "N",
      description = "Load the rows in so many parts. Default: 1.")
  int segments = 1;

  @Option(
      names = "--peer-segments",
      paramLabel = "N",
      description = "Another number of parts for the peers.")
  @Nullable Integer peerSegments;

  @Option(
      names = "--index",
      paramLabel = "KIND",
      description = "One of ${COMPLETION-CANDIDATES}. Default: the first.")
  IndexKind index = IndexKind.LOOKUP;

  @Option(
      names = "--questions",
      split = ",",
      paramLabel = "NAME",
      description = "Some of ${COMPLETION-CANDIDATES}. Default: all.")
  Set<Question> questions = EnumSet.allOf(Question.class);

  CallsCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws IOException {
    options.allowOnly(Store.generated());
    CallRecords records = new CallRecords((long) (ROWS_PER_SCALE * options.scale));
    if (segments < 1 || records.rowCount() < (long) GROWTH * segments) {
      throw new IllegalArgumentException(
          "Give --segments of 1 or more, and a --scale with rows for them all.");
    }

    RaceSpark spark = options.startSpark(console);
    List<Contender> contenders = new ArrayList<>();
    for (Store store : options.stores) {
      contenders.add(enter(store, spark, records));
    }
    console.print(
        "%,d calls in %s loads; warm-ups: %s, rounds: %s"
            .formatted(records.rowCount(), segments, options.warmUps, options.rounds));
    Scoreboard scoreboard = new Scoreboard(contenders, console::print);
    scoreboard.printHeader();
    for (Question question : questions) {
      if (question != Question.GROWTH) {
        Workload workload = workload(question, records);
        // Each round of the concurrent workload runs twenty queries, so it gets fewer rounds.
        int share = question == Question.CLIENTS ? 5 : 1;
        Race race =
            new Race(
                contenders,
                new Rounds(options.warmUps / share, Math.max(1, options.rounds / share)),
                System::nanoTime,
                console::showStatus);
        contenders.forEach(contender -> options.warmUp(workload, contender));
        scoreboard.printTimes(workload.name(), race.run(workload));
      }
    }
    scoreboard.printSizes();
    if (questions.contains(Question.GROWTH) && options.stores.contains(Store.CARBYNE)) {
      raceGrowth(
          enter(Store.CARBYNE, spark, new CallRecords(records.rowCount() / GROWTH)),
          (CallsContender) contenders.get(0));
    }
    console.clearStatus();
    return 0;
  }

  private CallsContender enter(Store store, RaceSpark spark, CallRecords records)
      throws IOException {
    int loads =
        store == Store.CARBYNE || peerSegments == null ? segments : Math.max(1, peerSegments);
    CallsContender contender =
        new CallsContender(
            store,
            spark,
            records,
            loads,
            peers.tuning(List.of(), List.of()),
            index.name().toLowerCase(Locale.ROOT),
            options.folderOfScale());
    contender.loadUnlessKept(options.reloads(store), console);
    return contender;
  }

  /**
   * Each question has keys of its own, so that none finds its rows in a cache that another filled.
   */
  private static long key(Question question, int round) {
    int place = List.of(Question.values()).indexOf(question);
    return new SplittableRandom(1_000_003L * place + round).nextLong(Long.MAX_VALUE);
  }

  private static String callsOf(CallRecords records, Question question, int round) {
    return "SELECT * FROM calls WHERE caller = '%s'"
        .formatted(records.number(key(question, round)));
  }

  private static Workload workload(Question question, CallRecords records) {
    IntFunction<String> number = round -> records.number(key(question, round));
    return switch (question) {
      case NUMBER, GROWTH ->
          new QueryWorkload("One number's calls", round -> callsOf(records, question, round));
      case JOIN ->
          new QueryWorkload(
              "Joined to the cells",
              round ->
                  "SELECT c.*, m.town, m.mast FROM calls c JOIN cells m ON c.cell = m.cell WHERE c.caller = '%s'"
                      .formatted(number.apply(round)));
      case WATCHED ->
          new QueryWorkload(
              "Numbers from a small table",
              round ->
                  "SELECT c.* FROM calls c JOIN watched w ON c.caller = w.phone WHERE w.case_id = "
                      + round % CallsContender.WATCHED_CASES);
      case CONTACTS ->
          new QueryWorkload(
              "Contacts' contacts",
              round ->
                  "SELECT DISTINCT b.callee FROM calls a JOIN calls b ON b.caller = a.callee WHERE a.caller = '%s'"
                      .formatted(number.apply(round)));
      case CLIENTS ->
          new ConcurrentWorkload(
              CLIENTS + " clients at once", CLIENTS, query -> callsOf(records, question, query));
      case TRAFFIC ->
          new QueryWorkload(
              "Traffic per cell",
              round ->
                  "SELECT cell, sum(up_bytes + down_bytes), count(*) FROM calls WHERE seconds > %s GROUP BY cell"
                      .formatted(60 + round % 60));
      case TOP ->
          new QueryWorkload(
              "Top ten numbers of an app",
              round ->
                  "SELECT caller, sum(up_bytes + down_bytes) AS bytes FROM calls WHERE app = 'video' AND seconds > %s GROUP BY caller ORDER BY bytes DESC, caller LIMIT 10"
                      .formatted(round % 10));
      case WORD -> new WordWorkload(round -> records.rareWord(key(question, round)));
    };
  }

  /** The tables hold different rows, so their answers are not compared. */
  private void raceGrowth(CallsContender small, CallsContender large) {
    Workload workload =
        new Workload() {
          @Override
          public String name() {
            return "Growth";
          }

          @Override
          public void prepare(Contender contender) {
            contender.use();
          }

          @Override
          public Supplier<Answer> run(Contender contender, int round) {
            contender.query(
                callsOf(((CallsContender) contender).records(), Question.GROWTH, round));
            return () -> Answer.of(List.of());
          }
        };
    List<Double> seconds = options.race(List.of(small, large), console).run(workload);
    console.print(
        String.format(
            Locale.ROOT,
            "One number's calls in a fifth of the rows: %.1f ms; in all: %.1f ms, or %.2f times as long",
            seconds.get(0) * 1e3,
            seconds.get(1) * 1e3,
            seconds.get(1) / seconds.get(0)));
  }

  /** Carbyne searches its text index, which is built on first use, and the peers use LIKE. */
  private record WordWorkload(IntFunction<String> word) implements Workload {
    @Override
    public String name() {
      return "A rare word";
    }

    @Override
    public void prepare(Contender contender) {
      contender.use();
      if (contender.role() == Contender.Role.CARBYNE) {
        contender.query("CREATE INDEX IF NOT EXISTS words ON calls (note) AS 'lucene'");
      }
    }

    @Override
    public Supplier<Answer> run(Contender contender, int round) {
      String test =
          contender.role() == Contender.Role.CARBYNE
              ? "TEXT_MATCH('note:%s')"
              : "note LIKE '%%%s%%'";
      List<? extends List<?>> rows =
          contender.query("SELECT * FROM calls WHERE " + test.formatted(word.apply(round)));
      return () -> Answer.of(rows);
    }
  }
}
