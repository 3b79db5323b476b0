package io.carbyne.sdk;

import io.carbyne.api.Column;
import io.carbyne.api.ColumnType;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Kind;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** Converts between the API's columns and the stored fields. */
final class ColumnTypes {
  private ColumnTypes() {}

  static Schema toSchema(List<Column> columns) {
    return new Schema(toFields(columns, new AtomicInteger(), 1));
  }

  private static List<Field> toFields(List<Column> columns, AtomicInteger lastId, int depth) {
    if (depth > Schema.MAX_DEPTH && !columns.isEmpty()) {
      throw CarbyneException.pastLimit(
          "A column is nested deeper than the limit of %s levels. Flatten it.", Schema.MAX_DEPTH);
    }
    return columns.stream()
        .map(
            column -> {
              int id = lastId.incrementAndGet();
              ColumnType type = column.type();
              List<Field> children = toFields(type.children(), lastId, depth + 1);
              Type stored =
                  new Type(
                      Kind.valueOf(type.kind().name()), type.precision(), type.scale(), children);
              return Field.of(id, column.name(), stored).withNullable(column.isNullable());
            })
        .toList();
  }

  static List<Column> toColumns(List<Field> fields) {
    return List.of(fields.stream().map(ColumnTypes::toColumn).toArray(Column[]::new));
  }

  private static Column toColumn(Field field) {
    Column column = Column.of(field.name(), toColumnType(field.type()));
    return field.nullable() ? column : column.notNull();
  }

  private static ColumnType toColumnType(Type type) {
    List<Column> children = toColumns(type.children());
    return switch (type.kind()) {
      case BOOLEAN -> ColumnType.BOOLEAN;
      case TINYINT -> ColumnType.TINYINT;
      case SMALLINT -> ColumnType.SMALLINT;
      case INT -> ColumnType.INT;
      case BIGINT -> ColumnType.BIGINT;
      case FLOAT -> ColumnType.FLOAT;
      case DOUBLE -> ColumnType.DOUBLE;
      case DECIMAL -> ColumnType.decimal(type.precision(), type.scale());
      case DATE -> ColumnType.DATE;
      case TIMESTAMP -> ColumnType.TIMESTAMP;
      case TIMESTAMP_NTZ -> ColumnType.TIMESTAMP_NTZ;
      case STRING -> ColumnType.STRING;
      case CHAR -> ColumnType.fixedChar(type.precision());
      case VARCHAR -> ColumnType.varchar(type.precision());
      case BINARY -> ColumnType.BINARY;
      case ARRAY -> ColumnType.array(children.get(0).type());
      case MAP -> ColumnType.map(children.get(0).type(), children.get(1).type());
      case STRUCT -> ColumnType.struct(children.toArray(Column[]::new));
    };
  }
}
