package io.carbyne.cli.race;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * The schedule on which things are timed against each other. Each runs once in every round, so that
 * a busy moment on the machine affects them all alike.
 *
 * @param warmUps the first rounds, whose times are thrown away
 * @param timed the rounds after those
 */
public record Rounds(int warmUps, int timed) {
  public Rounds {
    if (warmUps < 0 || timed < 1) {
      throw new IllegalArgumentException(
          "Cannot run %s rounds after %s warm-ups. Give 1 round or more, and 0 warm-ups or more."
              .formatted(timed, warmUps));
    }
  }

  public int total() {
    return warmUps + timed;
  }

  /** The order in which some things run in a round. The first place rotates among them. */
  public static int[] order(int round, int count) {
    return IntStream.range(0, count).map(turn -> (round + turn) % count).toArray();
  }

  /** The times that count, given the seconds of every round. */
  public Times afterWarmUp(double[] seconds) {
    return new Times(Arrays.stream(seconds).skip(warmUps).boxed().toList());
  }

  String describe(int round) {
    return round < warmUps
        ? "warm-up %s of %s".formatted(round + 1, warmUps)
        : "round %s of %s".formatted(round - warmUps + 1, timed);
  }
}
