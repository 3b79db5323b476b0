package io.carbyne.bench;

import io.carbyne.cli.race.Contender;
import io.carbyne.cli.race.Heat;
import io.carbyne.tpch.Answer;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/**
 * A statement that changes some rows, other ones in each round.
 *
 * @param summary a query whose answer shows what it did, and which loads what a store caches of the
 *     new version
 */
record ChangeHeat(String name, IntFunction<String> sqlOfRound, String summary) implements Heat {
  @Override
  public void prepare(Contender contender) {
    contender.use();
  }

  @Override
  public Supplier<Answer> run(Contender contender, int round) {
    contender.query(sqlOfRound.apply(round));
    return () -> Answer.of(contender.query(summary));
  }
}
