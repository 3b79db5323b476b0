package io.carbyne.format.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.carbyne.format.filter.Filter;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Kind;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The oracle: filters evaluated row by row in three-valued logic, with their own comparisons. */
public final class PlainFilter {
  private PlainFilter() {}

  /** A field that a filter can name, and the way to its cell. */
  public record Target(Field field, List<Integer> path) {
    public Object cell(List<Object> row) {
      Object cell = row;
      for (int index : path) {
        cell = cell == null ? null : ((List<?>) cell).get(index);
      }
      return cell;
    }

    public Value value(List<Object> row) {
      return toValue(cell(row), field.type());
    }
  }

  public static Value toValue(Object cell, Type type) {
    return cell instanceof Long stored ? Value.ofStored(stored, type.layout()) : (Value) cell;
  }

  public static List<Target> targets(Schema schema) {
    List<Target> targets = new ArrayList<>();
    collect(schema.fields(), List.of(), targets);
    return targets;
  }

  private static void collect(List<Field> fields, List<Integer> parent, List<Target> targets) {
    for (int i = 0; i < fields.size(); i++) {
      List<Integer> path = new ArrayList<>(parent);
      path.add(i);
      targets.add(new Target(fields.get(i), path));
      if (fields.get(i).type().kind() == Kind.STRUCT) {
        collect(fields.get(i).type().children(), path, targets);
      }
    }
  }

  /** The rows for which the filter is true or, if {@code wanted} is false, false. */
  public static List<List<Object>> rows(
      Schema schema, List<List<Object>> rows, Filter filter, boolean wanted) {
    List<Target> targets = targets(schema);
    return rows.stream().filter(row -> truth(filter, targets, row) == (wanted ? 1 : -1)).toList();
  }

  /** 1, -1, or 0 for unknown, so that AND is the least and OR the greatest. */
  private static int truth(Filter filter, List<Target> targets, List<Object> row) {
    if (filter instanceof Filter.Junction junction) {
      var truths = junction.operands().stream().mapToInt(f -> truth(f, targets, row));
      return filter instanceof Filter.And ? truths.min().orElse(1) : truths.max().orElse(-1);
    }
    if (filter instanceof Filter.Contains contains) {
      Target list = target(targets, contains.listId());
      if (list.cell(row) == null) {
        return 0;
      }
      int any =
          entries(list, row).stream()
              .mapToInt(entry -> truth(contains.members(), children(list), entry))
              .max()
              .orElse(-1);
      return contains.negated() ? -any : any;
    }
    if (filter instanceof Filter.AtKey at) {
      Target map = target(targets, at.mapId());
      List<Object> first =
          entries(map, row).stream()
              .filter(entry -> truth(at.keyTest(), children(map), entry) == 1)
              .findFirst()
              .orElse(Arrays.asList(null, null));
      return truth(at.test(), children(map), first);
    }
    if (!(filter instanceof Filter.Leaf leaf)) {
      return filter == Filter.Constant.TRUE ? 1 : filter == Filter.Constant.FALSE ? -1 : 0;
    }
    Target target = target(targets, leaf.columnId());
    if (leaf instanceof Filter.IsNull isNull) {
      return (target.cell(row) == null) != isNull.negated() ? 1 : -1;
    }
    Value value = target.value(row);
    return value == null ? 0 : holds(leaf, value) ? 1 : -1;
  }

  private static Target target(List<Target> targets, int id) {
    return targets.stream().filter(t -> t.field().id() == id).findAny().orElseThrow();
  }

  private static List<Target> children(Target list) {
    List<Target> children = new ArrayList<>();
    collect(list.field().type().children(), List.of(), children);
    return children;
  }

  /** What an array or map holds in a row, each entry as a row of its children. */
  public static List<List<Object>> entries(Target list, List<Object> row) {
    return list.cell(row) instanceof List<?> entries
        ? entries.stream().<List<Object>>map(entry -> new ArrayList<>((List<?>) entry)).toList()
        : List.of();
  }

  private static boolean holds(Filter.Leaf leaf, Value value) {
    if (leaf instanceof Filter.In in) {
      return in.values().stream().anyMatch(member -> compare(value, member) == 0) != in.negated();
    }
    if (leaf instanceof Filter.Like like) {
      String regex =
          like.pattern().parts().stream()
              .map(part -> Pattern.quote(text(Value.of(part))))
              .collect(Collectors.joining(".*?", "(?s)", ""));
      return text(value).matches(regex) != like.negated();
    }
    Filter.Compare compare = (Filter.Compare) leaf;
    int order = compare(value, compare.value());
    return switch (compare.operator()) {
      case EQUAL -> order == 0;
      case NOT_EQUAL -> order != 0;
      case LESS -> order < 0;
      case LESS_OR_EQUAL -> order <= 0;
      case GREATER -> order > 0;
      case GREATER_OR_EQUAL -> order >= 0;
    };
  }

  /** Spark's order, with nulls first. */
  public static int compare(Value left, Value right) {
    if (left == null || right == null) {
      return Boolean.compare(left != null, right != null);
    }
    if (left instanceof Value.Real a && right instanceof Value.Real b) {
      return a.value() == b.value() ? 0 : Double.compare(a.value(), b.value());
    }
    if (left instanceof Value.Integral a && right instanceof Value.Integral b) {
      return Long.compare(a.value(), b.value());
    }
    return text(left).compareTo(text(right));
  }

  private static String text(Value value) {
    return new String(((Value.Bytes) value).value(), ISO_8859_1);
  }
}
