package io.carbyne.spark.data;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbyne.core.meta.DefinitionChange;
import io.carbyne.core.meta.SchemaMerge;
import io.carbyne.core.meta.TableDefinition;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;

class IncomingColumnTest {
  private static List<DefinitionChange> changes(DataType column, DataType given) {
    TableDefinition table =
        TableDefinition.of(new NewFields(1).schema(new StructType().add("c", column)));
    return SchemaMerge.changesFor(
        table, IncomingColumn.allOf(new StructType().add("C", given)), true);
  }

  @Test
  void aNumericColumnIsWidenedExactlyWhenSparkCannotCastUpToIt() {
    List<DataType> types =
        new ArrayList<>(
            List.of(
                DataTypes.ByteType,
                DataTypes.ShortType,
                DataTypes.IntegerType,
                DataTypes.LongType,
                DataTypes.FloatType,
                DataTypes.DoubleType));
    for (int precision = 2; precision <= 23; precision++) {
      types.add(new DecimalType(precision, 0));
      types.add(new DecimalType(precision, 2));
    }
    for (DataType column : types) {
      for (DataType given : types) {
        assertThat(changes(column, given).isEmpty())
            .as("%s takes %s", column, given)
            .isEqualTo(Cast.canUpCast(given, column));
      }
    }
  }

  @Test
  void aBareNullNeedsNoChangeThoughNoTableStoresItsType() {
    assertThat(changes(DataTypes.IntegerType, DataTypes.NullType)).isEmpty();
    assertThat(
            changes(
                DataTypes.createArrayType(DataTypes.IntegerType),
                DataTypes.createArrayType(DataTypes.NullType)))
        .isEmpty();
  }
}
