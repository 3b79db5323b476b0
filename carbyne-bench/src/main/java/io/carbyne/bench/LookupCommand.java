package io.carbyne.bench;

import io.carbyne.cli.console.Console;
import io.carbyne.cli.race.Dataset;
import io.carbyne.cli.race.QueryWorkload;
import io.carbyne.cli.race.Tuning;
import io.carbyne.tpch.Tpch;
import java.io.IOException;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "lookup", description = "Point look-ups in lineitem, by two keys.")
final class LookupCommand implements Callable<Integer> {
  private static final int ORDERS_PER_SCALE = 1_500_000;
  private static final int PARTS_PER_SCALE = 200_000;

  private final Console console;

  @Mixin final RaceOptions options = new RaceOptions(30, 31);
  @Mixin final PeerOptions peers = new PeerOptions(2, 2_000);

  LookupCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws IOException {
    Tuning tuning = peers.tuning(List.of(), List.of("l_orderkey", "l_partkey"));
    Dataset dataset =
        new Dataset("lookup", options.csvFolder(), List.of(Tpch.table("lineitem")), tuning);
    try (Track track = new Track(console, options, dataset)) {
      track.raceQueries(
          List.of(
              new QueryWorkload("By order (in load order)", this::byOrder),
              new QueryWorkload("By part (scattered)", this::byPart)));
    }
    return 0;
  }

  private String byOrder(int round) {
    long order = pick(round, ORDERS_PER_SCALE);
    // TPC-H uses the first 8 of every 32 order keys.
    return "SELECT * FROM lineitem WHERE l_orderkey = " + (order / 8 * 32 + order % 8);
  }

  private String byPart(int round) {
    return "SELECT * FROM lineitem WHERE l_partkey = " + pick(round, PARTS_PER_SCALE);
  }

  private long pick(int round, int countPerScale) {
    long count = Math.max(1, (long) (countPerScale * options.scale));
    return 1 + new SplittableRandom(round).nextLong(count);
  }
}
