package io.carbyne.spark.differential;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Random histories of all features together give the answers that plain rows give. With {@code
 * -Ddifferential.minutes=M}, whole histories run for that long, from {@code -Ddifferential.seed=N}
 * on. With a seed alone, just that history runs. With neither, the start of one does.
 */
class DifferentialTest {
  private static final Long SEED = Long.getLong("differential.seed");
  private static final Long MINUTES = Long.getLong("differential.minutes");
  private static final int STEPS_OF_A_SHORT_RUN = 8;

  private final Tally tally = new Tally();
  private final List<Long> failed = new ArrayList<>();

  @TempDir Path folder;

  @Test
  void answersAreThoseOfPlainRows() {
    boolean isShort = SEED == null && MINUTES == null;
    long end = System.nanoTime() + Duration.ofMinutes(MINUTES == null ? 0 : MINUTES).toNanos();
    long seed = SEED == null ? 0 : SEED;
    do {
      run(seed++, isShort ? STEPS_OF_A_SHORT_RUN : Integer.MAX_VALUE);
    } while (System.nanoTime() - end < 0);
    System.out.println(tally);

    assertThat(failed).as("the seeds that failed, whose statements are printed above").isEmpty();
    if (isShort || MINUTES != null) {
      assertThat(tally.used())
          .contains("lookup", "bloomfilter", "bitmap", "lucene", "preaggregate");
      assertThat(tally.mostQueriesHadRows()).isTrue();
    }
  }

  private void run(long seed, int maxSteps) {
    tally.seed();
    try (Twins twins = new Twins(tally, History.hasLargeTable(seed))) {
      try {
        History.run(seed, twins, folder.resolve("seed" + seed), maxSteps);
      } catch (Exception | AssertionError e) {
        failed.add(seed);
        System.out.printf("Seed %s failed after:%n%s%n", seed, twins.journal());
        e.printStackTrace(System.out);
      }
    }
  }
}
