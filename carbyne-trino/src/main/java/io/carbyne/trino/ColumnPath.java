package io.carbyne.trino;

import io.carbyne.core.exec.ColumnPaths;
import io.carbyne.core.expr.Expr;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.trino.spi.connector.ColumnHandle;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A column, or a field inside its structs. It travels to the workers, as JSON.
 *
 * @param path the place of each field among its parent's
 */
public record ColumnPath(Field column, List<Integer> path) implements ColumnHandle {
  public ColumnPath {
    path = List.copyOf(path);
  }

  ColumnPath child(List<Integer> further) {
    return new ColumnPath(column, Stream.concat(path.stream(), further.stream()).toList());
  }

  /** The column, and each field on the way down. */
  private List<Field> lineage() {
    List<Field> fields = new ArrayList<>(List.of(column));
    path.forEach(place -> fields.add(fields.getLast().type().children().get(place)));
    return fields;
  }

  Field field() {
    return lineage().getLast();
  }

  /** What a scan reads to give these, and the way from its batches to them. */
  static ColumnPaths leaves(Collection<ColumnPath> paths) {
    return new ColumnPaths(
        new Schema(paths.stream().map(ColumnPath::column).distinct().toList()),
        paths.stream()
            .map(ColumnPath::field)
            .map(field -> new Expr.Column(field.id(), field.type()))
            .toList());
  }

  @Override
  public String toString() {
    return lineage().stream().map(Field::name).collect(Collectors.joining("."));
  }
}
