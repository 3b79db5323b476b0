package io.carbyne.spark.differential;

import static java.util.stream.Collectors.joining;

import io.carbyne.format.type.Field;
import io.carbyne.format.type.Kind;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Conditions whose constants mostly come from the rows, so that they lie on the edges. */
record Conditions(Dice dice, RandomRows rows) {
  private static final List<String> OPERATORS =
      List.of("=", "=", "=", "<>", "<", "<=", ">", ">=", "<=>");

  /** Of other types than the column's, or past its range. */
  private static final List<String> ODD_NUMBERS =
      List.of(
          "0",
          "0.5",
          "-1.005",
          "128",
          "2147483648",
          "double('-0.0')",
          "double('NaN')",
          "1e19",
          "0.1F");

  private static final List<String> ODD_TIMES =
      List.of(
          "DATE '2024-03-10'",
          "TIMESTAMP '2024-11-03 01:30:00'",
          "TIMESTAMP_NTZ '2024-03-10 02:30:00'",
          "TIMESTAMP '1970-01-01 00:00:00'");

  /** Spark's sets, which it uses for longer lists, take the two zeros for different values. */
  private static final int MAX_REALS_IN_A_LIST = 8;

  String any(State state) {
    return tree(state, dice.pick(0, 0, 0, 1, 1, 2));
  }

  private String tree(State state, int depth) {
    String not = dice.perhaps(5, "NOT ");
    if (depth == 0) {
      return not + "(" + (dice.oneIn(3) ? ofAnyKind(state) : on(state, column(state))) + ")";
    }
    return "%s(%s %s %s)"
        .formatted(
            not, tree(state, depth - 1), dice.pick("AND", "OR"), tree(state, dice.below(depth)));
  }

  /** A condition of the kind under AND, OR and NOT, with others that can be pushed down too. */
  String around(FilterKind kind, State state) {
    return dice.pick(
            "(NOT (%s))",
            "((%s) AND (%s))",
            "((%s) OR (%s))",
            "(NOT (%s) OR (%s))",
            "(NOT ((%s) AND (%s)))",
            "(NOT ((%s) OR (%s)))",
            "(((%s) OR (%s)) AND NOT (%s))",
            "((NOT (%s) AND (%s)) OR (%s))")
        .formatted(of(kind, state), ofAnyKind(state), ofAnyKind(state));
  }

  private String ofAnyKind(State state) {
    return of(dice.pick(FilterKind.values()), state);
  }

  /** A condition of the kind, or a comparison if the table has no column for that kind. */
  String of(FilterKind kind, State state) {
    Column atomic = dice.pick(state.columns(Column::isAtomic));
    return switch (kind) {
      case COMPARISON -> compare(atomic.sql(), literal(atomic.field()));
      case NULL_TEST -> column(state).in(dice.pick("@ IS NULL", "@ IS NOT NULL"));
      case SHORT_LIST -> in(atomic);
      case LONG_LIST -> inLongList(state, atomic);
      case LIKE -> dice.oneIn(2) ? likeWords() : like(dice.pick(state.columns(Column::isText)));
      case ARRAY -> onEntries(state, column -> column.is(Kind.ARRAY));
      case MAP -> onEntries(state, column -> column.is(Kind.MAP));
      case TEXT -> search();
    };
  }

  /** Any condition, but on a large table mostly one that keeps the plain query quick. */
  String sparing(State state) {
    String condition = dice.oneIn(2) ? "true" : any(state);
    return state.count() > 10_000 && !dice.oneIn(4)
        ? condition + " AND " + fewIds(state, 5000)
        : condition;
  }

  /** A condition that few enough rows pass for the driver to fetch them, perhaps by an index. */
  String fewRows(State state) {
    List<Derived> indexes = state.derived().stream().filter(Derived::isIndex).toList();
    return indexes.isEmpty() || dice.oneIn(2)
        ? fewIds(state, 200)
        : aimedAt(state, dice.pick(indexes)) + " AND id < " + dice.pick(2000, 9000);
  }

  private Column column(State state) {
    List<Integer> indexed =
        state.derived().stream().flatMap(derived -> derived.indexed().stream()).toList();
    return indexed.isEmpty() || dice.oneIn(2)
        ? dice.pick(state.columns())
        : state.column(dice.pick(indexed));
  }

  /** One that the index can answer. */
  String aimedAt(State state, Derived index) {
    List<Column> columns = index.indexed().stream().map(state::column).toList();
    Column column = dice.pick(columns);
    if (index.name().startsWith("lucene")) {
      return search();
    } else if (index.name().startsWith("grid")) {
      return columns.stream().map(this::between).collect(joining(" AND "));
    }
    return column.isAtomic() ? column.sql() + " = " + literal(column.field()) : on(state, column);
  }

  private String search() {
    return "TEXT_MATCH('%s')"
        .formatted(
            String.join(dice.pick(" AND ", " OR ", " AND NOT "), dice.some(1, 2, this::words)));
  }

  private String words() {
    String word = dice.pick(RandomRows.WORDS);
    return RandomFields.NOTE
        + ":"
        + dice.pick(
            word,
            word.substring(0, 3) + "*",
            "\"%s %s\"".formatted(word, dice.pick(RandomRows.WORDS)));
  }

  String on(State state, Column column) {
    if (dice.oneIn(10) || !(column.isAtomic() || column.isFlatList())) {
      return column.in(dice.pick("@ IS NULL", "@ IS NOT NULL"));
    } else if (column.isFlatList()) {
      return onEntries(column);
    }
    Column other = dice.pick(state.columns(each -> each.type().equals(column.type())));
    return dice.oneIn(12) && column.comparesWith(other)
        ? compare(column.sql(), other.sql())
        : againstConstants(column);
  }

