package io.carbyne.spark.table;

import io.carbyne.core.meta.Names;
import io.carbyne.core.meta.Partition;
import io.carbyne.core.meta.PartitionField;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.format.type.Kind;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import io.carbyne.spark.catalyst.shim.SparkNames;
import io.carbyne.spark.catalyst.shim.Types;
import io.carbyne.spark.data.SparkValues;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * The values that a PARTITION clause gives.
 *
 * @param values the value for each partition level, where an empty optional stands for NULL
 */
public record PartitionSpec(Map<Integer, Optional<Value>> values) {

  /** Parses a clause's values. A null text stands for SQL's NULL. */
  public static PartitionSpec parse(TableDefinition table, Map<String, @Nullable String> texts) {
    Map<Integer, Optional<Value>> values = new HashMap<>();
    texts.forEach(
        (name, text) -> {
          int number = level(table, name);
          PartitionField level = table.partitioning().get(number);
          values.put(
              number,
              level.isIdentity()
                  ? SparkValues.parse(padded(text, level.type()), level.column())
                  : Optional.ofNullable(text).map(unit -> Value.of(level.transform().parse(unit))));
        });
    return new PartitionSpec(values);
  }

  public static int level(TableDefinition table, String name) {
    List<String> names = table.partitioning().stream().map(PartitionField::name).toList();
    return IntStream.range(0, names.size())
        .filter(level -> names.get(level).equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(() -> Names.unknown("partition column", name, names));
  }

  private static @Nullable String padded(@Nullable String text, Type type) {
    if (text == null || (type.kind() != Kind.CHAR && type.kind() != Kind.VARCHAR)) {
      return text;
    }
    UTF8String value = UTF8String.fromString(text);
    return (type.kind() == Kind.CHAR
            ? Types.fitChar(value, type.precision())
            : Types.fitVarchar(value, type.precision()))
        .toString();
  }

  public Predicate<Partition> partitions() {
    return Partition.having(values);
  }

  /** Whether the clause gives a value for every partition level. */
  public boolean namesOnePartition(TableDefinition table) {
    return values.size() == table.partitioning().size();
  }

  /** Formats a partition as Spark lists it, such as {@code country=US/state=CA}. */
  public static String format(TableDefinition table, Partition partition) {
    StringJoiner path = new StringJoiner("/");
    for (int i = 0; i < table.partitioning().size(); i++) {
      PartitionField level = table.partitioning().get(i);
      Value value = partition.value(i);
      String text =
          value == null
              ? SparkNames.NULL_PARTITION
              : level.isIdentity()
                  ? SparkValues.format(value, level.column())
                  : level.transform().format(((Value.Integral) value).value());
      path.add(level.name() + "=" + SparkNames.escapeForPath(text));
    }
    return path.toString();
  }
}
