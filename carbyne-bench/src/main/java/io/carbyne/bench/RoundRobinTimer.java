package io.carbyne.bench;

import io.carbyne.cli.race.Rounds;
import io.carbyne.cli.race.Times;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;

/** Times plain tasks, which give no answer to compare. Each task is given the round's number. */
record RoundRobinTimer(Rounds rounds) {
  List<Times> time(List<IntConsumer> tasks) {
    double[][] seconds = new double[tasks.size()][rounds.total()];
    for (int round = 0; round < rounds.total(); round++) {
      for (int task : Rounds.order(round, tasks.size())) {
        long start = System.nanoTime();
        tasks.get(task).accept(round);
        seconds[task][round] = (System.nanoTime() - start) / 1e9;
      }
    }
    return Arrays.stream(seconds).map(rounds::afterWarmUp).toList();
  }

  List<Double> medians(List<IntConsumer> tasks) {
    return time(tasks).stream().map(Times::median).toList();
  }
}
