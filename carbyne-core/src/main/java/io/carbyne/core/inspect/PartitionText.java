package io.carbyne.core.inspect;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.carbyne.core.expr.Expr;
import io.carbyne.core.expr.ExprText;
import io.carbyne.core.meta.Partition;
import io.carbyne.core.meta.PartitionField;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.format.type.Value;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes a partition as text that is the same in every engine. Times are in UTC. */
final class PartitionText {
  // Hive's spelling of a partition, which SHOW PARTITIONS has too.
  private static final String NULL = "__HIVE_DEFAULT_PARTITION__";
  private static final Pattern ESCAPED =
      Pattern.compile("[\\x01-\\x1F\\x7F\"#%'*/:=?\\\\{\\[\\]^]");

  private static final DateTimeFormatter TIME =
      new DateTimeFormatterBuilder()
          .append(DateTimeFormatter.ISO_LOCAL_DATE)
          .appendLiteral(' ')
          .append(DateTimeFormatter.ISO_LOCAL_TIME)
          .toFormatter(Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  private PartitionText() {}

  /** The value of each level by its name, in the order of the levels. */
  static Map<String, @Nullable String> values(TableDefinition table, Partition partition) {
    Map<String, @Nullable String> values = new LinkedHashMap<>();
    for (int i = 0; i < table.partitioning().size(); i++) {
      PartitionField level = table.partitioning().get(i);
      Value value = partition.value(i);
      values.put(level.name(), value == null ? null : format(level, value));
    }
    return values;
  }

  /** Text such as {@code country=US/state=CA}, or null if the table has no partitions. */
  static @Nullable String path(TableDefinition table, Partition partition) {
    StringJoiner path = new StringJoiner("/");
    values(table, partition)
        .forEach((name, text) -> path.add(name + "=" + (text == null ? NULL : escape(text))));
    return table.partitioning().isEmpty() ? null : path.toString();
  }

  private static String escape(String text) {
    return ESCAPED
        .matcher(text)
        .replaceAll(found -> "%%%02X".formatted((int) found.group().charAt(0)));
  }

  private static String format(PartitionField level, Value value) {
    if (!level.isIdentity()) {
      return level.transform().format(((Value.Integral) value).value());
    }
    return switch (level.type().kind()) {
      case STRING, CHAR, VARCHAR, BINARY -> new String(((Value.Bytes) value).value(), UTF_8);
      case FLOAT -> Float.toString((float) ((Value.Real) value).value());
      case TIMESTAMP, TIMESTAMP_NTZ ->
          TIME.format(Instant.EPOCH.plus(((Value.Integral) value).value(), ChronoUnit.MICROS));
      default -> new ExprText(String::valueOf).of(new Expr.Constant(value, level.type()));
    };
  }
}
