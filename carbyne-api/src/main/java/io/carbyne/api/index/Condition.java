package io.carbyne.api.index;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A predicate that a query applies to rows. Columns are identified by their position in the index.
 * Later releases may add kinds of condition, so an index must ignore the kinds that it does not
 * know.
 */
public interface Condition extends Serializable {
  /**
   * The value equals one of these keys, which are sorted and distinct. An equality has a single
   * key. For an array, some element equals one of them, and for a map, some key does.
   */
  record In(int column, List<Key> keys) implements Condition {
    public In {
      keys = List.copyOf(keys);
    }
  }

  /**
   * The value is not null and lies within the bounds. A null bound means that the range is open on
   * that side. A prefix match is offered as a range too. Outside an {@link Or}, at most one range
   * is offered for each column.
   */
  record Range(
      int column, @Nullable Key low, boolean includesLow, @Nullable Key high, boolean includesHigh)
      implements Condition {}

  /**
   * {@code TEXT_MATCH}.
   *
   * @param columns the position of each of the query's columns
   */
  record Text(TextQuery query, List<Integer> columns) implements Condition {
    public Text {
      columns = List.copyOf(columns);
    }
  }

  /** The value is null. */
  record IsNull(int column) implements Condition {}

  /**
   * A test of what a map has under a key: the first such value, or null if there is none.
   *
   * @param test an {@link In}, {@link Range} or {@link IsNull} that names the map's column
   */
  record AtKey(Key key, Condition test) implements Condition {}

  /**
   * An {@link In} or {@link IsNull}, perhaps inside an {@link AtKey}, is false. As in SQL, an
   * {@code In} is neither true nor false of a null, or of an array that has a null and none of the
   * keys.
   */
  record Not(Condition test) implements Condition {}

  /** At least one of some alternatives holds. Each is a list of conditions that must all hold. */
  record Or(List<List<Condition>> alternatives) implements Condition {
    public Or {
      alternatives = alternatives.stream().map(List::copyOf).toList();
    }
  }
}
