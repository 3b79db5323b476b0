package io.carbyne.bench;

import io.carbyne.cli.race.Contender;
import io.carbyne.cli.race.Workload;
import io.carbyne.tpch.Answer;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/**
 * A statement that changes different rows in each round.
 *
 * @param summary a query that checks the statement's effect. It also warms the store's caches for
 *     the new version
 */
record ChangeWorkload(String name, IntFunction<String> sqlOfRound, String summary)
    implements Workload {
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
