package io.carbyne.core.meta;

import java.util.ArrayList;
import java.util.List;

/**
 * How far back commits have reached. A write begins at one version and commits at a later one, and
 * a restore brings back the files of an older version. Clean-up must read the commits that reach
 * below its horizon, and this lets it skip all the others.
 *
 * @param newest element k is the newest commit whose reach, rounded up to a power of two, is 2^k
 */
public record Reaches(List<Long> newest) {
  public Reaches {
    newest = List.copyOf(newest);
  }

  /** Adds a commit that relies on an older version. */
  public Reaches with(long commit, long older) {
    int power = Long.SIZE - Long.numberOfLeadingZeros(commit - older - 1);
    List<Long> changed = new ArrayList<>(newest);
    while (changed.size() <= power) {
      changed.add(0L);
    }
    changed.set(power, commit);
    return new Reaches(changed);
  }

  /**
   * A version, from the horizon on, after which no commit relies on a version below the horizon.
   */
  public long lastReachingBelow(long horizon) {
    long last = horizon;
    for (int power = 0; power < newest.size(); power++) {
      last = Math.max(last, Math.min(newest.get(power), horizon - 1 + (1L << power)));
    }
    return last;
  }
}
