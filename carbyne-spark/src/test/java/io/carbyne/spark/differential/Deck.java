package io.carbyne.spark.differential;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** Deals its items in a random order, each once before any comes again. */
final class Deck<T> {
  private final Dice dice;
  private final List<T> items;
  private final Deque<T> left = new ArrayDeque<>();

  Deck(Dice dice, List<T> items) {
    this.dice = dice;
    this.items = items;
  }

  T deal() {
    if (left.isEmpty()) {
      left.addAll(dice.shuffled(items));
    }
    return left.pop();
  }
}
