package io.carbyne.spark.command;

import io.carbyne.spark.catalog.TableName;
import io.carbyne.spark.table.DefinitionChanges;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.catalog.TableChange;
import org.apache.spark.sql.types.DataType;

/** ALTER TABLE ... CHANGE, which can rename a column and widen it at once. */
public record ChangeColumn(
    List<String> table,
    List<String> path,
    String newName,
    DataType type,
    Optional<String> comment,
    Optional<TableChange.ColumnPosition> position)
    implements Statement {

  @Override
  public List<Row> run(SparkSession spark) {
    String[] column = path.toArray(String[]::new);
    List<TableChange> changes =
        new ArrayList<>(List.of(TableChange.updateColumnType(column, type)));
    comment.ifPresent(text -> changes.add(TableChange.updateColumnComment(column, text)));
    position.ifPresent(place -> changes.add(TableChange.updateColumnPosition(column, place)));
    changes.add(TableChange.renameColumn(column, newName));
    TableName.require(spark, table)
        .forChange()
        .recordedAs("ALTER TABLE CHANGE COLUMN")
        .alter(DefinitionChanges.of(changes));
    TableName.refresh(spark, table);
    return List.of();
  }
}
