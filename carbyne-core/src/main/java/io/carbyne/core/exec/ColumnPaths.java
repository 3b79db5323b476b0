package io.carbyne.core.exec;

import static java.util.Objects.requireNonNull;

import io.carbyne.core.expr.Expr;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Kind;
import io.carbyne.format.type.Schema;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.StructVector;
import io.carbyne.format.vector.Vector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The projection that reads some columns, and where each of them then lies in a batch. */
public final class ColumnPaths {
  private final Schema projection;

  /** For each column, its position in the batch and then in each struct on the way to it. */
  private final List<List<Integer>> paths;

  /** The columns are fields of the schema, at any depth. */
  public ColumnPaths(Schema schema, List<Expr.Column> columns) {
    Set<Integer> ids = columns.stream().map(Expr.Column::slot).collect(Collectors.toSet());
    projection = new Schema(prune(schema.fields(), ids));
    Map<Integer, List<Integer>> byId = new HashMap<>();
    collectPaths(projection.fields(), List.of(), byId);
    paths = columns.stream().map(column -> requireNonNull(byId.get(column.slot()))).toList();
  }

  private static List<Field> prune(List<Field> fields, Set<Integer> ids) {
    return fields.stream()
        .map(
            field ->
                field.type().kind() == Kind.STRUCT && !ids.contains(field.id())
                    ? field.withChildren(prune(field.type().children(), ids))
                    : field)
        .filter(
            field ->
                ids.contains(field.id())
                    || (field.type().kind() == Kind.STRUCT && !field.type().children().isEmpty()))
        .toList();
  }

  private static void collectPaths(
      List<Field> fields, List<Integer> parent, Map<Integer, List<Integer>> byId) {
    for (int i = 0; i < fields.size(); i++) {
      List<Integer> path = Stream.concat(parent.stream(), Stream.of(i)).toList();
      byId.put(fields.get(i).id(), path);
      collectPaths(fields.get(i).type().children(), path, byId);
    }
  }

  public Schema projection() {
    return projection;
  }

  /** The columns, from a batch of the projection. */
  public Batch of(Batch batch) {
    List<Vector> columns = new ArrayList<>(paths.size());
    for (List<Integer> path : paths) {
      Vector vector = batch.column(path.get(0));
      for (int depth = 1; depth < path.size(); depth++) {
        vector = ((StructVector) vector).child(path.get(depth));
      }
      columns.add(vector);
    }
    return new Batch(columns, batch.rowCount());
  }
}
