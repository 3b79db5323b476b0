package io.carbyne.spark.differential;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Random histories of all features together give the answers that plain rows give, and between them
 * make every rule fire. By default a few seeds run. These properties choose others:
 *
 * <ul>
 *   <li>{@code -Ddifferential.seed=N} runs that seed alone.
 *   <li>{@code -Ddifferential.queries=12,40} then runs only the queries with those numbers, and the
 *       statements before them.
 *   <li>{@code -Ddifferential.minutes=M} runs one seed after another for that long.
 * </ul>
 */
class DifferentialTest {
  private static final int DEFAULT_SEED_COUNT = 3;
  private static final Long SEED = Long.getLong("differential.seed");
  private static final Long MINUTES = Long.getLong("differential.minutes");
  private static final List<Integer> QUERIES =
      Pattern.compile("\\d+")
          .matcher(System.getProperty("differential.queries", ""))
          .results()
          .map(number -> Integer.valueOf(number.group()))
          .toList();

  private final Tally tally = new Tally();

  @TempDir Path folder;

  @TestFactory
  Stream<DynamicTest> answersAreThoseOfPlainRows() {
    Stream<DynamicTest> histories =
        seeds().mapToObj(seed -> dynamicTest("seed " + seed, () -> run(seed)));
    Stream<DynamicTest> coverage =
        SEED != null && MINUTES == null
            ? Stream.of()
            : Stream.of(
                dynamicTest("every rule fired", () -> assertThat(tally.neverFired()).isEmpty()),
                dynamicTest(
                    "most queries had rows",
                    () -> assertThat(tally.mostQueriesHadRows()).isTrue()));
    return Stream.concat(histories, coverage).onClose(() -> System.out.println(tally));
  }

  private static LongStream seeds() {
    if (MINUTES == null) {
      return SEED == null ? LongStream.range(0, DEFAULT_SEED_COUNT) : LongStream.of(SEED);
    }
    long end = System.nanoTime() + Duration.ofMinutes(MINUTES).toNanos();
    return LongStream.iterate(
        SEED == null ? 0 : SEED, seed -> System.nanoTime() - end < 0, seed -> seed + 1);
  }

  private void run(long seed) {
    tally.seed();
    try (Twins twins = new Twins(tally)) {
      Checker checker = new Checker(seed, twins, tally, QUERIES);
      try {
        History.run(seed, twins, checker, folder.resolve("seed" + seed));
      } catch (Exception | AssertionError e) {
        checker.statementFailed(e);
      }
      checker.assertNoFailures();
    }
  }
}