  /** A condition on an atomic value that names no other. */
  String againstConstants(Column column) {
    return switch (dice.below(11)) {
      case 0, 1 -> in(column);
      case 2 -> between(column);
      case 4 -> onKey(column, dice.pick(FieldExpression.keys(column)));
      case 5, 6 ->
          column.isText()
              ? like(column)
              : column.isNumber() || column.isTime()
                  ? compare(column.sql(), dice.pick(column.isTime() ? ODD_TIMES : ODD_NUMBERS))
                  : in(column);
      case 7 -> compare(literal(column.field()), column.sql());
      default -> compare(column.sql(), literal(column.field()));
    };
  }

  /** A test of a column's key against the same key of a constant. */
  String onKey(Column column, String pattern) {
    String constant = pattern.replace("@", literal(column.field()));
    return compare(
        dice.oneIn(3) && pattern.startsWith("date_trunc")
            ? column.sql()
            : "(" + column.in(pattern) + ")",
        "(" + constant + ")");
  }

  private String onEntries(State state, Predicate<Column> fits) {
    List<Column> lists = state.columns(fits.and(Column::isFlatList));
    return lists.isEmpty() ? of(FilterKind.COMPARISON, state) : onEntries(dice.pick(lists));
  }

  private String onEntries(Column list) {
    Field first = list.type().children().get(0);
    if (list.is(Kind.ARRAY)) {
      // Spark finds no common type for two arrays of decimals.
      return dice.oneIn(2) || first.type().kind() == Kind.DECIMAL
          ? "array_contains(%s, %s)".formatted(list.sql(), literal(first))
          : "arrays_overlap(%s, array(%s))".formatted(list.sql(), literals(first, 3));
    }
    String key = literal(first);
    Column entry = new Column(list.sql() + "[" + key + "]", list.type().children().get(1));
    return switch (dice.below(4)) {
      case 0 -> "map_contains_key(%s, %s)".formatted(list.sql(), key);
      case 1 -> in(entry);
      case 2 -> entry.sql() + dice.pick(" IS NULL", " IS NOT NULL");
      default -> compare(entry.sql(), literal(entry.field()));
    };
  }

  private String in(Column column) {
    int most = dice.oneIn(4) ? column.isReal() ? MAX_REALS_IN_A_LIST : 40 : 3;
    return "%s %sIN (%s%s)"
        .formatted(
            column.sql(),
            dice.perhaps(4, "NOT "),
            literals(column.field(), most),
            dice.perhaps(8, ", NULL"));
  }

  /** A list that Spark turns into a set. Ids stand in for floats, whose zeros a set tells apart. */
  private String inLongList(State state, Column column) {
    int length = dice.pick(15, 60, 60, 400);
    boolean ofIds =
        dice.oneIn(3)
            || column.isReal()
            || (column.field().isCollated() && state.count() * length > 100_000);
    Column tested = ofIds ? state.column(dice.pick(RandomFields.ID, RandomFields.REF)) : column;
    Stream<String> values =
        ofIds
            ? dice.random()
                .ints(length, 0, 2 * (int) state.count() + length)
                .mapToObj(Integer::toString)
            : rows.several(column.field(), length).map(RandomAtoms::literal);
    return "%s %sIN (%s%s)"
        .formatted(
            tested.sql(),
            dice.perhaps(4, "NOT "),
            values.collect(joining(", ")),
            dice.perhaps(8, ", NULL"));
  }

  /** A pattern that is more than a prefix, a suffix or a substring. */
  private String likeWords() {
    return "%s LIKE '%s%s%%%s%%'"
        .formatted(
            RandomFields.NOTE,
            dice.perhaps(2, "%"),
            dice.pick(RandomRows.WORDS).substring(0, 2),
            dice.pick(RandomRows.WORDS).substring(2));
  }

  private String between(Column column) {
    // Spark's BETWEEN loses track of a collation.
    return (column.field().isCollated()
            ? "(%1$s >= %2$s AND %1$s <= %3$s)"
            : "%s BETWEEN %s AND %s")
        .formatted(column.sql(), literal(column.field()), literal(column.field()));
  }

  private String like(Column column) {
    int[] letters = ((String) rows.likely(column.field())).codePoints().toArray();
    int cut = dice.between(0, letters.length);
    String head = escaped(new String(letters, 0, cut));
    String tail = escaped(new String(letters, cut, letters.length - cut));
    return column.sql()
        + " LIKE "
        + RandomAtoms.literal(
            dice.pick(
                head + "%",
                head + "%",
                "%" + tail,
                "%" + tail + "%",
                head + "%" + tail,
                "%" + head + "%" + tail + "%",
                head + "_%"));
  }

  private static String escaped(String text) {
    return text.replaceAll("[\\\\%_]", "\\\\$0");
  }

  String compare(String left, String right) {
    return left + " " + dice.pick(OPERATORS) + " " + right;
  }

  String literal(Field field) {
    return RandomAtoms.literal(rows.likely(field));
  }

  private String literals(Field field, int most) {
    return String.join(", ", dice.some(1, most, () -> literal(field)));
  }

  /** Up to so many neighbouring ids. */
  String fewIds(State state, int most) {
    long first =
        ((Number) rows.known(state.column(RandomFields.ID).field())).longValue()
            % Integer.MAX_VALUE;
    return "id BETWEEN %s AND %s".formatted(first, first + dice.below(most));
  }
}
