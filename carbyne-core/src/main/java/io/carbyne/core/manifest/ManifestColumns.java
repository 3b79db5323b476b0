package io.carbyne.core.manifest;

import io.carbyne.core.meta.TableDefinition;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import java.util.ArrayList;
import java.util.List;

/** The columns of a segment's manifest, which has a row for each blocklet. */
final class ManifestColumns {
  static final Field PATH = Field.of(1, "path", Type.STRING);
  static final Field FILE_LENGTH = Field.of(2, "file_length", Type.BIGINT);
  static final Field FOOTER_CHECKSUM = Field.of(3, "footer_checksum", Type.INT);
  static final Field FIRST_ROW = Field.of(4, "first_row", Type.INT);
  static final Field ROW_COUNT = Field.of(5, "row_count", Type.INT);
  static final List<Field> PLACE =
      List.of(PATH, FILE_LENGTH, FOOTER_CHECKSUM, FIRST_ROW, ROW_COUNT);

  private static final int FIRST_PARTITION_ID = 32;
  private static final int FIRST_FIELD_ID = 128;

  private ManifestColumns() {}

  static Field partition(int level, Type type) {
    return Field.of(FIRST_PARTITION_ID + level, "partition_" + level, type);
  }

  static boolean isPartition(Field column) {
    return column.id() >= FIRST_PARTITION_ID && column.id() < FIRST_FIELD_ID;
  }

  static Field statistics(int fieldId) {
    return Field.of(FIRST_FIELD_ID + 2 * fieldId, "statistics_" + fieldId, Type.BINARY);
  }

  static Field storedBytes(int fieldId) {
    return Field.of(FIRST_FIELD_ID + 2 * fieldId + 1, "stored_bytes_" + fieldId, Type.BIGINT);
  }

  static Schema of(TableDefinition definition) {
    List<Field> columns = new ArrayList<>(PLACE);
    for (int level = 0; level < definition.partitioning().size(); level++) {
      columns.add(partition(level, definition.partitioning().get(level).type()));
    }
    if (definition.bucketing() != null) {
      columns.add(partition(definition.partitioning().size(), Type.INT));
    }
    for (Field field : definition.schema().allFields()) {
      columns.add(statistics(field.id()));
      columns.add(storedBytes(field.id()));
    }
    return new Schema(columns);
  }
}
