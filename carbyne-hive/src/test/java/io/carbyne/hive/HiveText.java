package io.carbyne.hive;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** The shared table's cells as Hive prints them. */
final class HiveText {
  private HiveText() {}

  /** What to select so that a column prints in one way. */
  static String expression(String column) {
    return switch (column) {
      case "c_binary" -> "hex(c_binary)";
      case "c_map" ->
          "if(c_map IS NULL, 'NULL', concat(size(c_map), '/', nvl(c_map['a'], 0) + nvl(c_map['键'], 0) + nvl(c_map['id'], 0)))";
      default -> column;
    };
  }

  static String of(String column, Object cell) {
    if (cell instanceof ByteBuffer buffer) {
      byte[] bytes = new byte[buffer.remaining()];
      buffer.get(buffer.position(), bytes);
      return HexFormat.of().withUpperCase().formatHex(bytes);
    } else if (cell instanceof Map<?, ?> map) {
      return map.size()
          + "/"
          + map.values().stream().filter(Objects::nonNull).mapToLong(Long.class::cast).sum();
    } else if (cell instanceof List<?> list) {
      return column.equals("c_struct")
          ? "{\"n\":%s,\"tags\":%s}".formatted(json(list.get(0)), json(list.get(1)))
          : json(list);
    } else if (cell instanceof Instant instant) {
      return clock(1).format(instant.atZone(ZoneId.of(TestHive.ZONE))) + " " + TestHive.ZONE;
    } else if (cell instanceof LocalDateTime time) {
      return clock(0).format(time);
    }
    return cell == null
        ? "NULL"
        : cell instanceof BigDecimal decimal ? decimal.toPlainString() : cell.toString();
  }

  private static DateTimeFormatter clock(int minPlaces) {
    return new DateTimeFormatterBuilder()
        .appendPattern("uuuu-MM-dd HH:mm:ss")
        .appendFraction(ChronoField.NANO_OF_SECOND, minPlaces, 9, true)
        .toFormatter();
  }

  private static String json(Object cell) {
    if (cell instanceof List<?> list) {
      return list.stream().map(HiveText::json).collect(Collectors.joining(",", "[", "]"));
    }
    return cell instanceof String text ? '"' + text + '"' : String.valueOf(cell);
  }
}
