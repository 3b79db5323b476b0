package io.carbyne.spark.table;

import io.carbyne.core.meta.Names;
import io.carbyne.core.meta.Partition;
import io.carbyne.core.meta.PartitionField;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.format.type.Kind;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import io.carbyne.spark.catalyst.shim.Spellings;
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
 * @param values by partition level; an empty one is null
 */
public record PartitionSpec(Map<Integer, Optional<Value>> values) {

  /** A null text is SQL's NULL. */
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

  /** Whether it leaves no level open. */
  public boolean namesOnePartition(TableDefinition table) {
    return values.size() == table.partitioning().size();
  }

  /** A partition as Spark lists them: {@code country=US/state=CA}. */
  public static String format(TableDefinition table, Partition partition) {
    StringJoiner path = new StringJoiner("/");
    for (int i = 0; i < table.partitioning().size(); i++) {
      PartitionField level = table.partitioning().get(i);
      Value value = partition.value(i);
      String text =
          value == null
              ? Spellings.NULL_PARTITION
              : level.isIdentity()
                  ? SparkValues.format(value, level.column())
                  : level.transform().format(((Value.Integral) value).value());
      path.add(level.name() + "=" + Spellings.escapeForPath(text));
    }
    return path.toString();
  }
}
