package io.carbyne.index.bloom;

import java.util.Arrays;
import java.util.function.LongConsumer;

/** The distinct hashes of one page. */
final class HashSet64 {
  /** Zero marks a free slot, so a hash of zero is recorded in {@link #hasZero} instead. */
  private long[] slots = new long[1024];

  private boolean hasZero;
  private int used;

  int size() {
    return used + (hasZero ? 1 : 0);
  }

  void add(long hash) {
    if (hash == 0) {
      hasZero = true;
      return;
    }
    int mask = slots.length - 1;
    int slot = (int) hash & mask;
    while (slots[slot] != 0 && slots[slot] != hash) {
      slot = (slot + 1) & mask;
    }
    if (slots[slot] == 0) {
      slots[slot] = hash;
      if (++used > slots.length / 2) {
        long[] old = slots;
        slots = new long[2 * old.length];
        used = 0;
        Arrays.stream(old).filter(kept -> kept != 0).forEach(this::add);
      }
    }
  }

  /** Passes the hashes to the consumer, and empties the set. */
  void drain(LongConsumer consumer) {
    for (long hash : slots) {
      if (hash != 0) {
        consumer.accept(hash);
      }
    }
    if (hasZero) {
      consumer.accept(0);
    }
    Arrays.fill(slots, 0);
    hasZero = false;
    used = 0;
  }
}
