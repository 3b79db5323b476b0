package io.carbyne.bench;

import io.carbyne.cli.race.Times;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;

/**
 * Times tasks in turn, as {@code Race} times its contenders. Each task is given the round's number.
 */
record RoundRobinTimer(int warmUps, int rounds) {
  RoundRobinTimer {
    if (warmUps < 0 || rounds < 1) {
      throw new IllegalArgumentException("Give 1 round or more, and 0 warm-ups or more.");
    }
  }

  List<Times> time(List<IntConsumer> tasks) {
    List<List<Double>> seconds =
        tasks.stream().<List<Double>>map(task -> new ArrayList<>()).toList();
    for (int round = 0; round < warmUps + rounds; round++) {
      for (int turn = 0; turn < tasks.size(); turn++) {
        int task = (round + turn) % tasks.size();
        long start = System.nanoTime();
        tasks.get(task).accept(round);
        if (round >= warmUps) {
          seconds.get(task).add((System.nanoTime() - start) / 1e9);
        }
      }
    }
    return seconds.stream().map(Times::new).toList();
  }

  List<Double> medians(List<IntConsumer> tasks) {
    return time(tasks).stream().map(Times::median).toList();
  }
}
