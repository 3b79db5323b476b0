package io.carbyne.format.testing;

import io.carbyne.format.filter.Filter;
import io.carbyne.format.filter.Operator;
import io.carbyne.format.filter.Wildcards;
import io.carbyne.format.testing.PlainFilter.Target;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Layout;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Schemas, rows and filters that follow from a seed. */
public final class RandomData {
  public static final List<Type> ATOMIC_TYPES =
      List.of(
          Type.BOOLEAN,
          Type.TINYINT,
          Type.SMALLINT,
          Type.INT,
          Type.BIGINT,
          Type.FLOAT,
          Type.DOUBLE,
          Type.decimal(9, 2),
          Type.decimal(18, 0),
          Type.decimal(38, 10),
          Type.DATE,
          Type.TIMESTAMP,
          Type.TIMESTAMP_NTZ,
          Type.STRING,
          Type.varchar(1000),
          Type.BINARY);

  private final Random random;
  private final RandomValues values;
  private int nextId = 1;

  public RandomData(long seed) {
    // Neighbouring seeds would otherwise start with the same draws.
    random = new Random(new SplittableRandom(seed).nextLong());
    values = new RandomValues(random);
  }

  public Random random() {
    return random;
  }

  public <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** A few columns, nested at most this deep. */
  public Schema schema(int depth) {
    return new Schema(fields(1 + random.nextInt(5), depth));
  }

  private List<Field> fields(int count, int depth) {
    return Stream.generate(() -> field(depth)).limit(count).toList();
  }

  private Field field(int depth) {
    int id = nextId++;
    Type type =
        switch (depth == 0 ? -1 : random.nextInt(8)) {
          case 0 -> Type.array(field(depth - 1));
          case 1 -> Type.map(field(0), field(depth - 1));
          case 2 -> Type.struct(fields(1 + random.nextInt(3), depth - 1));
          default -> pick(ATOMIC_TYPES);
        };
    return Field.of(id, "c" + id, type);
  }

  /** Rows whose shape changes now and then, so that one column's pages differ. */
  public List<List<Object>> rows(Schema schema, int count) {
    List<List<Object>> rows = new ArrayList<>();
    while (rows.size() < count) {
      int left = count - rows.size();
      int stretch = random.nextBoolean() ? left : 1 + random.nextInt(left);
      Stream.generate(tuples(schema.fields())).limit(stretch).forEach(rows::add);
    }
    return rows;
  }

  private Supplier<List<Object>> tuples(List<Field> fields) {
    List<Supplier<Object>> sources = fields.stream().map(field -> cells(field.type())).toList();
    return () -> Arrays.asList(sources.stream().map(Supplier::get).toArray());
  }

  private Supplier<Object> cells(Type type) {
    Supplier<List<Object>> tuples = tuples(type.children());
    Supplier<?> present =
        switch (type.layout()) {
          case STRUCT -> tuples;
          case LIST -> () -> Stream.generate(tuples).limit(random.nextInt(4)).toList();
          default -> values.cells(type);
        };
    double nulls = pick(List.of(0.0, 0.0, 0.0, 0.0, 0.002, 0.3, 0.3, 0.99, 1.0));
    return () -> random.nextDouble() < nulls ? null : present.get();
  }

  /** A filter whose values mostly come from the rows, so that it is seldom trivial. */
  public Filter filter(Schema schema, List<List<Object>> rows) {
    return filter(PlainFilter.targets(schema), rows, random.nextInt(3));
  }

  private Filter filter(List<Target> targets, List<List<Object>> rows, int depth) {
    Filter filter;
    if (depth == 0) {
      filter = leaf(pick(targets), rows);
    } else {
      List<Filter> operands =
          List.of(filter(targets, rows, depth - 1), filter(targets, rows, random.nextInt(depth)));
      filter = random.nextBoolean() ? Filter.and(operands) : Filter.or(operands);
    }
    return random.nextInt(3) == 0 ? filter.negate() : filter;
  }

  private Filter leaf(Target target, List<List<Object>> rows) {
    int id = target.field().id();
    Type type = target.field().type();
    int choice = random.nextInt(10);
    if (type.isNested() || choice == 0) {
      return new Filter.IsNull(id, false);
    }
    if (choice <= 2) {
      List<Value> members =
          Stream.generate(() -> value(target, rows)).limit(random.nextInt(12)).toList();
      return Filter.in(id, members, random.nextInt(4) == 0);
    }
    if (choice <= 5 && type.layout() == Layout.BYTES) {
      byte[] whole = ((Value.Bytes) value(target, rows)).value();
      byte[][] parts = new byte[random.nextInt(2, 5)][];
      int[] cuts = random.ints(2L * parts.length, 0, whole.length + 1).sorted().toArray();
      cuts[0] = 0;
      cuts[cuts.length - 1] = whole.length;
      for (int i = 0; i < parts.length; i++) {
        parts[i] =
            random.nextInt(3) == 0
                ? new byte[0]
                : Arrays.copyOfRange(whole, cuts[2 * i], cuts[2 * i + 1]);
      }
      return new Filter.Like(id, new Wildcards(parts), false);
    }
    return new Filter.Compare(id, pick(List.of(Operator.values())), value(target, rows));
  }

  private Value value(Target target, List<List<Object>> rows) {
    Type type = target.field().type();
    Value value = rows.isEmpty() || random.nextInt(5) == 0 ? null : target.value(pick(rows));
    if (value instanceof Value.Integral whole && random.nextInt(4) == 0) {
      return Value.of(whole.value() + 1);
    }
    return value != null ? value : PlainFilter.toValue(values.cells(type).get(), type);
  }
}
