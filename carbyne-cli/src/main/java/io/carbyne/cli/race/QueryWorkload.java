package io.carbyne.cli.race;

import io.carbyne.tpch.Answer;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/** A query, from its text to its last row. */
public record QueryWorkload(
    String name, IntFunction<String> sqlOfRound, Optional<Answer> knownAnswer) implements Workload {
  public QueryWorkload(String name, IntFunction<String> sqlOfRound) {
    this(name, sqlOfRound, Optional.empty());
  }

  @Override
  public void prepare(Contender contender) {
    contender.use();
  }

  @Override
  public Supplier<Answer> run(Contender contender, int round) {
    List<? extends List<?>> rows = contender.query(sqlOfRound.apply(round));
    return () -> Answer.of(rows);
  }
}
