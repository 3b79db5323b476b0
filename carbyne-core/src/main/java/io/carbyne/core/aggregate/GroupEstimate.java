package io.carbyne.core.aggregate;

import io.carbyne.core.exec.Aggregator;
import io.carbyne.core.exec.ColumnPaths;
import io.carbyne.core.expr.Aggregation;
import io.carbyne.core.expr.Expr;
import io.carbyne.core.expr.Measure;
import io.carbyne.core.meta.Segment;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.scan.TableReader;
import io.carbyne.core.scan.TableScan;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.BatchReader;
import io.carbyne.format.vector.LongVector;
import java.util.List;
import java.util.function.Consumer;

/**
 * Guesses how many groups some keys make, from two samples of neighbouring rows. No answer depends
 * on it. It takes the largest of three estimates, since each is too low for some data:
 *
 * <ul>
 *   <li>Capture and recapture, from the groups that the samples share, is too low for skewed keys.
 *   <li>Chao's estimate, from the groups seen once and twice, is too low for keys that come in
 *       runs, and for a long tail.
 *   <li>Heaps' law, by which a long tail grows as a power of the rows, applies only where a few
 *       keys are common and nearly all others are seen once.
 * </ul>
 */
public record GroupEstimate(TableReader table, Snapshot snapshot, List<Expr> keys) {
  private static final int SAMPLE_ROWS = 2048;
  private static final int LARGE_SAMPLE_ROWS = 8192;

  /** How many groups a sample has, and how many of those have exactly one row and exactly two. */
  private static final class Census implements Consumer<Batch> {
    long rows;
    long groups;
    long once;
    long twice;

    /**
     * Among equally likely keys, the groups of three rows would follow from those of one and two.
     */
    boolean hasLongTail() {
      double thriceIfUniform = 2.0 * twice * twice / (3.0 * Math.max(1, once));
      return once > 0.85 * groups && groups - once - twice > 2 * thriceIfUniform + 10;
    }

    @Override
    public void accept(Batch partials) {
      LongVector counts = (LongVector) partials.column(partials.columns().size() - 1);
      groups += counts.size();
      for (int row = 0; row < counts.size(); row++) {
        rows += counts.get(row);
        once += counts.get(row) == 1 ? 1 : 0;
        twice += counts.get(row) == 2 ? 1 : 0;
      }
    }
  }

  /**
   * An estimate.
   *
   * @param rowsPerGroup among neighbouring rows. It is high also where many keys each come in one
   *     run
   */
  public record Guess(long groups, double rowsPerGroup) {}

  /** Estimates the groups among this many of the table's rows. */
  public Guess among(long rows) {
    if (keys.isEmpty() || snapshot.liveSegments().isEmpty()) {
      return new Guess(1, (double) rows);
    }
    Guess guess = among(rows, SAMPLE_ROWS);
    // Where most keys are rare, a small sample cannot tell thousands of them from millions.
    return guess.groups > 4 * SAMPLE_ROWS && guess.groups < rows / 10
        ? among(rows, LARGE_SAMPLE_ROWS)
        : guess;
  }

  private Guess among(long rows, int sampleRows) {
    Census first = new Census();
    Census second = new Census();
    Census both = new Census();
    Aggregator together = counter(both);
    if (!sample(0.25, sampleRows, counter(first), together)
        || !sample(0.75, sampleRows, counter(second), together)) {
      return new Guess(rows, 1);
    }
    together.flush();
    long shared = first.groups + second.groups - both.groups;
    double recaptured =
        shared == 0
            ? rows * (double) both.groups / (2 * sampleRows)
            : (double) first.groups * second.groups / shared;
    double chao = both.groups + both.once * (both.once - 1.0) / (2 * (both.twice + 1));
    double heaps =
        both.hasLongTail()
            ? both.groups
                * Math.pow((double) rows / (2 * sampleRows), (double) both.once / both.groups)
            : 0;
    return new Guess(
        (long) Math.min((double) rows, 1 + Math.max(Math.max(recaptured, chao), heaps)),
        (double) both.rows / (first.groups + second.groups));
  }

  private Aggregation counts() {
    return new Aggregation(List.of(), keys, List.of(Measure.ROWS));
  }

  private Aggregator counter(Census census) {
    return new Aggregator(counts(), Aggregator.Aim.FEWEST_ROWS, Long.MAX_VALUE, census);
  }

  /**
   * Counts the rows at some place between 0 and 1. Returns false if there are none, or a key fails.
   */
  private boolean sample(double place, int rows, Aggregator alone, Aggregator together) {
    List<Segment> segments = snapshot.liveSegments();
    ColumnPaths leaves = new ColumnPaths(snapshot.definition().schema(), counts().columns());
    TableScan scan =
        table
            .scan(snapshot, List.of(segments.get((int) (place * segments.size()))))
            .sample(place, rows);
    boolean any = false;
    try (BatchReader batches = scan.read(leaves.projection())) {
      for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
        any = true;
        if (!count(leaves.of(batch), alone, together)) {
          return false;
        }
      }
    }
    alone.flush();
    return any;
  }

  private static boolean count(Batch batch, Aggregator alone, Aggregator together) {
    try {
      return alone.add(batch) && together.add(batch);
    } catch (RuntimeException engineRefusesARow) {
      // The sample ignores the query's filter, so the query itself may never meet that row.
      return false;
    }
  }
}
