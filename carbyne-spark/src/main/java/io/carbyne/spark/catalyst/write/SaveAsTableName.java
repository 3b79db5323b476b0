package io.carbyne.spark.catalyst.write;

import java.util.List;

/**
 * Tells the plan of {@code saveAsTable} from that of {@code createOrReplace}. Spark makes the two
 * alike, but each holds the very string that the parser gave its caller for the table's name.
 */
public final class SaveAsTableName {
  private static final ThreadLocal<String> LAST = new ThreadLocal<>();

  private SaveAsTableName() {}

  public static void remember(List<String> name) {
    LAST.set(name.get(name.size() - 1));
  }

  /** Whether a plan's name came from {@code saveAsTable}. One that is merely equal did not. */
  @SuppressWarnings("ReferenceEquality")
  public static boolean is(List<String> name) {
    return name.get(name.size() - 1) == LAST.get();
  }
}
