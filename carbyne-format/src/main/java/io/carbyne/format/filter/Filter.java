package io.carbyne.format.filter;

import io.carbyne.format.type.Value;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A condition on rows, in SQL's three-valued logic. A scan keeps the rows for which it is true.
 *
 * <p>There is no NOT node: {@link #negate} pushes it to the leaves, so nothing ever complements a
 * set of rows that "may match". A leaf names a column, or a field reached through structs only, and
 * its values are in that field's layout.
 */
public sealed interface Filter extends Serializable {
  /** Swaps true and false; unknown stays unknown. */
  Filter negate();

  /**
   * Whether none, some or all of some rows can match, judging by their statistics, which are looked
   * up by field id.
   */
  Match match(IntFunction<Statistics> statistics);

  /** The ids of the fields that this filter reads. */
  Set<Integer> columnIds();

  <R> R accept(Visitor<R> visitor);

  /** Has a method for each kind of {@link ValueTest}. */
  interface ValueTestVisitor<R> {
    R compare(Compare test);

    R in(In test);

    R joinKeys(JoinKeys test);

    R like(Like test);
  }

  /** Has a method for each kind of filter, so that the compiler finds a case that was missed. */
  interface Visitor<R> extends ValueTestVisitor<R> {
    R constant(Constant constant);

    R and(And and);

    R or(Or or);

    R isNull(IsNull test);

    R contains(Contains test);

    R atKey(AtKey test);

    R text(Text search);

    R rows(Rows rows);
  }

  /** A visitor that treats every kind of {@link Leaf} alike. */
  interface ShapeVisitor<R> extends Visitor<R> {
    R leaf(Leaf leaf);

    @Override
    default R isNull(IsNull test) {
      return leaf(test);
    }

    @Override
    default R compare(Compare test) {
      return leaf(test);
    }

    @Override
    default R in(In test) {
      return leaf(test);
    }

    @Override
    default R joinKeys(JoinKeys test) {
      return leaf(test);
    }

    @Override
    default R like(Like test) {
      return leaf(test);
    }
  }

  /** The filter with each leaf swapped for another filter. */
  default Filter mapLeaves(Function<Leaf, Filter> mapping) {
    return mapTests(test -> test instanceof Leaf leaf ? mapping.apply(leaf) : test);
  }

  /** Returns the filter with each node other than AND and OR replaced by another filter. */
  default Filter mapTests(UnaryOperator<Filter> mapping) {
    return mapping.apply(this);
  }

  /**
   * Whether the filter includes a text search, which costs about a thousand times as much as any
   * other test.
   */
  default boolean searchesText() {
    return false;
  }

  /** The IS NOT NULL test that every row passes if it passes this filter, if one is known. */
  default Optional<Filter> impliedNotNull() {
    return Optional.empty();
  }

  static Filter alwaysTrue() {
    return Constant.TRUE;
  }

  static Filter and(List<Filter> operands) {
    List<Filter> flat = flatten(operands, And.class, Constant.TRUE);
    return flat.size() > 1 ? new And(flat) : flat.isEmpty() ? Constant.TRUE : flat.get(0);
  }

  static Filter or(List<Filter> operands) {
    List<Filter> flat = flatten(operands, Or.class, Constant.FALSE);
    return flat.size() > 1 ? new Or(flat) : flat.isEmpty() ? Constant.FALSE : flat.get(0);
  }

  /**
   * SQL's IN. A NULL in the list makes it unknown, not false, for the values that are not there.
   */
  static Filter in(int columnId, Collection<Value> values, boolean listHasNull) {
    Filter in = new In(columnId, List.copyOf(values), false);
    return listHasNull ? or(List.of(in, Constant.UNKNOWN)) : in;
  }

  private static List<Filter> flatten(
      List<Filter> operands, Class<? extends Junction> kind, Constant neutral) {
    List<Filter> flat = new ArrayList<>();
    for (Filter operand : operands) {
      if (kind.isInstance(operand)) {
        flat.addAll(kind.cast(operand).operands());
      } else if (operand != neutral) {
        flat.add(operand);
      }
    }
    return flat;
  }

  /** A filter that has the same result for every row. */
  enum Constant implements Filter {
    TRUE,
    FALSE,
    UNKNOWN;

    public static Constant of(boolean truth) {
      return truth ? TRUE : FALSE;
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.constant(this);
    }

    @Override
    public Set<Integer> columnIds() {
      return Set.of();
    }

    @Override
    public Filter negate() {
      return this == TRUE ? FALSE : this == FALSE ? TRUE : UNKNOWN;
    }

    @Override
    public Match match(IntFunction<Statistics> statistics) {
      return this == TRUE ? Match.ALL : Match.NONE;
    }
  }

  /** AND or OR. */
  sealed interface Junction extends Filter {
    List<Filter> operands();

    @Override
    default boolean searchesText() {
      return operands().stream().anyMatch(Filter::searchesText);
    }

    @Override
    default Set<Integer> columnIds() {
      Set<Integer> ids = new LinkedHashSet<>();
      operands().forEach(operand -> ids.addAll(operand.columnIds()));
      return ids;
    }

    private Match match(IntFunction<Statistics> statistics, Match neutral, Match decisive) {
      Match result = neutral;
      for (Filter operand : operands()) {
        Match match = operand.match(statistics);
        if (match == decisive) {
          return decisive;
        }
        result = match == neutral ? result : Match.SOME;
      }
      return result;
    }
  }

  record And(List<Filter> operands) implements Junction {
    public And {
      operands = List.copyOf(operands);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.and(this);
    }

    @Override
    public Filter mapTests(UnaryOperator<Filter> mapping) {
      return and(operands.stream().map(operand -> operand.mapTests(mapping)).toList());
    }

    @Override
    public Filter negate() {
      return or(operands.stream().map(Filter::negate).toList());
    }

    @Override
    public Match match(IntFunction<Statistics> statistics) {
      return ((Junction) this).match(statistics, Match.ALL, Match.NONE);
    }
  }

  record Or(List<Filter> operands) implements Junction {
    public Or {
      operands = List.copyOf(operands);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.or(this);
    }

    @Override
    public Filter mapTests(UnaryOperator<Filter> mapping) {
      return or(operands.stream().map(operand -> operand.mapTests(mapping)).toList());
    }

    @Override
    public Filter negate() {
      return and(operands.stream().map(Filter::negate).toList());
    }

    @Override
    public Match match(IntFunction<Statistics> statistics) {
      return ((Junction) this).match(statistics, Match.NONE, Match.ALL);
    }
  }

  /** A condition on one field. */
  sealed interface Leaf extends Filter {
    int columnId();

    /** The same test of another field. */
    Leaf withColumn(int id);

    /** Whether the condition is true for a row that has this value, or null, in the field. */
    boolean holdsFor(@Nullable Value value);

    @Override
    default Set<Integer> columnIds() {
      return Set.of(columnId());
    }
  }

  /** IS NULL or, negated, IS NOT NULL. The field may be of a nested type. */
  record IsNull(int columnId, boolean negated) implements Leaf {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.isNull(this);
    }

    @Override
    public Leaf withColumn(int id) {
      return new IsNull(id, negated);
    }

    @Override
    public boolean holdsFor(@Nullable Value value) {
      return (value == null) != negated;
    }

    @Override
    public Filter negate() {
      return new IsNull(columnId, !negated);
    }

    @Override
    public Match match(IntFunction<Statistics> statistics) {
      Statistics column = statistics.apply(columnId);
      long matching = negated ? column.valueCount() - column.nullCount() : column.nullCount();
      return matching == 0 ? Match.NONE : matching == column.valueCount() ? Match.ALL : Match.SOME;
    }
  }

  /** A leaf that is unknown for a null, and true or false for every value. */
  sealed interface ValueTest extends Leaf {
    /** Whether none, some or all of the values within these bounds can pass. */
    Match matchBetween(Value min, Value max);

    <R> R acceptTest(ValueTestVisitor<R> visitor);

    @Override
    default <R> R accept(Visitor<R> visitor) {
      return acceptTest(visitor);
    }

    @Override
    default boolean holdsFor(@Nullable Value value) {
      return value != null && test(value);
    }

    @Override
    default Optional<Filter> impliedNotNull() {
      return Optional.of(new IsNull(columnId(), true));
    }

    default boolean test(Value value) {
      return matchBetween(value, value) == Match.ALL;
    }

    @Override
    default Match match(IntFunction<Statistics> statistics) {
      Statistics column = statistics.apply(columnId());
      if (!column.hasValues()) {
        return Match.NONE;
      }
      Value min = column.min();
      Value max = column.max();
      // An inexact bound is only wider than the true one, so the result is still valid.
      Match match = min == null || max == null ? Match.SOME : matchBetween(min, max);
      return match == Match.ALL && column.nullCount() > 0 ? Match.SOME : match;
    }
  }

  /** Compares a field, on the left, with a value, on the right. */
  record Compare(int columnId, Operator operator, Value value) implements ValueTest {
    @Override
    public <R> R acceptTest(ValueTestVisitor<R> visitor) {
      return visitor.compare(this);
    }

    @Override
    public Leaf withColumn(int id) {
      return new Compare(id, operator, value);
    }

    @Override
    public Filter negate() {
      // Sound for floats too, because NaN has a place in our order.
      return new Compare(columnId, operator.opposite(), value);
    }

    @Override
    public Match matchBetween(Value min, Value max) {
      int highest = Integer.signum(max.compareTo(value));
      boolean any = false;
      boolean all = true;
      for (int sign = Integer.signum(min.compareTo(value)); sign <= highest; sign++) {
        any |= operator.accepts(sign);
        all &= operator.accepts(sign);
      }
      return !any ? Match.NONE : all ? Match.ALL : Match.SOME;
    }
  }

  /** IN or, negated, NOT IN. The values are kept sorted and distinct. */
  record In(int columnId, List<Value> values, boolean negated) implements ValueTest {
    public In {
      values = List.copyOf(new TreeSet<>(values));
    }

    @Override
    public <R> R acceptTest(ValueTestVisitor<R> visitor) {
      return visitor.in(this);
    }

    @Override
    public Leaf withColumn(int id) {
      return new In(id, values, negated);
    }

    @Override
    public Filter negate() {
      return new In(columnId, values, !negated);
    }

    @Override
    public Match matchBetween(Value min, Value max) {
      int found = Collections.binarySearch(values, min);
      int first = found >= 0 ? found : -found - 1;
      if (first == values.size() || values.get(first).compareTo(max) > 0) {
        return negated ? Match.ALL : Match.NONE;
      }
      if (min.compareTo(max) == 0) {
        return negated ? Match.NONE : Match.ALL;
      }
      return Match.SOME;
    }
  }

  /**
   * Whether an integer, string or binary value may be among a join's keys. It lets some other
   * values through, so it reduces the join's input but cannot be negated.
   */
  record JoinKeys(int columnId, KeySet.Source keys) implements ValueTest {
    @Override
    public <R> R acceptTest(ValueTestVisitor<R> visitor) {
      return visitor.joinKeys(this);
    }

    @Override
    public Leaf withColumn(int id) {
      return new JoinKeys(id, keys);
    }

    @Override
    public Filter negate() {
      throw new IllegalStateException("A join's keys cannot be complemented");
    }

    @Override
    public Match matchBetween(Value min, Value max) {
      if (min instanceof Value.Integral low) {
        return keys.get().matchBetween(low.value(), ((Value.Integral) max).value());
      } else if (!min.equals(max)) {
        return Match.SOME;
      }
      byte[] only = ((Value.Bytes) min).value();
      return keys.get().mayHold(KeySet.hash(only, 0, only.length)) ? Match.ALL : Match.NONE;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof JoinKeys that
          && columnId == that.columnId
          && keys.get().equals(that.keys.get());
    }

    @Override
    public int hashCode() {
      return columnId;
    }
  }

  /** Whether a string or binary value fits a pattern or, negated, does not. */
  record Like(int columnId, Wildcards pattern, boolean negated) implements ValueTest {
    @Override
    public <R> R acceptTest(ValueTestVisitor<R> visitor) {
      return visitor.like(this);
    }

    @Override
    public Leaf withColumn(int id) {
      return new Like(id, pattern, negated);
    }

    @Override
    public Filter negate() {
      return new Like(columnId, pattern, !negated);
    }

    @Override
    public Match matchBetween(Value min, Value max) {
      Match match = pattern.matchBetween(((Value.Bytes) min).value(), ((Value.Bytes) max).value());
      return !negated || match == Match.SOME ? match : match == Match.ALL ? Match.NONE : Match.ALL;
    }

    @Override
    public boolean test(Value value) {
      byte[] bytes = ((Value.Bytes) value).value();
      return pattern.matches(bytes, 0, bytes.length) != negated;
    }
  }

  /**
   * Whether an array contains any of some elements, or a map any of some keys. The result is
   * unknown for a null array or map, and for an array that contains none of them but does contain a
   * null.
   *
   * @param members names the field of the elements or keys, and is not negated
   */
  record Contains(int listId, In members, boolean negated) implements Filter {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.contains(this);
    }

    @Override
    public Optional<Filter> impliedNotNull() {
      return Optional.of(new IsNull(listId, true));
    }

    @Override
    public Set<Integer> columnIds() {
      return new LinkedHashSet<>(List.of(listId, members.columnId()));
    }

    @Override
    public Filter negate() {
      return new Contains(listId, members, !negated);
    }

    @Override
    public Match match(IntFunction<Statistics> statistics) {
      Statistics lists = statistics.apply(listId);
      if (!lists.hasValues()) {
        return Match.NONE;
      } else if (members.match(statistics) != Match.NONE) {
        return Match.SOME;
      } else if (!negated) {
        return Match.NONE;
      }
      long nulls = lists.nullCount() + statistics.apply(members.columnId()).nullCount();
      return nulls == 0 ? Match.ALL : Match.SOME;
    }
  }

  /**
   * A test of what a map has under a key: the first such value, or null if there is none.
   *
   * @param test names the field of the values
   */
  record AtKey(int mapId, int keyId, Value key, Leaf test) implements Filter {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.atKey(this);
    }

    @Override
    public Set<Integer> columnIds() {
      return new LinkedHashSet<>(List.of(mapId, keyId, test.columnId()));
    }

    @Override
    public Filter negate() {
      return new AtKey(mapId, keyId, key, (Leaf) test.negate());
    }

    /** The test of an entry's key. */
    public In keyTest() {
      return new In(keyId, List.of(key), false);
    }

    /** Whether the filter is true for a map that lacks the key. */
    public boolean holdsIfAbsent() {
      return test.holdsFor(null);
    }

    @Override
    public Optional<Filter> impliedNotNull() {
      return holdsIfAbsent() ? Optional.empty() : Optional.of(new IsNull(mapId, true));
    }

    @Override
    public Match match(IntFunction<Statistics> statistics) {
      if (keyTest().match(statistics) == Match.NONE) {
        return holdsIfAbsent() ? Match.ALL : Match.NONE;
      }
      return holdsIfAbsent() || test.match(statistics) != Match.NONE ? Match.SOME : Match.NONE;
    }
  }

  /** A search in some string columns. It is never unknown: a null has no words. */
  record Text(List<Integer> textColumns, Test test, boolean negated) implements Filter {
    /** The query of a text search. */
    public interface Test extends Serializable {
      /** A test of one row's values in those columns, for one thread. */
      Predicate<List<@Nullable String>> newMatcher();
    }

    private record WithConstant(Test test, int position, @Nullable String value) implements Test {
      @Override
      public Predicate<List<@Nullable String>> newMatcher() {
        Predicate<List<@Nullable String>> matcher = test.newMatcher();
        return others -> {
          List<@Nullable String> values = new ArrayList<>(others);
          values.add(position, value);
          return matcher.test(values);
        };
      }
    }

    public Text {
      textColumns = List.copyOf(textColumns);
    }

    /** The search in rows that all have one value in the column at this position. */
    public Text withConstant(int position, @Nullable String value) {
      List<Integer> others = new ArrayList<>(textColumns);
      others.remove(position);
      return new Text(others, new WithConstant(test, position, value), negated);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.text(this);
    }

    @Override
    public boolean searchesText() {
      return true;
    }

    @Override
    public Set<Integer> columnIds() {
      return new LinkedHashSet<>(textColumns);
    }

    @Override
    public Filter negate() {
      return new Text(textColumns, test, !negated);
    }

    @Override
    public Match match(IntFunction<Statistics> statistics) {
      return Match.SOME;
    }
  }

  /**
   * The rows of one file that an index selected. They may include rows that do not match, so this
   * filter cannot be negated.
   */
  record Rows(Selection rows) implements Filter {
    /** Some rows, by their place in the file. */
    public interface Selection extends Serializable {
      /**
       * Clears the bits of the rows that are not selected. Bit 0 of the first word is row {@code
       * from}.
       */
      void narrow(int from, int to, long[] bits);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.rows(this);
    }

    @Override
    public Set<Integer> columnIds() {
      return Set.of();
    }

    @Override
    public Filter negate() {
      throw new IllegalStateException("Rows that an index chose cannot be complemented");
    }

    @Override
    public Match match(IntFunction<Statistics> statistics) {
      return Match.SOME;
    }
  }
}
