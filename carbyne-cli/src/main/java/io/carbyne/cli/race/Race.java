package io.carbyne.cli.race;

import io.carbyne.tpch.Answer;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * Times contenders in turn, and checks that their answers agree.
 *
 * @param status is told what is about to run
 */
public record Race(
    List<Contender> contenders, Rounds rounds, LongSupplier nanoClock, Consumer<String> status) {
  /** Each contender's median seconds. Fails as soon as two answers differ. */
  public List<Double> run(Workload workload) {
    return runByTurns(List.of(workload)).get(0);
  }

  /**
   * Returns the medians for each of several workloads. They run in turn, so that their times can be
   * compared.
   */
  public List<List<Double>> runByTurns(List<Workload> workloads) {
    double[][][] seconds = new double[workloads.size()][contenders.size()][rounds.total()];
    for (int round = 0; round < rounds.total(); round++) {
      for (int workload : Rounds.order(round, workloads.size())) {
        runRound(workloads.get(workload), round, seconds[workload]);
      }
    }
    return Arrays.stream(seconds)
        .map(times -> Arrays.stream(times).map(rounds::afterWarmUp).map(Times::median).toList())
        .toList();
  }

  private void runRound(Workload workload, int round, double[][] seconds) {
    int count = contenders.size();
    Answer[] answers = new Answer[count];
    for (int index : Rounds.order(round, count)) {
      Contender contender = contenders.get(index);
      status.accept(
          "%s on %s, %s".formatted(workload.name(), contender.name(), rounds.describe(round)));
      workload.prepare(contender);
      long start = nanoClock.getAsLong();
      Supplier<Answer> answer = workload.run(contender, round);
      seconds[index][round] = (nanoClock.getAsLong() - start) / 1e9;
      answers[index] = answer.get().sorted();
    }
    compare(workload, round, answers);
  }

  private void compare(Workload workload, int round, Answer[] answers) {
    int last = answers.length - 1;
    Answer expected = workload.knownAnswer().map(Answer::sorted).orElse(answers[last]);
    String source =
        workload.knownAnswer().isPresent() ? "the published answer" : contenders.get(last).name();
    for (int index = 0; index < answers.length; index++) {
      String name = contenders.get(index).name();
      answers[index]
          .differenceFrom(expected)
          .ifPresent(
              difference -> {
                throw new IllegalStateException(
                    "%s, %s: %s disagrees with %s: %s"
                        .formatted(
                            workload.name(), rounds.describe(round), name, source, difference));
              });
    }
  }
}
