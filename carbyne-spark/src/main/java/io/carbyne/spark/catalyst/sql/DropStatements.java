package io.carbyne.spark.catalyst.sql;

import io.carbyne.spark.command.PurgeDropped;
import io.carbyne.spark.command.ShowDroppedTables;
import io.carbyne.spark.command.Statement;
import io.carbyne.spark.command.UndropTable;
import java.util.List;
import java.util.Optional;

/** Converts the parse trees of the statements about dropped tables. */
final class DropStatements {
  private DropStatements() {}

  static Statement of(DialectParser.DropStatementContext tree) {
    List<String> name = tree.name() == null ? List.of() : Statements.name(tree.name());
    if (tree.SHOW() != null) {
      return new ShowDroppedTables(name);
    }
    Optional<String> id = Optional.ofNullable(tree.text()).map(Statements::text);
    return tree.UNDROP() != null ? new UndropTable(name, id) : new PurgeDropped(name, id);
  }
}
