package io.carbyne.core.plan;

import io.carbyne.core.expr.TimeFunction;
import io.carbyne.core.meta.DataMap;
import io.carbyne.format.type.Field;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A change to a table that would make one scan of it read less.
 *
 * @param rowsNow how many rows statistics and indexes now leave the scan to look at
 * @param rowsAfter an estimate of the same after the change
 * @param reason a sentence or two for the user
 */
public record Advice(Change change, long rowsNow, long rowsAfter, String reason) {
  /** What to do. An engine spells it in its own statements. */
  public sealed interface Change {}

  /** Create an index. */
  public record NewIndex(String kind, List<Field> columns) implements Change {}

  /** Create a pre-aggregate of the query's aggregates. */
  public record NewView(List<ViewKey> keys) implements Change {}

  /** A column that a pre-aggregate is grouped by, or a time that is truncated to a unit. */
  public record ViewKey(Field column, @Nullable TimeFunction unit) {}

  /** Build an index or a pre-aggregate for the files that it does not cover. */
  public record Refresh(DataMap dataMap) implements Change {}

  /** Sort or cluster the table by some columns, and then rewrite its files. */
  public record NewOrder(List<Field> columns, boolean clustered) implements Change {}

  /** Rewrite the files that are not in the order that the table has. */
  public record Rewrite() implements Change {}

  /** By what factor the rows to read would fall. */
  public double gain() {
    return (double) rowsNow / Math.max(1, rowsAfter);
  }
}
