package io.carbyne.cli.race;

import io.carbyne.tpch.Answer;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * Times contenders in turn, so that a busy moment on the machine affects them all alike.
 *
 * @param warmUps the rounds whose times are thrown away
 * @param status is told what is about to run
 */
public record Race(
    List<Contender> contenders,
    int warmUps,
    int rounds,
    LongSupplier nanoClock,
    Consumer<String> status) {
  public Race {
    if (warmUps < 0 || rounds < 1) {
      throw new IllegalArgumentException(
          "Cannot run %s rounds after %s warm-ups. Give 1 round or more, and 0 warm-ups or more."
              .formatted(rounds, warmUps));
    }
  }

  /** Each contender's median seconds. Fails as soon as two answers differ. */
  public List<Double> run(Workload workload) {
    return runByTurns(List.of(workload)).get(0);
  }

  /**
   * Returns the medians for each of several workloads. They run in turn, so that their times can be
   * compared.
   */
  public List<List<Double>> runByTurns(List<Workload> workloads) {
    double[][][] seconds = new double[workloads.size()][contenders.size()][warmUps + rounds];
    for (int round = 0; round < warmUps + rounds; round++) {
      for (int turn = 0; turn < workloads.size(); turn++) {
        int workload = (round + turn) % workloads.size();
        runRound(workloads.get(workload), round, seconds[workload]);
      }
    }
    return Arrays.stream(seconds)
        .map(times -> Arrays.stream(times).map(this::medianAfterWarmUp).toList())
        .toList();
  }

  private void runRound(Workload workload, int round, double[][] seconds) {
    int count = contenders.size();
    Answer[] answers = new Answer[count];
    for (int turn = 0; turn < count; turn++) {
      int index = (round + turn) % count;
      Contender contender = contenders.get(index);
      status.accept("%s on %s, %s".formatted(workload.name(), contender.name(), describe(round)));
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
                        .formatted(workload.name(), describe(round), name, source, difference));
              });
    }
  }

  private String describe(int round) {
    return round < warmUps
        ? "warm-up %s of %s".formatted(round + 1, warmUps)
        : "round %s of %s".formatted(round - warmUps + 1, rounds);
  }

  private double medianAfterWarmUp(double[] seconds) {
    return new Times(Arrays.stream(seconds).skip(warmUps).boxed().toList()).median();
  }
}
