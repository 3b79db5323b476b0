package io.carbyne.trino;

import io.carbyne.core.expr.Expr;
import io.carbyne.format.type.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A stored column, or a field inside its structs.
 *
 * @param path the index of each field within its parent struct
 */
public record ColumnPath(Field column, List<Integer> path) implements TrinoColumn {
  public ColumnPath {
    path = List.copyOf(path);
  }

  ColumnPath child(List<Integer> further) {
    return new ColumnPath(column, Stream.concat(path.stream(), further.stream()).toList());
  }

  /** Returns the column, followed by each nested field on the path. */
  private List<Field> lineage() {
    List<Field> fields = new ArrayList<>(List.of(column));
    path.forEach(place -> fields.add(fields.getLast().type().children().get(place)));
    return fields;
  }

  @Override
  public Field field() {
    return lineage().getLast();
  }

  @Override
  public Expr expr() {
    return Expr.Column.of(field());
  }

  @Override
  public String toString() {
    return lineage().stream().map(Field::name).collect(Collectors.joining("."));
  }
}
