package io.carbyne.api;

import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What Carbyne's other modules need of this package. It is not for programs, and any release may
 * change it.
 *
 * @hidden
 */
@SuppressWarnings("InvalidBlockTag") // Error Prone does not know that Javadoc allows @hidden here.
public final class Internal {
  private Internal() {}

  /** How {@link Carbyne#create} finds {@code carbyne-sdk}. */
  public interface Provider {
    Carbyne create(Map<String, String> storageSettings);
  }

  /** What a condition does. */
  public enum Operation {
    EQUAL,
    LESS,
    GREATER,
    IN,
    IS_NULL,
    STARTS_WITH,
    ENDS_WITH,
    CONTAINS,
    TEXT_MATCH,
    AND,
    OR,
    NOT
  }

  /**
   * The top of a condition's tree.
   *
   * @param column empty if it tests none
   * @param values what it compares the column with, or the query of a text match
   * @param operands the parts of an AND, an OR or a NOT
   */
  public record Clause(
      Operation operation, String column, List<Object> values, List<Where> operands) {}

  /**
   * One level of partitions.
   *
   * @param unit null for partitions by value
   */
  public record Level(String column, @Nullable ChronoUnit unit) {}

  public static Clause clauseOf(Where condition) {
    return condition.clause();
  }

  public static List<Level> partitioningOf(TableSpec spec) {
    return spec.partitioning();
  }
}
