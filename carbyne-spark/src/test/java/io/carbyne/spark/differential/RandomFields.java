package io.carbyne.spark.differential;

import io.carbyne.format.testing.RandomData;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Columns of every type. Their ids are the test's own, and unique among all tables of a seed. */
final class RandomFields {
  /** Unique in its table. */
  static final String ID = "id";

  /** Holds values of {@link #ID}, in no order, so that joins and indexes have rows to find. */
  static final String REF = "ref";

  /** Holds words between spaces, so that plain SQL can stand for a text search. */
  static final String NOTE = "note";

  /** Holds a few small integers and seldom a null, so that groups are few and values repeat. */
  static final String GRADE = "grade";

  static final Set<String> FIXED = Set.of(ID, REF, NOTE, GRADE);

  private static final List<Type> ATOMIC =
      Stream.concat(
              RandomData.ATOMIC_TYPES.stream(),
              Stream.of(
                  Type.INT,
                  Type.STRING,
                  Type.STRING,
                  Type.TIMESTAMP,
                  Type.decimal(3, 3),
                  Type.decimal(19, 4),
                  Type.fixedChar(4),
                  Type.varchar(9)))
          .toList();

  /** Spark's own maps are unsure which floats are the same key. */
  private static final List<Type> KEYS =
      List.of(Type.STRING, Type.STRING, Type.INT, Type.DATE, Type.decimal(19, 4));

  private final Dice dice;
  private int nextId;

  RandomFields(Dice dice) {
    this.dice = dice;
  }

  /** A table with a column for each kind of index and filter, and for each special order. */
  List<Field> completeTable() {
    List<Field> columns = new ArrayList<>(dice.some(1, 3, this::column));
    columns.add(collated());
    columns.add(of(Type.DOUBLE));
    columns.add(of(dice.pick(Type.FLOAT, Type.DOUBLE)));
    columns.add(of(dice.pick(Type.decimal(7, 2), Type.decimal(15, 2), Type.decimal(22, 4))));
    columns.add(of(dice.pick(Type.TIMESTAMP, Type.TIMESTAMP, Type.TIMESTAMP_NTZ)));
    columns.add(of(Type.array(of(dice.pick(Type.INT, Type.BIGINT, Type.STRING, Type.DATE)))));
    columns.add(
        of(
            Type.map(
                of(dice.pick(Type.STRING, Type.INT)),
                of(dice.pick(Type.STRING, Type.INT, Type.DOUBLE)))));
    return withFixed(columns);
  }

  List<Field> table() {
    return withFixed(dice.some(3, 8, this::column));
  }

  private List<Field> withFixed(List<Field> others) {
    List<Field> columns = new ArrayList<>(others);
    columns.add(of(Type.BIGINT).withName(ID));
    columns.add(of(dice.pick(Type.INT, Type.BIGINT)).withName(REF));
    columns.add(of(Type.STRING).withName(NOTE));
    columns.add(of(Type.INT).withName(GRADE));
    return dice.shuffled(columns);
  }

  Field column() {
    return dice.oneIn(12) ? collated() : field(2);
  }

  private Field collated() {
    return of(Type.STRING).withProperties(Map.of(Field.COLLATION, "UTF8_LCASE"));
  }

  Field field(int depth) {
    return of(
        switch (depth == 0 ? -1 : dice.below(11)) {
          case 0 -> Type.array(field(depth - 1));
          case 1 -> Type.map(of(dice.pick(KEYS)), field(depth - 1));
          case 2 -> Type.struct(dice.some(1, 3, () -> field(depth - 1)));
          default -> dice.pick(ATOMIC);
        });
  }

  private Field of(Type type) {
    nextId++;
    // A marker tells a filter on an array from a filter on a map by the column's name.
    String prefix =
        switch (type.kind()) {
          case ARRAY -> "a";
          case MAP -> "m";
          default -> "c";
        };
    return Field.of(nextId, prefix + nextId, type);
  }

  /** The types that a field may be widened to. */
  static List<Type> widerThan(Type type) {
    int digits = type.precision();
    return switch (type.kind()) {
      case TINYINT, SMALLINT -> List.of(Type.INT, Type.DOUBLE, Type.decimal(7, 2));
      case INT -> List.of(Type.BIGINT, Type.DOUBLE, Type.decimal(12, 2), Type.decimal(30, 0));
      case BIGINT -> List.of(Type.decimal(20, 0), Type.decimal(24, 3));
      case FLOAT -> List.of(Type.DOUBLE);
      case DECIMAL ->
          digits > 28
              ? List.of()
              : List.of(
                  Type.decimal(digits + 1, type.scale()),
                  Type.decimal(digits + 3, type.scale() + 2),
                  Type.decimal(digits + 10, type.scale()));
      case CHAR, VARCHAR -> List.of(Type.varchar(digits + 5), Type.STRING);
      default -> List.of();
    };
  }
}
