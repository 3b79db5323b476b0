package io.carbyne.core.index;

import io.carbyne.api.index.Index;
import io.carbyne.api.index.IndexColumn;
import io.carbyne.api.index.IndexProvider;
import io.carbyne.core.meta.DataMap;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Type;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Everything that a provider needs to create an index, in a form that can be sent to any process.
 *
 * @param columns as they are now, or were when they were dropped
 */
record IndexSpec(String kind, List<Field> columns, Map<String, String> properties)
    implements Serializable {
  static IndexSpec of(Snapshot snapshot, DataMap dataMap) {
    return new IndexSpec(
        dataMap.kind(),
        dataMap.columnIds().stream().map(id -> column(snapshot, id)).toList(),
        dataMap.properties());
  }

  private static Field column(Snapshot snapshot, int id) {
    return Stream.concat(Stream.of(snapshot.definition().schema()), snapshot.schemas().stream())
        .flatMap(schema -> schema.fields().stream())
        .filter(field -> field.id() == id)
        .findFirst()
        .orElseThrow();
  }

  Index create(IndexProvider provider) {
    try {
      return provider.create(describe(columns), properties);
    } catch (IllegalArgumentException e) {
      throw new CarbyneException(
          ErrorCode.INVALID_ARGUMENT,
          "This %s index is not possible. %s".formatted(provider.name(), e.getMessage()),
          e);
    }
  }

  private static List<IndexColumn> describe(List<Field> fields) {
    return fields.stream()
        .map(
            field ->
                new IndexColumn(
                    field.name(),
                    typeOf(field.type()),
                    field.type().scale(),
                    describe(field.type().children())))
        .toList();
  }

  private static IndexColumn.Type typeOf(Type type) {
    return switch (type.kind()) {
      case BOOLEAN -> IndexColumn.Type.BOOLEAN;
      case TINYINT, SMALLINT, INT, BIGINT -> IndexColumn.Type.INTEGER;
      case FLOAT, DOUBLE -> IndexColumn.Type.REAL;
      case DECIMAL -> IndexColumn.Type.DECIMAL;
      case DATE -> IndexColumn.Type.DATE;
      case TIMESTAMP, TIMESTAMP_NTZ -> IndexColumn.Type.TIMESTAMP;
      case STRING, CHAR, VARCHAR -> IndexColumn.Type.STRING;
      case BINARY -> IndexColumn.Type.BINARY;
      case ARRAY -> IndexColumn.Type.ARRAY;
      case MAP -> IndexColumn.Type.MAP;
      case STRUCT -> throw new IllegalArgumentException(type + " is a struct");
    };
  }
}
