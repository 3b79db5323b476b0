package io.carbyne.cli.race;

import io.carbyne.tpch.Answer;
import java.util.Optional;
import java.util.function.Supplier;

/** The work that every contender does in every round. */
public interface Workload {
  String name();

  /** Runs before the clock starts. */
  void prepare(Contender contender);

  /** The timed work. Its answer is asked for after the clock has stopped. */
  Supplier<Answer> run(Contender contender, int round);

  /** The right answer, where one is known beforehand. */
  default Optional<Answer> knownAnswer() {
    return Optional.empty();
  }
}
